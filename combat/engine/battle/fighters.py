"""The player or an enemy: health, defences and statuses."""

from collections.abc import Iterable
from dataclasses import dataclass

from ..protocol import Json

STATUSES = ("POISON", "VULNERABLE", "FEEBLE", "HEAL")
NUMBERS = ("health", "max_health", "block", "armour", "strength", "energy", "max_energy")


@dataclass(slots=True, eq=False)
class Stats:
    """A fighter's name and NUMBERS, which are the same with scripts and without."""

    name: str
    health: int
    max_health: int
    block: int = 0
    armour: int = 0
    strength: int = 0
    energy: int = 0
    max_energy: int = 0


@dataclass(slots=True)
class Fighter(Stats):
    """Every field is immutable, so `copy.copy` gives a fighter to try things on."""

    #: Turns left.
    vulnerable: int = 0
    feeble: int = 0
    #: The value and the turns left of each dose, and of the timed heal.
    poison: tuple[tuple[int, int], ...] = ()
    healing: tuple[int, int] | None = None

    def lose(self, amount: int) -> None:
        self.health = self.health - amount if amount < self.health else 0

    def heal(self, amount: int) -> None:
        self.health = min(self.max_health, self.health + amount)

    def start_turn(self) -> tuple[int, int]:
        """Returns the health lost to poison, and the health healed."""
        self.block, poisoned, healed = 0, 0, 0
        if self.poison:
            poisoned = min(self.health, sum([value for value, _ in self.poison]))
            self.health -= poisoned
            self.poison = tuple([(value, turns - 1) for value, turns in self.poison if turns > 1])
        if self.healing and self.health:
            value, turns = self.healing
            before = self.health
            self.heal(value)
            healed = self.health - before
            self.healing = (value, turns - 1) if turns > 1 else None
        return poisoned, healed

    def end_turn(self) -> None:
        if self.vulnerable:
            self.vulnerable -= 1
        if self.feeble:
            self.feeble -= 1

    def statuses(self) -> list[Json]:
        found = [("POISON", *dose) for dose in self.poison]
        found += [("VULNERABLE", 1, self.vulnerable), ("FEEBLE", 1, self.feeble), ("HEAL", *(self.healing or (0, 0)))]
        return [{"type": type_, "value": value, "duration": turns} for type_, value, turns in found if turns]

    def set_statuses(self, statuses: Iterable[Json]) -> None:
        for status in statuses:
            match status["type"]:
                case "POISON":
                    self.poison += ((status["value"], status["duration"]),)
                case "VULNERABLE":
                    self.vulnerable = status["duration"]
                case "FEEBLE":
                    self.feeble = status["duration"]
                case "HEAL":
                    self.healing = (status["value"], status["duration"])

    def to_json(self) -> Json:
        return {"name": self.name, **{key: getattr(self, key) for key in NUMBERS}, "statuses": self.statuses()}

    @classmethod
    def from_json(cls, data: Json) -> "Fighter":
        """Reads `to_json`, and so a fighter of a view too."""
        fighter = cls(data["name"], **{key: data.get(key, 0) for key in NUMBERS})
        fighter.set_statuses(data["statuses"])
        return fighter
