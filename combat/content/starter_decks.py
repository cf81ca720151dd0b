"""The starter content, fitted to whichever cards a site has."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import cycle, islice
from statistics import median_high
from typing import Any

from django.conf import settings

from cards.library import CardDefinition, EffectDefinition
from cards.library.learning.games.words import WORDS, is_in, mentions
from cards.library.rulebook import Rulebook
from cards.library.validation import validate_effect
from cards.models import Library
from cards.store import DatabaseCards
from combat.engine import Json
from combat.engine.battle.move_effects import rules_for_move
from combat.engine.battle.setup import ENERGY
from combat.models.decks import entry_json

STARTER = "starter"
_MOST_ENERGY = 20


def starter_file(ruleset: str) -> Json | None:
    """The ruleset's file from `fixtures/`, or None if there is no such file or no card to play it with.

    A deck whose cards the library lacks is made from the library's instead.
    """
    file, cards = shipped_file(ruleset), DatabaseCards(ruleset).get_all_cards()
    return fitted_file(file, cards, Library.current().rulebook) if cards and file else None


def fitted_file(file: Json, cards: Sequence[Any], rulebook: Rulebook) -> Json:
    """The file, with decks of these cards. Its enemies lose the moves that the rulebook lacks, but still attack."""
    ids = {card.id for card in cards}
    is_other_game = bool(rulebook.layout) and isinstance(cards[0], CardDefinition)
    for deck in file["decks"]:
        if is_other_game or any(line["id"] not in ids for line in deck["cards"]):
            deck["cards"] = fitted_lines(cards, deck, rulebook)
    for enemy in file.get("enemies", ()):
        enemy["moves"] = list(_fitted_moves(enemy["moves"], rulebook))
    if is_other_game:
        for encounter in file["encounters"]:
            encounter["energy"] = _energy_for(cards)
    return file


def _energy_for(cards: Sequence[CardDefinition]) -> int:
    """Enough energy for a card of the median cost, since another game may count in larger numbers."""
    return min(max(ENERGY, median_high(card.cost for card in cards)), _MOST_ENERGY)


def _fitted_moves(moves: Sequence[Json], rulebook: Rulebook) -> Iterator[Json]:
    for move in moves:
        if _is_playable(move, rulebook):
            yield move
        elif move["type"] == "DAMAGE":
            weight = {"weight": move["weight"]} if "weight" in move else {}
            yield {"name": "Attack", "script": f"attack(player, {move['value']})", **weight}


def _is_playable(move: Json, rulebook: Rulebook) -> bool:
    effect = EffectDefinition(move["type"], move["value"], move["duration"])
    rules = rules_for_move(rulebook, effect.type)
    return rules.simulates(effect) and not any(validate_effect(effect, rules))


def shipped_file(ruleset: str) -> Json | None:
    """The ruleset's file as it is in `fixtures/`, if there is one."""
    path = settings.CARDSITE_FIXTURES / ("combat.json" if ruleset == "battle" else f"combat-{ruleset}.json")
    return json.loads(path.read_bytes()) if path.exists() else None


def starter_campaigns(rulebook: Rulebook) -> list[Json]:
    """The campaigns of `fixtures/`. One whose odds name a rarity that the rulebook lacks gets even odds."""
    campaigns = json.loads((settings.CARDSITE_FIXTURES / "campaigns.json").read_bytes())["campaigns"]
    return [
        campaign if all(line["rarity"] in rulebook.rarities for line in campaign["odds"]) else campaign | {"odds": []}
        for campaign in campaigns
    ]


def fitted_lines(cards: Sequence[Any], deck: Json, rulebook: Rulebook | None = None) -> list[Json]:
    """The lines of a deck that is as large as this one, and made of these cards."""
    chosen = _choose(cards, sum(line["count"] for line in deck["cards"]), rulebook or Library.current().rulebook)
    return [entry_json(*line) for line in Counter(card.id for card in chosen).items()]


def _choose(cards: Sequence[Any], size: int, rulebook: Rulebook) -> list[Any]:
    """The first cards, repeated if there are too few. A battle deck must be affordable, and half of it must hurt."""
    if not isinstance(cards[0], CardDefinition):
        return list(islice(cycle(cards), size))
    energy = _energy_for(cards) if rulebook.layout else ENERGY
    if rulebook.layout:
        cards = [card for card in cards if not _is_an_upgrade(card)] or cards
        cards = [card for card in cards if _is_a_starter(card)] or cards
    cards = [card for card in cards if card.effects and all(map(rulebook.simulates, card.effects))] or cards
    cards = [card for card in cards if 0 <= card.cost <= energy] or cards
    attacks = [card for card in cards if _hurts(card, rulebook)] or cards
    others = [card for card in cards if not _hurts(card, rulebook)] or cards
    return [*islice(cycle(attacks), size - size // 2), *islice(cycle(others), size // 2)]


def _is_a_starter(card: CardDefinition) -> bool:
    """Whether its rarity, or a flag such as `isStarter`, says that the game's player begins with it."""
    flags = (key for key, value in card.fields.given.items() if value is True)
    return any(mentions(f"{WORDS['rarities']['BASIC']}, default", name) for name in (card.rarity, *flags))


def _is_an_upgrade(card: CardDefinition) -> bool:
    """Whether its name, or a flag such as `isUpgraded`, says that it is another card once upgraded."""
    flags = (key for key, value in card.fields.given.items() if value is True)
    return card.name.endswith("+") or any(is_in("upgraded, is upgraded, is upgrade", key) for key in flags)


def _hurts(card: CardDefinition, rulebook: Rulebook) -> bool:
    scripts = (rulebook.mechanics.effects[effect.type].script for effect in card.effects if rulebook.simulates(effect))
    deals_damage = any(script and script.calls & {"attack", "hurt", "lose"} for script in scripts)
    return card.target != "SELF" and (deals_damage or any(effect.type == "POISON" for effect in card.effects))
