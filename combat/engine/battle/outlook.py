"""How a bot judges a position: as the health that it expects to finish the fight with."""

from collections.abc import Mapping, Sequence
from dataclasses import fields
from operator import attrgetter

from cards.library import CardDefinition, EffectDefinition

from ..protocol import Json
from .effects import resolve
from .fighters import Fighter

#: All of a fighter as a tuple. `Fighter(*numbers(fighter))` is several times as fast as `copy.copy`.
numbers = attrgetter(*(field.name for field in fields(Fighter)))

DEATH = 1e15
#: What an enemy is assumed to deal in a round before it has shown any move.
ASSUMED_THREAT = 6
#: A long fight makes every further round look this much dearer, so that a bot never hides behind its block for ever.
IMPATIENCE = 0.02
#: How many rounds of damage a point of an enemy's Strength is taken to stand for.
GROWTH = 3
#: The share of later rounds' attacks that is expected to get through.
UNBLOCKED = 0.35


def harm(effect: EffectDefinition) -> int:
    """The health that an effect takes in all, before anything changes it."""
    if effect.type == "POISON":
        return effect.value * effect.duration
    return effect.value if effect.type in ("DAMAGE", "PIERCE") else 0


class Outlook:
    """What a player knows: their deck, the moves that the enemies have shown, and the intents on the table."""

    def __init__(self, cards: Mapping[str, CardDefinition], view: Json) -> None:
        player = view["player"]
        ids = [*player["hand"], *player["undrawn"], *player["discard_pile"], *(c["id"] for c in player["cooling"])]
        playable = [cards[card_id] for card_id in ids if cards[card_id].cost <= player["max_energy"]]
        # The share of the deck that is played in a turn: hand size or energy limits it.
        share = min(
            view["hand_size"] / max(len(ids), view["hand_size"], 1),
            player["max_energy"] / max(sum(card.cost for card in playable), 1) or 1,
        )
        effects = [effect for card in playable if card.target != "SELF" for effect in card.effects]
        self.damage = max(1.0, share * sum(map(harm, effects)))
        self.hits = share * sum(effect.type == "DAMAGE" for effect in effects)
        self.shown = [ASSUMED_THREAT] * len(view["enemies"])
        self.rounds_seen = self.round = 0
        self.moves: list[EffectDefinition | None] = []
        self.threats: list[float] = []

    def observe(self, view: Json) -> None:
        if view["round"] == self.round:
            return
        self.round, self.rounds_seen = view["round"], self.rounds_seen + 1
        self.moves = [enemy["intent"] and EffectDefinition(**enemy["intent"]) for enemy in view["enemies"]]
        for index, move in enumerate(self.moves):
            if move:
                self.shown[index] += move.value * GROWTH if move.type == "STRENGTH" else harm(move)
        self.threats = [total / (self.rounds_seen + 1) + IMPATIENCE * self.round**2 for total in self.shown]

    def value(self, player: Fighter, enemies: Sequence[Fighter]) -> float:
        """If the turn ended now: the health left after the enemies' moves, less what finishing them should cost."""
        if not player.health:
            return -2 * DEATH
        player = Fighter(*numbers(player))
        player.end_turn()
        standing = []
        for enemy, move, threat in zip(enemies, self.moves, self.threats, strict=True):
            if not enemy.health:
                continue
            enemy = Fighter(*numbers(enemy))
            enemy.start_turn()
            if enemy.health:
                if move:
                    resolve(move, enemy, (player,))
                enemy.end_turn()
                standing.append((enemy, threat + enemy.strength))
        if not standing:
            return player.health
        player.start_turn()
        return (player.health or -DEATH) + self._prospects(player, standing)

    def _prospects(self, player: Fighter, standing: list[tuple[Fighter, float]]) -> float:
        """The health still to be gained and lost, killing first the enemies that do most harm for their health."""
        if len(standing) > 1:
            standing.sort(key=lambda entry: (entry[0].health + entry[0].armour) / entry[1])
        pace = self.damage + self.hits * player.strength
        rounds, lost = 0.25 * min(player.feeble, 2), 0.0
        for enemy, threat in standing:
            left: float = enemy.health
            for dose, turns in enemy.poison:
                left -= dose * min(turns, rounds + enemy.health / pace)
            left = max(left, enemy.health / 8) + enemy.armour + enemy.block
            if enemy.vulnerable > rounds:
                left -= min(left / 3, (enemy.vulnerable - rounds) * pace / 2)
            rounds += left / pace
            exposed = rounds + 0.25
            if enemy.feeble:
                exposed -= min(enemy.feeble, rounds) / 4
            if player.vulnerable > 1:
                exposed += min(player.vulnerable - 1, rounds) / 2
            lost += threat * exposed * UNBLOCKED
        for dose, turns in player.poison:
            lost += dose * min(turns, rounds)
        if player.healing:
            healing = player.healing[0] * min(player.healing[1], rounds)
            lost -= min(healing, player.max_health - player.health + lost / 2)
        return min(player.armour, lost) - lost
