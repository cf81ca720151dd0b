"""“What does this edit do?”: the saved card against the form's, in a sentence and in one fight. Saves nothing."""

from dataclasses import replace

from django.core import signing

from cards.library import CardDefinition
from cards.library.problems import Refused, count, listing, shorten
from cards.library.shapes import BATTLE
from cards.library.text.writing import rewrite_text
from cards.models import Library
from cards.store import DatabaseCards
from combat.balance.benches import BENCHES, TRIAL
from combat.balance.edits import (
    STRONGER,
    WEAKER,
    QuickComparison,
    Revision,
    changes_between,
    compare_quickly,
    direction,
    ever_played,
    turned_fight,
)
from combat.balance.estimates import Estimate
from combat.balance.fights import Matchup
from combat.balance.lab import Arena, Lab
from combat.balance.simulation import unjudged_in
from combat.engine import Json
from combat.models import Encounter
from combat.tables.battle.setups import setup as battle_setup

from .fight_logs import played_side, refuse_while_compiling, side_by_side
from .wording import NO_VERDICT, deck_notes, with_interval

BENCH, MATCHUP = BENCHES["battle"], Matchup("battle", "greedy")
#: With more, each would get too few fights in the time.
MOST_ENCOUNTERS = 8
_SALT = "combat.edit-trial"


def answers(old: CardDefinition | None, new: CardDefinition, encounter: str | None) -> list[Json]:
    """An answer for the card and one for its upgrade, each only if the edit makes it play differently."""
    # Decks know a renamed card by its saved id.
    new = replace(new, id=old.id) if old else new
    rulebook = Library.current().rulebook
    old, new = old and rulebook.for_the_game(old), rulebook.for_the_game(new)
    changes = list(changes_between(BENCH, old, new, DatabaseCards(drafts=True), rulebook))
    if not changes:
        return []
    arenas, left_out = arenas_for(encounter)
    refuse_while_compiling()
    lab = Lab(MATCHUP, arenas, games=0, library=DatabaseCards(drafts=True))
    found = [
        _withheld(lab, change) or _answer(lab, change, compare_quickly(lab, change, 1 / len(changes)))
        for change in changes
    ]
    return [answer | {"left_out": left_out} for answer in found]


def arenas_for(encounter: str | None) -> tuple[list[Arena], list[str]]:
    """That encounter or else a spread of all, and sentences on what of them is not played as it stands."""
    every = [] if encounter else list(Encounter.objects.filter(ruleset="battle"))
    spread = min(len(every), MOST_ENCOUNTERS)
    chosen = [every[at * len(every) // spread] for at in range(spread)] or [Encounter.find("battle", encounter)]
    arenas, left_out = _playable(chosen)
    lab = Lab(MATCHUP, arenas, games=0)
    left_out += dict.fromkeys(note for arena in arenas for note in deck_notes(unjudged_in(lab, arena)))
    return arenas, left_out


def _arena(encounter: Encounter) -> Arena:
    """The encounter without its deck's unfinished drafts, so that one designer's idea cannot stop others' trials."""
    return Arena(encounter.key, encounter.name, battle_setup(encounter, finished_only=True))


def _playable(encounters: list[Encounter]) -> tuple[list[Arena], list[str]]:
    """The arenas that can be played, and a sentence for whatever was left out. Refuses if none can."""
    arenas = []
    refusals = []
    drafts: list[str] = []
    for encounter in encounters:
        try:
            arenas.append(_arena(encounter))
            drafts += encounter.deck.unfinished()
        except Refused as refusal:
            refusals.append((encounter, refusal))
    if not arenas:
        raise refusals[0][1]
    notes = [f"{encounter} was left out: {refusal.problems[0]}." for encounter, refusal in refusals]
    if drafts:
        notes.append(
            f"Drafts without effects were left out of the deck: {', '.join(listing(sorted(set(drafts)), 10))}."
        )
    return arenas, notes


def _withheld(lab: Lab, change: Revision) -> Json | None:
    """The answer for a card that can get no verdict, in either version."""
    if not (reason := lab.withheld(change.old, change.new.card)):
        return None
    sentence = f"{change.new.card.name}: {NO_VERDICT[reason]}. You can still playtest it."
    return {"direction": "unplayed", "sentence": sentence, "wins": None, "method": "", "fight": None}


def _answer(lab: Lab, change: Revision, found: QuickComparison) -> Json:
    trial, turned, wins = change.trial(BENCH), turned_fight(found), found.win_rate
    copies = {sum(card.id == trial.replacing for card in arena.setup.deck) for arena in lab.arenas}
    if copies == {0}:
        deck = "one copy added to the deck"
    elif len(copies) == 1:
        deck = f"the deck's {count(min(copies), 'copy', 'copies')}"
    else:
        deck = "the deck's own copies, or one added where it has none"
    where = lab.arenas[0].name if len(lab.arenas) == 1 else count(len(lab.arenas), "encounter")
    played, link = ever_played(change, found), None
    if turned:
        index, seed = turned
        pair = [lab.arenas[index].id, seed, trial.replacing, _slim(trial.control), _slim(change.new.card)]
        link = signing.Signer(salt=_SALT).sign_object(pair, compress=True)
    return {
        "direction": direction(found.delta) if played else "unplayed",
        "sentence": _sentence(change, found.delta) if played else _unplayed(lab, change),
        "wins": with_interval(wins.to_json(), "win_rate") if wins.value else None,
        "method": f"{count(sum(record.games for record in found.records), 'pair')} of fights in {where}, with {deck}.",
        "fight": link,
        "cut_short": found.is_cut_short,
    }


def _sentence(change: Revision, delta: Estimate) -> str:
    name = change.new.card.name
    than = "than with the saved version" if change.old else "than with a 1-cost attack for 6, the reference card"
    if (way := direction(delta)) not in (STRONGER, WEAKER):
        ends = f"between {abs(delta.low):,.1f} more and {abs(delta.high):,.1f} less health a fight"
        return f"No clear difference for {name}: the bot loses {ends} {than} (95% interval)."
    near, far = sorted((abs(delta.low), abs(delta.high)))
    amount = f"{abs(delta.value):,.1f} {'less' if way == STRONGER else 'more'} health a fight"
    return f"{name} is {way}: the bot loses {amount} {than} (95% interval {near:,.1f} to {far:,.1f})."


def _unplayed(lab: Lab, change: Revision) -> str:
    card = change.new.card
    energy = max(arena.setup.energy for arena in lab.arenas)
    why = f"it costs {card.cost:,}, and a turn has {energy:,} energy" if card.cost > energy else "it saw no use for it"
    return f"The bot never played {card.name}: {why}."


def _slim(card: CardDefinition) -> Json:
    """The card's JSON with only what a fight needs, since it travels in a link."""
    upgrade = card.upgrade and replace(card.upgrade, name=shorten(card.upgrade.name or ""), description="")
    return BATTLE.to_json(
        replace(card, name=shorten(card.name), description="", texture_path="", lore=None, upgrade=upgrade)
    )


def both_fights(link: str) -> Json:
    """The pair of fights that a link names, round beside round. Raises BadSignature for a link that is not ours."""
    key, seed, replacing, *cards = signing.Signer(salt=_SALT).unsign_object(link)
    refuse_while_compiling()
    arena = _arena(Encounter.find("battle", key))
    titles = ("Saved" if replacing else "", "Edited")  # The reference card's name is title enough.
    sides = []
    for title, card in zip(titles, map(BATTLE.from_json, cards), strict=True):
        setup = BENCH.on_trial(arena.setup, card, replacing, DatabaseCards(drafts=True))
        text = rewrite_text("", card.effects, card.target, arena.setup.rulebook)
        sides.append(played_side(title, MATCHUP.bot, setup, seed, [TRIAL]) | {"card": card, "text": text})
    return {"encounter": arena.name} | side_by_side(sides)
