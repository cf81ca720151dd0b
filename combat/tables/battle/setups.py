"""A battle's setup, from an encounter or around one card."""

from dataclasses import replace

from cards.library import CardDefinition, EffectDefinition, Rulebook
from cards.library.problems import Refused
from cards.models import Library
from cards.store import DatabaseCards
from combat.engine.battle import BattleSetup, EnemyDefinition, Move
from combat.engine.battle.positions import RULE_KEYS
from combat.engine.battle.rulebooks import skipped_effects, under
from combat.engine.battle.summoning import summons_for
from combat.models import Encounter, Enemy
from combat.models.checking import doses_of, fight_rules
from combat.models.encounters import lineup_fault

DUMMY = EnemyDefinition("Sparring partner", 60, moves=(Move(EffectDefinition("DAMAGE", 6)),))


def setup(encounter: Encounter, *, finished_only: bool = False) -> BattleSetup:
    return with_deck(encounter, encounter.deck.cards(finished_only=finished_only))


def with_deck(encounter: Encounter, deck: tuple[CardDefinition, ...]) -> BattleSetup:
    enemies = tuple(enemy.definition for enemy in encounter.enemies)
    if fault := lineup_fault(len(enemies)):
        raise Refused(f"encounter {encounter}: {fault}")
    rules = {key: getattr(encounter, key) for key in RULE_KEYS}
    return under_todays_rules(BattleSetup(deck, enemies, statuses=doses_of(encounter.statuses), **rules))


def under_todays_rules(setup: BattleSetup, rulebook: Rulebook | None = None) -> BattleSetup:
    """The setup with this rulebook or else the library's, and the cards and enemies that its scripts name."""
    rulebook = rulebook or Library.current().rulebook
    setup = replace(setup, summons=summons_for(setup.enemies, fight_rules(rulebook), Enemy.definition_of))
    return under(rulebook, setup, DatabaseCards(drafts=True))


def feature(setup: BattleSetup | None, card: CardDefinition) -> tuple[BattleSetup, str]:
    notes = []
    if setup is None:
        setup = BattleSetup((card,) * 5, (DUMMY,))
        notes.append("There is no encounter yet, so this is a practice fight with five copies of the card.")
    deck = tuple(card if other.id == card.id else other for other in setup.deck)
    if card.cost > setup.energy:
        notes.append(f"Energy is raised from {setup.energy} to {card.cost}, so that you can pay for {card.name}.")
    deck = deck if card in deck else (*deck, card)
    setup = under_todays_rules(replace(setup, deck=deck, opening=(card.id,), energy=max(setup.energy, card.cost)))
    if skipped := skipped_effects(card, setup.rulebook):
        notes.append(f"{card.name} is not simulated: playing it skips {', '.join(skipped)}.")
    return setup, " ".join(notes)
