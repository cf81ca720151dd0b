"""The battle's rounds, turns and piles."""

from collections.abc import Sequence
from copy import copy

from cards.library import EffectDefinition

from ..protocol import Answer, Game, Json, Listener, Request, Result
from ..streams import Stream
from . import views
from .effects import RESOLVERS, play_card, resolve
from .fighters import Fighter
from .narration import ENDINGS, narrate
from .refusals import explain
from .rulebooks import skipped_effects
from .setup import COOLDOWN, LAST_ROUND, WEIGHTED, BattleSetup, cooldown_of

END_TURN, NEW_HAND = ("end_turn",), ("new_hand",)


class Battle(Game):
    def __init__(self, setup: BattleSetup, seed: int) -> None:
        """Fresh fighters and empty piles."""
        self.setup = setup
        self.player = Fighter("Player", setup.first_health, setup.health, energy=setup.energy, max_energy=setup.energy)
        self.enemies = [
            Fighter(name, enemy.health, enemy.health, armour=enemy.armour)
            for name, enemy in zip(setup.enemy_names, setup.enemies, strict=True)
        ]
        self.hand: list[str] = []
        self.draw_pile: list[str] = []  # Top first.
        self.discard_pile: list[str] = []
        self.cooling: list[tuple[str, int]] = []  # Each card, and the round in which it returns.
        self.picks = 0  # How many cards of a new hand are still to be picked.
        self.intents = [-1] * len(self.enemies)  # Indexes into each enemy's moves.
        self.shuffles = Stream.seeded(seed, "shuffles")
        # One each, so that killing an enemy sooner does not change what the others do.
        self.whims = [Stream.seeded(seed, f"enemy {index}") for index in range(len(self.enemies))]

    @classmethod
    def start(cls, setup: BattleSetup, seed: int, listeners: Sequence[Listener] = ()) -> "Battle":
        battle = cls(setup, seed)
        battle.listeners = listeners
        pile = battle.draw_pile = [card.id for card in setup.deck]
        battle.shuffles.shuffle(pile)
        for card_id in setup.opening:
            pile.remove(card_id)
        pile[:0] = setup.opening
        battle._begin_round()
        return battle

    @property
    def phase(self) -> str:
        return "over" if self.result else "pick" if self.picks else "play"

    def request(self) -> Request:
        if self.picks:
            return Request(0, "pick", [("pick", card_id) for card_id in sorted(set(self.draw_pile))])
        cards, energy = self.setup.plain_cards, self.player.energy
        answers: list[Answer] = []
        for card_id in dict.fromkeys(self.hand):
            card = cards[card_id]
            if card.cost > energy:
                continue
            if card.target != "SINGLE_ENEMY":
                answers.append(("play", card_id))
                continue
            for index, enemy in enumerate(self.enemies):
                if enemy.health:
                    answers.append(("play", card_id, index))
        if self.setup.hand_rule == COOLDOWN and energy and (self.hand or self.draw_pile):
            answers.append(NEW_HAND)
        answers.append(END_TURN)
        return Request(0, "play", answers)

    def interpret(self, answer: Answer) -> Answer:
        if answer[0] == "play" and answer[2:] == (None,) and answer[:2] in self.request().answers:
            return answer[:2]
        raise explain(self, answer)

    def apply(self, answer: Answer) -> None:
        verb = answer[0]
        if verb == "play":
            self._play(answer[1], answer[2] if len(answer) > 2 else None)
        elif verb == "end_turn":
            self._end_turn()
        elif verb == "new_hand":
            self.player.energy -= 1
            self.draw_pile += self.hand
            self.hand, self.picks = [], min(self.setup.hand_size, len(self.draw_pile))
            if self.listeners:
                self.emit("new_hand", "Player spends 1 energy to pick a new hand.")
        else:
            self.draw_pile.remove(answer[1])
            self.hand.append(answer[1])
            self.picks -= 1

    def _play(self, card_id: str, target: int | None) -> None:
        card = self.setup.plain_cards[card_id]
        self.hand.remove(card_id)
        if self.setup.hand_rule == COOLDOWN:
            self.cooling.append((card_id, self.round + cooldown_of(self.setup.cards[card_id])))
        else:
            self.discard_pile.append(card_id)
        if self.listeners:
            aim = "" if target is None else f" on {self.enemies[target].name}"
            self.emit("card_played", f"Player plays {card.name}{aim}.", card=card_id, target=target)
            for effect in skipped_effects(self.setup.cards[card_id], self.setup.rulebook):
                self.emit("effect_skipped", f"{effect} is not simulated, so it is skipped.", effect=effect)
        play_card(card, self.player, self.enemies, target, self._watched if self.listeners else None)
        self.settle()

    def _end_turn(self) -> None:
        if self.listeners:
            self.emit("turn_ended", "Player ends the turn.")
        if self.setup.hand_rule != COOLDOWN:
            self.discard_pile += self.hand
            self.hand = []
        self.player.end_turn()
        for enemy, move in zip(self.enemies, self.moves(), strict=True):
            if enemy.health:
                self._enemy_turn(enemy, move)
                if self.result:
                    return
        if self.round == LAST_ROUND:
            self._finish("timeout")
        else:
            self.round += 1
            self._begin_round()

    def _enemy_turn(self, enemy: Fighter, move: EffectDefinition | None) -> None:
        if not self._start_turn(enemy):
            return
        if move:
            if self.listeners:
                verb = "attacks" if move.type in ("DAMAGE", "PIERCE") else "acts"
                self.emit("enemy_moved", f"{enemy.name} {verb}.", fighter=self._place(enemy), effect=move.type)
            resolve(move, enemy, (self.player,), self._watched if self.listeners else None)
            self.settle()
        enemy.end_turn()

    def _begin_round(self) -> None:
        if self.listeners:
            self.emit("round_started", f"Round {self.round}", round=self.round)
        self.pick_intents()
        if not self._start_turn(self.player):
            return
        self.player.energy = self.player.max_energy
        if self.setup.hand_rule != COOLDOWN or self.round == 1:
            self._draw(self.setup.hand_size)
        elif self.cooling:
            self.hand += [card_id for card_id, due in self.cooling if due <= self.round]
            self.cooling = [entry for entry in self.cooling if entry[1] > self.round]

    def pick_intents(self) -> None:
        for index, enemy in enumerate(self.setup.enemies):
            if not enemy.moves or not self.enemies[index].health:
                continue
            if enemy.order == WEIGHTED:
                self.intents[index] = self.whims[index].weighted(self.setup.running_weights[index])
            else:
                self.intents[index] = (self.intents[index] + 1) % len(enemy.moves)

    def moves(self) -> list[EffectDefinition | None]:
        """What each enemy is about to do."""
        return [
            enemy.moves[intent].effect if enemy.moves and fighter.health else None
            for enemy, fighter, intent in zip(self.setup.enemies, self.enemies, self.intents, strict=True)
        ]

    def _start_turn(self, fighter: Fighter) -> bool:
        """Returns whether the fighter lives to act."""
        poisoned, healed = fighter.start_turn()
        if self.listeners and poisoned:
            self._report("damage_dealt", f"{fighter.name} loses {poisoned} health to poison.", fighter, -poisoned)
        if self.listeners and healed:
            self._report("healed", f"{fighter.name} heals {healed}.", fighter, healed)
        if not fighter.health:
            self.settle()
        return fighter.health > 0

    def _draw(self, wanted: int) -> None:
        if len(self.draw_pile) < wanted and self.discard_pile:
            self.discard_pile.sort()  # So that a seed deals the same hands in whatever order cards were played.
            self.shuffles.shuffle(self.discard_pile)
            self.draw_pile += self.discard_pile
            self.discard_pile = []
            if self.listeners:
                self.emit("reshuffled", "The discards are shuffled into the draw pile.")
        self.hand += self.draw_pile[:wanted]
        del self.draw_pile[:wanted]

    def settle(self) -> None:
        """Ends the fight if a side has fallen."""
        if not self.player.health:
            self._finish("loss")
            return
        for enemy in self.enemies:
            if enemy.health:
                return
        self._finish("win")

    def _finish(self, result: Result) -> None:
        self.result = result
        if self.listeners:
            self.emit("match_over", ENDINGS[result], result=result)

    def _watched(self, actor: Fighter, fighter: Fighter, effect: EffectDefinition) -> None:
        before = copy(fighter)
        RESOLVERS[effect.type](actor, fighter, effect)
        change = fighter.health - before.health
        kind = "damage_dealt" if effect.type in ("DAMAGE", "PIERCE") else "healed" if change else "effect_applied"
        self._report(kind, narrate(effect, before, fighter), fighter, change)

    def _report(self, kind: str, text: str, fighter: Fighter, change: int) -> None:
        self.emit(kind, text, fighter=self._place(fighter), health_change=change)
        if not fighter.health:
            self.emit("defeated", f"{fighter.name} is defeated.", fighter=self._place(fighter))

    def _place(self, fighter: Fighter) -> int | str:
        return next((index for index, enemy in enumerate(self.enemies) if enemy is fighter), "player")

    def view(self, seat: int) -> Json:
        return views.view(self)

    def table(self, seat: int) -> Json:
        return views.table(self)

    def inspect(self) -> Json:
        state = views.view(self)
        state["player"]["draw_pile"] = self.draw_pile[:]
        return state

    def zones(self) -> dict[str, list[str]]:
        cooling = [card_id for card_id, _ in self.cooling]
        return {"hand": self.hand, "draw_pile": self.draw_pile, "discard_pile": self.discard_pile, "cooling": cooling}

    def save(self) -> Json:
        streams = [stream.state for stream in (self.shuffles, *self.whims)]
        return self.inspect() | {"intents": self.intents[:], "streams": streams}

    @classmethod
    def resume(cls, setup: BattleSetup, saved: Json) -> "Battle":
        battle, player = cls(setup, 0), saved["player"]
        battle.result, battle.round, battle.picks = saved["result"], saved["round"], saved["picks"]
        battle.player, *battle.enemies = map(Fighter.from_json, (player, *saved["enemies"]))
        battle.hand, battle.draw_pile = list(player["hand"]), list(player["draw_pile"])
        battle.discard_pile, battle.intents = list(player["discard_pile"]), list(saved["intents"])
        battle.cooling = [(entry["id"], battle.round + entry["rounds"]) for entry in player["cooling"]]
        battle.shuffles, *battle.whims = map(Stream, saved["streams"])
        return battle
