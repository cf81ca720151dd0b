"""A released name still takes effect where a program sets it or overrides it."""

from dataclasses import replace

from cards.library import CardLibrary
from cards.library.gwent import GwentDefinition
from combat.balance.benches import TRIAL, BattleBench, GwentBench, MatchBench
from combat.balance.edits import changes_between
from combat.engine.matches import MatchSetup
from combat.reports.studies import Study
from tests.combat.balance.arenas import STRIKE


def test_the_program_of_a_reports_command_can_be_set(content, monkeypatch):
    monkeypatch.setattr("combat.reports.studies.PROGRAM", "our-site")
    assert Study("battle", 2).command.startswith("our-site combat balance ")


def test_a_bench_that_overrides_essence_decides_which_cards_play_alike():
    class NamesMatter(BattleBench):
        def essence(self, card):
            return super().essence(card), card.name

    renamed, library = replace(STRIKE, name="Blow"), CardLibrary([STRIKE])
    assert not list(changes_between(BattleBench(), STRIKE, renamed, library))
    assert list(changes_between(NamesMatter(), STRIKE, renamed, library))


def test_a_bench_with_only_the_released_methods_chooses_the_card_to_replace():
    class StrongestFirst(MatchBench):
        def essence(self, card):
            return card.strength

        def group(self, card):
            return "Unit"

        def oddness(self, card):
            return (-card.strength,)

    deck = tuple(GwentDefinition(f"unit{strength}", "Unit", "MELEE", strength) for strength in (5, 9, 2))
    tried = StrongestFirst().with_card(MatchSetup((deck, deck)), GwentBench.reference, None)
    assert [card.id for card in tried.decks[0]] == ["unit5", TRIAL, "unit2"]
