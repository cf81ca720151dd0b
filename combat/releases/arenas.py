"""A release's own encounters, as the balance lab plays them."""

from collections.abc import Sequence
from typing import Any

from cards.library import CardService
from cards.library.problems import Refused, show
from cards.library.shapes import SHAPES
from cards.library.values import suggest
from cards.models import Release
from combat.balance.lab import Arena
from combat.engine import Json, Setup
from combat.engine.battle import BattleSetup, EnemyDefinition
from combat.engine.battle.positions import RULE_KEYS
from combat.engine.battle.summoning import summons_for
from combat.engine.matches import MatchSetup
from combat.engine.upgrades import upgraded_form
from combat.models import Encounter, Enemy
from combat.models.checking import doses_of, fight_rules

from .file import CombatFile


class ReleasedEncounters:
    """A release's encounters, with their decks and enemies. A release without a combat.json has none."""

    def __init__(self, release: Release) -> None:
        self.release, file = release, CombatFile.find(release)
        self.by_pk = file.by_pk("encounters") if file else {}
        self.decks, self.enemies = (file.by_id(key) if file else {} for key in ("decks", "enemies"))

    def choices(self, ruleset: str) -> list[tuple[int, str, str]]:
        """The primary key, id and name of each of the ruleset's."""
        return [(pk, entry["id"], entry["name"]) for pk, entry in self.by_pk.items() if entry["ruleset"] == ruleset]

    def ruleset_of(self, key: str) -> str | None:
        return next((entry["ruleset"] for entry in self.by_pk.values() if entry["id"] == key), None)

    def arenas(self, ruleset: str, keys: Sequence[str], cards: CardService[Any]) -> list[Arena]:
        """Those with these ids or, without any, all of the ruleset's. `cards` are the release's."""
        entries = {key: self.by_pk[pk] for pk, key, _ in self.choices(ruleset)}
        for key in keys:
            if key not in entries:
                lacks = f"release {self.release} has no {SHAPES[ruleset].label} encounter with the id {show(key)}"
                raise Refused(f"{lacks}. {suggest(key[:60], tuple(entries))}")
        chosen = dict.fromkeys(keys or entries)
        return [Arena(key, entries[key]["name"], self._setup(entries[key], cards)) for key in chosen]

    def _setup(self, encounter: Json, cards: CardService[Any]) -> Setup:
        fields = Encounter.deck_fields(encounter["ruleset"])
        decks = [_dealt(self.decks[encounter[field]], cards) for field in fields]
        if encounter["ruleset"] != "battle":
            return MatchSetup((decks[0], decks[1]))
        enemies = tuple(self._enemy(key) for key in encounter["enemies"])
        rules = fight_rules(self.release.rulebook)
        return BattleSetup(
            decks[0],
            enemies,
            statuses=doses_of(encounter.get("statuses", [])),
            summons=summons_for(enemies, rules, lambda key: self._enemy(key) if key in self.enemies else None),
            **{key: encounter[key] for key in RULE_KEYS},
        )

    def _enemy(self, key: str) -> EnemyDefinition:
        return Enemy.define(self.enemies[key])


def _dealt(deck: Json, cards: CardService[Any]) -> tuple[Any, ...]:
    """A definition for each copy."""
    dealt: list[Any] = []
    for line in deck["cards"]:
        card: Any = cards.get_card(line["id"])
        dealt += [upgraded_form(card, cards) if line.get("upgraded") else card] * line["count"]
    return tuple(dealt)
