"""All that changes in a scripted battle, and its JSON."""

from collections.abc import Iterable
from dataclasses import dataclass, field, fields
from typing import Self

from cards.library import CardDefinition
from cards.library.scripts.vocabulary import PILES

from ...protocol import Json, Result
from ...streams import Stream
from ..fighters import Stats
from ..setup import BattleSetup, EnemyDefinition

#: The piles that scripts cannot name.
COOLING, GONE = "cooling", "gone"


@dataclass(slots=True, eq=False)
class Copy:
    """One copy of a card."""

    definition: CardDefinition
    cost: int
    counter: int = 0
    #: The round in which it returns, while it cools down.
    due: int = 0
    #: None while it is being played.
    pile: "list[Copy] | None" = field(default=None, repr=False)

    @property
    def id(self) -> str:
        return self.definition.id

    @property
    def type(self) -> str:
        return self.definition.type

    @property
    def rarity(self) -> str:
        return self.definition.rarity


@dataclass(slots=True, eq=False)
class Combatant(Stats):
    #: For an enemy: its place in the setup's `roster`, and the state of its own random stream.
    kind: int = -1
    stream: int = 0
    #: Indexes of the move that it shows, -1 while it waits, and of the last one chosen.
    intent: int = -1
    chosen: int = -1
    last: str = ""
    streak: int = 0
    #: By status: each dose's stacks and turns left, 0 for no timer, and the sum of those stacks.
    doses: dict[str, list[tuple[int, int]]] = field(default_factory=dict)
    stacks: dict[str, int] = field(default_factory=dict)

    def set_doses(self, status: str, doses: Iterable[tuple[int, int]]) -> None:
        if kept := [(stacks, turns) for stacks, turns in doses if stacks]:
            self.doses[status], self.stacks[status] = kept, sum(stacks for stacks, _ in kept)
        elif status in self.doses:
            del self.doses[status], self.stacks[status]

    def start_with(self, doses: Iterable[tuple[str, int, int]]) -> None:
        for status, stacks, turns in doses:
            self.set_doses(status, [*self.doses.get(status, ()), (stacks, turns)])

    def save(self) -> Json:
        doses = {status: [list(dose) for dose in doses] for status, doses in self.doses.items()}
        return {key: getattr(self, key) for key in _PLAIN} | {"doses": doses}

    @classmethod
    def load(cls, saved: Json) -> Self:
        fighter = cls(**{key: saved[key] for key in _PLAIN})
        for status, doses in saved["doses"].items():
            fighter.set_doses(status, doses)
        return fighter


_PLAIN = tuple(each.name for each in fields(Combatant) if each.name not in ("doses", "stacks"))
_COUNTS = ("seed", "round", "played", "picks", "arrivals", "result")


class State:
    def __init__(self, setup: BattleSetup, seed: int) -> None:
        """Fresh fighters and empty piles."""
        self.setup, self.mechanics, self.seed = setup, setup.rules.mechanics, seed
        self.result: Result | None = None
        self.round, self.played, self.picks, self.arrivals = 1, 0, 0, 0
        self.piles: dict[str, list[Copy]] = {name: [] for name in (*PILES, COOLING, GONE)}
        self.hand, self.draw_pile, self.discard_pile, self.exhaust_pile = (self.piles[name] for name in PILES)
        self.shuffles, self.chance = Stream.seeded(seed, "shuffles"), Stream.seeded(seed, "scripts")
        self.player = Combatant(
            "Player", setup.first_health, setup.health, energy=setup.energy, max_energy=setup.energy
        )
        self.player.start_with(setup.statuses)
        for name, status in self.mechanics.statuses.items():
            if status.declared.always and name not in self.player.doses:
                self.player.set_doses(name, [(1, 0)])
        self.enemies = [self.new_enemy(kind, name) for kind, name in enumerate(setup.enemy_names)]

    def new_enemy(self, kind: int, name: str) -> Combatant:
        definition, number = self.setup.roster[kind], self.arrivals
        self.arrivals += 1
        health = definition.health
        if definition.most_health:
            health += Stream.seeded(self.seed, f"health {number}").below(definition.most_health - health + 1)
        stream = Stream.seeded(self.seed, f"enemy {number}").state
        enemy = Combatant(name, health, health, armour=definition.armour, kind=kind, stream=stream)
        enemy.start_with(definition.statuses)
        return enemy

    def definition_of(self, enemy: Combatant) -> EnemyDefinition:
        return self.setup.roster[enemy.kind]

    def living(self) -> list[Combatant]:
        return [enemy for enemy in self.enemies if enemy.health]

    def place_of(self, fighter: Combatant) -> int | str:
        return self.enemies.index(fighter) if fighter in self.enemies else "player"

    def fill(self, pile: list[Copy], cards: Iterable[CardDefinition]) -> None:
        pile += [Copy(card, card.cost, pile=pile) for card in cards]

    def save(self) -> Json:
        return {key: getattr(self, key) for key in _COUNTS} | {
            "piles": {name: [[c.id, c.cost, c.counter, c.due] for c in pile] for name, pile in self.piles.items()},
            "fighters": [fighter.save() for fighter in (self.player, *self.enemies)],
            "streams": [self.shuffles.state, self.chance.state],
        }

    @classmethod
    def load(cls, setup: BattleSetup, saved: Json) -> Self:
        state = cls(setup, 0)
        for key in _COUNTS:
            setattr(state, key, saved[key])
        for name, pile in state.piles.items():
            pile += [
                Copy(setup.cards[key], cost, counter, due, pile) for key, cost, counter, due in saved["piles"][name]
            ]
        state.player, *state.enemies = map(Combatant.load, saved["fighters"])
        state.shuffles, state.chance = map(Stream, saved["streams"])
        return state
