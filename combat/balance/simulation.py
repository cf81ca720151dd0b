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
    """A result's row for each of the lab's encounters."""
    rows = []
    for arena, record in zip(lab.arenas, records, strict=True):
        row = {"id": arena.id, "name": arena.name, **summary(lab, record)}
        row |= _one_sidedness(lab, record) | unjudged_in(lab, arena)
        if lab.multipliers:
            row["multiplier"] = lab.multipliers[arena.id]
        rows.append(row)
    return rows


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
    """The mean with its interval, whose ends are None for a single fight."""
    interval = mean_interval(tally)
    if interval is None:
        return {"mean": round(tally.mean, 4), "low": None, "high": None}
    low, high = interval
    if tally.mean >= 0:  # It is negative only where scripts raise the player's health above what it began at.
        low = max(0, low)
    return {"mean": round(tally.mean, 4), "low": round(low, 4), "high": round(high, 4)}


def _one_sidedness(lab: Lab, record: Record) -> Json:
    """Whether the encounter can tell cards apart, and if not, why."""
    rate = record.results["win"] / record.games
    battle = lab.bench.measure == "health"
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
