"""How encounters go when bots play them as they are."""

from combat.engine import Json

from .estimates import Tally, mean_interval, wilson
from .fights import Record
from .lab import Arena, Lab

#: An encounter whose win rate is this near to 0% or 100% leaves a card no room to change it.
ONE_SIDED = 0.03
#: Nor is there room to save health where less than this is lost.
SCRATCH = 2


def simulate(lab: Lab) -> Json:
    """Totals over all the encounters, and each encounter's own."""
    records, overall = lab.simulate(), Record()
    for record in records:
        overall.merge(record)
    names = {card.id: card.name for arena in lab.arenas for card in arena.setup.cards.values()}
    cards = [
        {"id": card_id, "name": name, "held": held, "played": overall.played[card_id]}
        | {"played_when_held": round(overall.played[card_id] / held, 4)}
        for card_id, name in names.items()
        if (held := overall.held[card_id])
    ]
    return lab.to_json() | summary(lab, overall) | {"cards": cards, "encounters": encounters(lab, records)}


def encounters(lab: Lab, records: list[Record]) -> list[Json]:
    return [
        {"id": arena.id, "name": arena.name, **summary(lab, record), **_room(lab, record), **unjudged_in(lab, arena)}
        | ({"multiplier": lab.multipliers[arena.id]} if lab.multipliers else {})
        for arena, record in zip(lab.arenas, records, strict=True)
    ]


def unjudged_in(lab: Lab, arena: Arena) -> Json:
    """The deck's cards that are not played as people would play them, under "unjudged" if there are any."""
    reasons = ((card, lab.bench.withheld(arena.setup, card)) for card in arena.setup.cards.values())
    cards = [{"id": card.id, "name": card.name, "reason": reason} for card, reason in reasons if reason]
    return {"unjudged": cards} if cards else {}


def summary(lab: Lab, record: Record) -> Json:
    results, games = record.results, record.games
    low, high = wilson(results["win"], games)
    return {
        "games": games,
        "wins": results["win"],
        "losses": results["loss"],
        "draws": results["draw"],
        "timeouts": results["timeout"],
        "win_rate": {"mean": round(results["win"] / games, 4), "low": round(low, 4), "high": round(high, 4)},
        "health_lost": _mean(record.health_lost) if lab.bench.measure == "health" else None,
        "rounds": _mean(record.rounds),
    }


def _mean(tally: Tally) -> Json:
    interval = mean_interval(tally)
    low, high = (round(max(0, end), 4) for end in interval) if interval else (None, None)
    return {"mean": round(tally.mean, 4), "low": low, "high": high}


def _room(lab: Lab, record: Record) -> Json:
    """Whether the encounter can tell cards apart, and if not, why."""
    rate, battle = record.results["win"] / record.games, lab.bench.measure == "health"
    too_easy, too_hard, note = rate >= 1 - ONE_SIDED, rate <= ONE_SIDED, None
    if too_hard:
        note = "Too hard to tell cards apart, since the deck hardly ever wins."
    elif too_easy and not battle:
        note = "Too easy to tell cards apart, since the deck nearly always wins."
    elif too_easy and record.health_lost.mean < SCRATCH:
        note = "Too easy to tell cards apart, since the deck wins with hardly a scratch."
    elif too_easy:
        note = "Too easy to tell cards apart by win rate, so go by health saved."
    return {"too_easy": too_easy, "too_hard": too_hard, "note": note}
