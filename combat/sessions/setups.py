"""What a fight starts from: its setup from the library, and who sits at it."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import zip_longest
from typing import NamedTuple

from cards.library.problems import Refused, refuse_errors, show
from cards.library.values import choice_fault, line_fault
from cards.models import Proposal
from cards.store import DatabaseCards
from cards.store.proposals import merge
from cards.store.rehearsing import rehearsal
from combat.engine import RULESETS, Setup
from combat.engine.matches import MatchSetup
from combat.engine.sitting import PERSON
from combat.engine.upgrades import upgraded_form
from combat.models import Encounter
from combat.models.decks import playing_rules
from combat.tables import TABLES


class Prepared(NamedTuple):
    setup: Setup
    title: str
    #: What a playtest had to change.
    notice: str


def opponents(ruleset: str) -> tuple[str, ...]:
    """Who can take the other seats, the default first. Empty for a game of one."""
    rules = RULESETS[ruleset]
    if rules.seats == 1:
        return ()
    greedy_first = sorted(rules.bots, key=lambda name: name != "greedy")
    return (*greedy_first, PERSON)


def seats_for(ruleset: str, opponent: str | None) -> list[str]:
    """Who responds for each seat: the person, and then this opponent or the default one."""
    choices = opponents(ruleset)
    if not choices:
        if opponent:
            raise Refused(f"opponent: a {ruleset} has only one seat")
        return [PERSON]
    if opponent and (fault := choice_fault(opponent, choices)):
        raise Refused(f"opponent: {fault}")
    return [PERSON] + [opponent or choices[0]] * (RULESETS[ruleset].seats - 1)


def with_names(setup: Setup, seats: Sequence[str], names: Sequence[str]) -> Setup:
    """Names the people in a game for two. A blank name is left as it is, and a bot goes by its own."""
    if names and not isinstance(setup, MatchSetup):
        raise Refused("names: only a game for two has named players")
    if len(names) > len(seats):
        raise Refused(f"names: there are {len(names)} for {len(seats)} seats")
    if not isinstance(setup, MatchSetup):
        return setup
    chosen = tuple(
        (name or default) if who == PERSON else f"{who.capitalize()} bot"
        for who, default, name in zip_longest(seats, setup.names, names)
    )
    for name in chosen:
        if fault := line_fault(name):
            raise Refused(f"names: {fault}")
        if chosen.count(name) > 1:
            raise Refused(f"names: both players are called {show(name)}")
    return replace(setup, names=chosen)


def prepare(ruleset: str, encounter: Encounter | None, card_id: str | None = None, upgraded: bool = False) -> Prepared:
    """The setup from what is saved now, with the card of that id in the opening hand if one is named."""
    table = TABLES[ruleset]
    lacking = encounter.deck.lacking_upgrades() if encounter else ""
    if upgraded and not card_id:
        raise Refused("upgraded: name the card too")
    if encounter and not card_id:
        return Prepared(table.setup(encounter), encounter.name, lacking)
    library = DatabaseCards(ruleset, drafts=True)
    if (card := library.get_card(card_id)) is None:
        raise Refused(f"there is no saved {ruleset} card with the id {show(card_id)}, or it is a draft without effects")
    if upgraded and not getattr(card, "upgrade", None):
        raise Refused(f"{card.name} has no saved upgrade")
    card = upgraded_form(card, library) if upgraded else card
    refuse_errors(problem.of(f"card {card_id}") for problem in RULESETS[ruleset].shape.validate(card, playing_rules()))
    setup, notice = table.feature(table.setup(encounter) if encounter else None, card)
    title = f"{card.name} in {encounter.name}" if encounter else f"Practice with {card.name}"
    return Prepared(setup, title, f"{notice} {lacking}".strip())


def prepare_with(
    proposal: Proposal | None, ruleset: str, encounter: Encounter | None, card_id: str | None, upgraded: bool
) -> Prepared:
    """What `prepare` would give once the proposal is accepted, with its side of any conflict."""
    if not proposal:
        return prepare(ruleset, encounter, card_id, upgraded)
    with rehearsal() as writer:
        merged = merge(proposal)
        merged.check()
        writer.apply(merged.plan)
        if encounter:
            encounter = Encounter.objects.filter(pk=encounter.pk).first()
            if encounter is None:
                raise Refused("the proposal removes that encounter")
        setup, title, notice = prepare(ruleset, encounter, card_id, upgraded)
    return Prepared(setup, f"{title}, with proposal {proposal.pk}", notice)
