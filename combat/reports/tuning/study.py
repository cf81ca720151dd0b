"""“What number is fair?” as a user asks it, of cards or of an enemy."""

from dataclasses import dataclass, replace
from functools import cached_property

from cards.library import CardDefinition
from cards.library.problems import Refused, show
from cards.library.values import choice_fault, suggest
from combat.balance.crews import Crew
from combat.balance.lab import Arena, Lab, Progress
from combat.balance.scaling import hardest_hit
from combat.balance.tuning.cards import Tuner
from combat.balance.tuning.enemies import ATTACK, ENEMY_NUMBERS, HEALTH, is_same, tune_enemy
from combat.balance.tuning.numbers import FIRST_VALUE, CardNumber, main_number, numbers_on
from combat.balance.worth import Entry
from combat.engine import Json
from combat.models import Enemy

from ..studies import Study
from ..wording import NO_VERDICT
from .applying import enemy_fingerprint

#: Stands for each card's first number that the game goes by.
MAIN = "main"
#: In percent.
WIN_RATE = 70
ENEMY_GAMES = 1000


@dataclass(frozen=True)
class TuningStudy(Study):
    """Of its `cards`, each of which is one form: `strike` or `strike+`. Or else of its `enemy`."""

    number: str | None = None
    enemy: str | None = None
    win_rate: int = WIN_RATE

    @cached_property
    def numbers(self) -> list[tuple[Entry, CardNumber]]:
        entries = {entry.card.id: entry for entry in (self.forms(card_id)[0] for card_id in self.cards)}
        return [(entry, self._number_on(entry.card)) for entry in entries.values()]

    def _number_on(self, card: CardDefinition) -> CardNumber:
        if reason := Lab(self.matchup, self.arenas, self.games).withheld(card):
            raise Refused(f"{card.id} cannot be tuned: it is {NO_VERDICT[reason]}")
        if self.number == MAIN:
            return main_number(card, self.rulebook)
        numbers, path = numbers_on(card, self.rulebook), self.number or FIRST_VALUE
        if path not in numbers:
            raise Refused(f"{card.id} has no number {show(path)}. It has {', '.join(numbers)}")
        return numbers[path]

    @cached_property
    def foe(self) -> Enemy:
        keys = tuple(Enemy.objects.values_list("key", flat=True))
        if self.enemy not in keys:
            hint = suggest(str(self.enemy)[:60], keys)
            raise Refused(
                f"there is no enemy with the id {show(self.enemy)}{f'. {hint}' if hint.endswith('?') else ''}"
            )
        return Enemy.objects.get(key=self.enemy)

    @cached_property
    def arenas(self) -> list[Arena]:
        """For an enemy, those that it is in."""
        arenas = Study(self.ruleset, self.games, encounters=self.encounters).arenas
        if self.enemy is None:
            return arenas
        enemy = self.foe.definition
        its = [arena for arena in arenas if any(is_same(each, enemy) for each in arena.setup.roster)]
        if self.encounters and (other := next((arena for arena in arenas if arena not in its), None)):
            raise Refused(f"{self.foe.name} is not in the encounter {other.id}")
        if not its:
            raise Refused(f"{self.foe.name} is in no encounter yet")
        return its

    def check(self) -> None:
        _ = self.matchup, self.numbers, self.arenas
        if self.enemy is None:
            return
        if fault := choice_fault(self.number or HEALTH, ENEMY_NUMBERS):
            raise Refused(f"an enemy's number: {fault}")
        if self.number == ATTACK and not hardest_hit(self.foe.definition, self.rulebook):
            raise Refused(f"{self.foe.name} has no attack with a number in it")

    def weigh(self, crew: Crew, progress: Progress) -> Json:
        lab = replace(self, scale=False).lab(crew, progress)
        if self.enemy is None:
            result = Tuner(lab, self.library, self.rulebook, self.scale).tune(self.numbers)
        else:
            result = tune_enemy(lab, self.foe.definition, self.number or HEALTH, self.win_rate / 100)
            result["tunings"][0] |= {"id": self.enemy, "fingerprint": enemy_fingerprint(self.foe.to_json())}
        only = result["tunings"][0] if len(result["tunings"]) == 1 else {}
        return result | only | {"command": self.command, **self.hashes()}

    @property
    def arguments(self) -> list[str]:
        options = [
            *(("card", card_id) for card_id in self.cards),
            *((("enemy", self.enemy), ("win-rate", self.win_rate)) if self.enemy is not None else ()),
            ("number", self.number),
            *(("encounter", arena.id) for arena in self.arenas),
            *((name, getattr(self, name)) for name in ("bot", "games", "seed")),
        ]
        return ["combat", "tune", *(f"--{name}={value}" for name, value in options if value is not None), *self.flags]
