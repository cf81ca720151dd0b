"""Plans a correction to the layout: the library's cards are written as the game's file, and read in the new way."""

from dataclasses import replace

from cards.library.layouts.files import write_game_file
from cards.library.learning import Corrections, Learnt
from cards.library.learning.games.learner import learn_game_file
from cards.library.problems import Refused, refuse_errors
from cards.library.shapes import BATTLE
from cards.models import Card, Library

from .plan import Plan, card_problems
from .privacy import keeping_private
from .rulebook import plan_rulebook


def plan_relearning(corrections: Corrections) -> tuple[Plan, Learnt]:
    """The plan that corrects the layout, and what was learnt on the way.

    Each card keeps its history, its art and its place in decks, even if another key becomes its id.
    """
    rulebook, current = Library.current().rulebook, Card.objects.stored()
    if not (rulebook.layout and current):
        raise Refused("there is no layout to correct until another game's file has been imported")
    refuse_errors(card_problems(BATTLE.ruleset, current, rulebook))
    data = write_game_file((rulebook.for_the_game(stored.card) for stored in current), rulebook)
    file, learnt = learn_game_file("", data, rulebook, corrections=corrections, review=True)
    refuse_errors(file.problems(learnt.rulebook))
    assert learnt.rulebook.layout
    corrected = learnt.rulebook.changed(layout=replace(learnt.rulebook.layout, around=rulebook.layout.around))
    if corrected == rulebook:
        return Plan(BATTLE.ruleset), learnt
    wanted = [replace(stored, card=card) for stored, card in zip(current, file.cards, strict=True)]
    cards = Plan.between(BATTLE.ruleset, current, keeping_private(wanted, current, rulebook))
    return Plan.together(cards, plan_rulebook(corrected)), learnt
