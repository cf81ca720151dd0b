"""“What number is fair?” as a user asks it, of cards or of an enemy."""

from dataclasses import dataclass, replace
from functools import cached_property

from cards.library import CardDefinition
from cards.library.problems import Refused, show
from cards.library.values import choice_fault
from combat.balance.crews import WorkerPool
from combat.balance.lab import Arena, Lab, Progress
from combat.balance.scaling import hardest_hit
from combat.balance.tuning.cards import Tuner
from combat.balance.tuning.enemies import ATTACK, ENEMY_NUMBERS, HEALTH, is_same, tune_enemy
from combat.balance.tuning.numbers import FIRST_VALUE, CardNumber, main_number, numbers_on
from combat.balance.worth import Entry
from combat.engine import Json
from combat.models import Enemy

from ..command_lines import combat_arguments
from ..studies import Study, typo_hint
from ..wording import NO_VERDICT
from .applying import enemy_fingerprint

#: Stands for each card's first number that the game goes by.
MAIN = "main"
#: In percent.
WIN_RATE = 70
ENEMY_GAMES = 1000


@dataclass(frozen=True)
class TuningStudy(Study):
    """Tunes its `cards`, each of which is one form (`strike` or `strike+`), or else its `enemy`."""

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
    def saved_enemy(self) -> Enemy:
        keys = list(Enemy.objects.values_list("key", flat=True))
        if self.enemy not in keys:
            raise Refused(f"there is no enemy with the id {show(self.enemy)}{typo_hint(str(self.enemy), keys)}")
        return Enemy.objects.get(key=self.enemy)

    @cached_property
    def arenas(self) -> list[Arena]:
        """The encounters to play. For an enemy, only those that it is in."""
        arenas = Study(self.ruleset, self.games, encounters=self.encounters).arenas
        if self.enemy is None:
            return arenas
        enemy = self.saved_enemy.definition
        with_enemy = []
        for arena in arenas:
            if any(is_same(each, enemy) for each in arena.setup.roster):
                with_enemy.append(arena)
            elif self.encounters:
                raise Refused(f"{enemy.name} is not in the encounter {arena.id}")
        if not with_enemy:
            raise Refused(f"{enemy.name} is in no encounter yet")
        return with_enemy

    def check(self) -> None:
        _ = self.matchup, self.numbers, self.arenas
        if self.enemy is None:
            return
        if fault := choice_fault(self.number or HEALTH, ENEMY_NUMBERS):
            raise Refused(f"an enemy's number: {fault}")
        if self.number == ATTACK and not hardest_hit(self.saved_enemy.definition, self.rulebook):
            raise Refused(f"{self.saved_enemy.name} has no attack with a number in it")

    def weigh(self, crew: WorkerPool, progress: Progress) -> Json:
        lab = replace(self, scale=False).lab(crew, progress)
        if self.enemy is None:
            result = Tuner(lab, self.library, self.rulebook, self.scale).tune(self.numbers)
        else:
            result = tune_enemy(lab, self.saved_enemy.definition, self.number or HEALTH, self.win_rate / 100)
            result["tunings"][0] |= {"id": self.enemy, "fingerprint": enemy_fingerprint(self.saved_enemy.to_json())}
        if len(result["tunings"]) == 1:
            result |= result["tunings"][0]
        return result | {"command": self.command, **self.hashes()}

    @property
    def arguments(self) -> list[str]:
        return combat_arguments(
            "tune",
            card=list(self.cards),
            enemy=self.enemy,
            win_rate=None if self.enemy is None else self.win_rate,
            number=self.number,
            encounter=[arena.id for arena in self.arenas],
            bot=self.bot,
            games=self.games,
            seed=self.seed,
            scale=self.scale,
            settle=self.settle,
        )
