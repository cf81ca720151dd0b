"""What the lab must know of each ruleset: its reference card, where a card goes on trial, and what counts as better."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

from cards.library import CardDefinition, CardService, EffectDefinition
from cards.library.definitions import label
from cards.library.duel import DuelDefinition
from cards.library.effects import EFFECTS
from cards.library.gwent import WEATHER, GwentDefinition
from cards.library.rulebook import EffectDeclaration, Rulebook
from combat.engine import Answer
from combat.engine.battle import Battle, BattleSetup
from combat.engine.battle.rulebooks import skipped_effects, with_named_cards
from combat.engine.battle.scripted import ScriptedBattle
from combat.engine.battle.setup import COOLDOWN, cooldown_of
from combat.engine.matches import Match, MatchSetup

from .verdicts import NOT_SIMULATED

#: Whichever card is on trial has this id, so that both fights of a pair sort and shuffle it alike.
#: No card of a library can have it, since it starts with a space.
TRIAL = " trial"
_UNSCALED = {name for name, kind in EFFECTS.items() if not kind.scales}
#: Stands in for DAMAGE on the reference card, in a game that has no such effect. No game's type starts with a space.
_PLAIN_ATTACK = EffectDeclaration(" attack", script="attack(target, value)")

#: Each method's name, and the name that it was released under.
_RELEASED_NAMES = {"gameplay_key": "essence", "distance_from_reference": "oddness"}


class Bench(ABC):
    #: Every card's worth is counted from this one.
    reference: Any
    #: A card that does nothing. "Twice the typical card" needs a zero to count from, and this is it.
    blank: Any
    #: What `delta` is: `health` saved, or `win_rate` gained.
    measure: str
    #: The least that a typical card is taken to be worth over the blank, so that tiny gaps raise no flag.
    least_worth: float
    #: Pairs of fights for each card in each encounter, unless the user says otherwise.
    games: int

    def __init_subclass__(cls) -> None:
        """A subclass may define a renamed method under either name, and then has it under both."""
        super().__init_subclass__()
        for name, released in _RELEASED_NAMES.items():
            if name in vars(cls) and released not in vars(cls):
                setattr(cls, released, vars(cls)[name])
            elif released in vars(cls) and name not in vars(cls):
                setattr(cls, name, vars(cls)[released])

    @abstractmethod
    def with_card(self, setup: Any, card: Any, replacing: str | None) -> Any:
        """The setup with the card in place of the deck's copies of `replacing`, or with one copy if it has none."""

    def on_trial(self, setup: Any, card: Any, replacing: str | None, library: CardService[Any] | None) -> Any:
        """The setup of `with_card`, plus the library's cards that this card's scripts can name."""
        return self.with_card(setup, card, replacing)

    def weighing(self, setup: Any) -> Any:
        """A setup that has gained the card on trial, made ready to show what that card is worth."""
        return setup

    @abstractmethod
    def with_versions(self, setup: Any, version: Callable[[Any], Any]) -> Any:
        """The setup with that version of each card."""

    @abstractmethod
    def gameplay_key(self, card: Any) -> object:
        """A value that is equal for two cards that play alike."""

    essence = gameplay_key

    @abstractmethod
    def group(self, card: Any) -> str:
        """Names the cards that this one may fairly be compared with."""

    @abstractmethod
    def hand(self, game: Any, seat: int) -> Sequence[str]: ...

    def newly_held(self, game: Any, seat: int, kept: list[str]) -> Sequence[str]:
        """The cards in hand beyond those that were kept. A card joins a hand at its end."""
        return self.hand(game, seat)[len(kept) :]

    def card_meant(self, game: Any, answer: Sequence[Any]) -> str:
        """The id of the card that an answer plays."""
        return str(answer[1])

    def withheld(self, setup: Any, card: Any) -> str | None:
        """Why the card can get no verdict under that setup's rules, or None if it can."""
        return None

    def discards_hand(self, game: Any, answer: Answer) -> bool:
        return False

    def seated(self, setup: Any, seat: int) -> Any:
        """The setup with its first deck in that seat."""
        return setup

    def health_lost(self, game: Any) -> int:
        return 0


class BattleBench(Bench):
    reference = CardDefinition(
        "reference", "Reference card", "Deal 6 damage.", 1, "ATTACK", "COMMON", "SINGLE_ENEMY",
        (EffectDefinition("DAMAGE", 6),), "reference.png",
    )  # fmt: skip
    blank = replace(reference, name="Blank", cost=2**31)
    measure, least_worth, games = "health", 1.0, 200

    @classmethod
    def with_reference(cls, setup: BattleSetup) -> tuple[BattleSetup, CardDefinition]:
        """A setup whose rules can play the reference card, and that card in their terms."""
        if not skipped_effects(cls.reference, setup.rulebook):
            return setup, cls.reference
        effects = tuple(replace(effect, type=_PLAIN_ATTACK.type) for effect in cls.reference.effects)
        return replace(setup, rulebook=_with_plain_attack(setup.rules)), replace(cls.reference, effects=effects)

    def with_card(self, setup: BattleSetup, card: CardDefinition, replacing: str | None) -> BattleSetup:
        setup, reference = self.with_reference(setup)
        if (card.id, card.effects) == (self.reference.id, self.reference.effects):
            card = replace(card, effects=reference.effects)
        trial = replace(card, id=TRIAL)
        deck = tuple(trial if each.id == replacing else each for each in setup.deck)
        return replace(setup, deck=deck if trial in deck else (*deck, trial), opening=())

    def on_trial(
        self, setup: BattleSetup, card: CardDefinition, replacing: str | None, library: CardService[Any] | None
    ) -> BattleSetup:
        tried = self.with_card(setup, card, replacing)
        if not tried.is_scripted:
            return tried
        upgrade = [replace(card.upgraded(), id=f"{TRIAL}+")] if card.upgrade else []
        replaced = [each for each in setup.cards.values() if each.id not in tried.cards]  # Scripts may name it.
        extras = (*setup.extras, *replaced, *upgrade)
        tried = replace(tried, extras=extras, aliases=((TRIAL, card.id), (f"{TRIAL}+", f"{card.id}+")))
        return with_named_cards(tried, library) if library else tried

    def weighing(self, setup: BattleSetup) -> BattleSetup:
        """The setup that deals the card on trial into every picked hand, or else a poor card would cost nothing."""
        return replace(setup, weighs_last_card=True, opening=(TRIAL,) if setup.hand_rule == COOLDOWN else ())

    def with_versions(self, setup: BattleSetup, version: Callable[[Any], Any]) -> BattleSetup:
        return replace(setup, deck=tuple(map(version, setup.deck)))

    def gameplay_key(self, card: CardDefinition) -> object:
        effects = [replace(effect, value=1) if effect.type in _UNSCALED else effect for effect in card.effects]
        return card.cost, card.target, effects, cooldown_of(card)

    def withheld(self, setup: BattleSetup, card: CardDefinition) -> str | None:
        return NOT_SIMULATED if skipped_effects(card, setup.rulebook) else None

    def group(self, card: CardDefinition) -> str:
        return label(card.rarity)

    def hand(self, game: Battle, seat: int) -> Sequence[str]:
        return game.hand

    def newly_held(self, game: Battle | ScriptedBattle, seat: int, kept: list[str]) -> Sequence[str]:
        if not isinstance(game, ScriptedBattle):
            return game.hand[len(kept) :]
        hand, before = Counter(game.hand), Counter(kept)
        kept[:] = (hand & before).elements()  # Scripts take cards out of the hand too.
        return list((hand - before).elements())

    def card_meant(self, game: Battle | ScriptedBattle, answer: Sequence[Any]) -> str:
        return game.hand[game.offers[answer[1]].place] if isinstance(game, ScriptedBattle) else str(answer[1])

    def discards_hand(self, game: Battle, answer: Answer) -> bool:
        return answer[0] == "new_hand" or (answer[0] == "end_turn" and game.setup.hand_rule != COOLDOWN)

    def health_lost(self, game: Battle) -> int:
        return game.player.max_health - game.player.health


@lru_cache(maxsize=8)
def _with_plain_attack(rulebook: Rulebook) -> Rulebook:
    return rulebook.changed(effects=(*rulebook.declared.effects, _PLAIN_ATTACK))


class MatchBench(Bench):
    measure, least_worth, games = "win_rate", 0.04, 1000

    def with_card(self, setup: MatchSetup[Any], card: Any, replacing: str | None) -> MatchSetup[Any]:
        deck, other = setup.decks
        places = [place for place, each in enumerate(deck) if each.id == replacing]
        if not places:
            places = [deck.index(min(deck, key=self.distance_from_reference))]
        trial = replace(card, id=TRIAL)
        return replace(setup, decks=(tuple(trial if at in places else each for at, each in enumerate(deck)), other))

    def with_versions(self, setup: MatchSetup[Any], version: Callable[[Any], Any]) -> MatchSetup[Any]:
        return replace(setup, decks=tuple(tuple(map(version, deck)) for deck in setup.decks))

    @abstractmethod
    def distance_from_reference(self, card: Any) -> tuple[int, ...]:
        """How unlike the reference card this one is. The card on trial replaces the deck's nearest."""

    def hand(self, game: Match[Any, Any], seat: int) -> Sequence[str]:
        hand: list[str] = game.players[seat].hand
        return hand

    def seated(self, setup: MatchSetup[Any], seat: int) -> MatchSetup[Any]:
        return replace(setup, decks=setup.decks[::-1]) if seat else setup


class GwentBench(MatchBench):
    reference = GwentDefinition("reference", "Reference card", "MELEE", 5)
    blank = replace(reference, name="Blank", strength=0)

    def gameplay_key(self, card: GwentDefinition) -> object:
        return card.type, card.strength, card.ability, card.ability == "BOND" and card.name

    def group(self, card: GwentDefinition) -> str:
        return "Weather" if card.type == WEATHER else "Unit"

    def distance_from_reference(self, card: GwentDefinition) -> tuple[int, ...]:
        return card.ability is not None, abs(card.strength - self.reference.strength)


class DuelBench(MatchBench):
    reference = DuelDefinition("reference", "Reference card", 1, ("FIRE",))
    blank = replace(reference, name="Blank", level=99)

    def gameplay_key(self, card: DuelDefinition) -> object:
        return card.level, set(card.elements)

    def group(self, card: DuelDefinition) -> str:
        return f"Level {card.level}"

    def distance_from_reference(self, card: DuelDefinition) -> tuple[int, ...]:
        return card.level, len(card.elements)


BENCHES: dict[str, Bench] = {"battle": BattleBench(), "gwent": GwentBench(), "duel": DuelBench()}
