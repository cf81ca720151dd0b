"""The rounds, turns and piles of a battle that has only the built-in effects."""

from collections.abc import Sequence
from copy import copy

from cards.library import EffectDefinition

from ..protocol import Answer, Json, Listener, Result
from ..streams import Stream
from . import views
from .effects import RESOLVERS, play_card, resolve
from .fighters import Fighter
from .narration import ENDINGS, narrate
from .refusals import explain
from .rulebooks import skipped_effects
from .setup import COOLDOWN, LAST_ROUND, WEIGHTED, BattleSetup, cooldown_of
from .state import END_TURN as END_TURN
from .state import NEW_HAND as NEW_HAND
from .state import BattleState, target_of


class Battle(BattleState):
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

    def interpret(self, answer: Answer) -> Answer:
        if answer[0] == "play" and answer[2:] == (None,) and answer[:2] in self.request().answers:
            return answer[:2]
        raise explain(self, answer)

    def apply(self, answer: Answer) -> None:
        verb = answer[0]
        if verb == "play":
            self._play(answer[1], target_of(answer))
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
            self.cooling = [(card_id, due) for card_id, due in self.cooling if due > self.round]

    def pick_intents(self) -> None:
        for index, enemy in enumerate(self.setup.enemies):
            if not enemy.moves or not self.enemies[index].health:
                continue
            if enemy.order == WEIGHTED:
                self.intents[index] = self.enemy_streams[index].weighted(self.setup.running_weights[index])
            else:
                self.intents[index] = (self.intents[index] + 1) % len(enemy.moves)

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
        if effect.type in ("DAMAGE", "PIERCE"):
            kind = "damage_dealt"
        elif change:
            kind = "healed"
        else:
            kind = "effect_applied"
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

    def save(self) -> Json:
        streams = [stream.state for stream in (self.shuffles, *self.enemy_streams)]
        return self.inspect() | {"intents": self.intents[:], "streams": streams}

    @classmethod
    def resume(cls, setup: BattleSetup, saved: Json) -> "Battle":
        battle, player = cls(setup, 0), saved["player"]
        battle.result, battle.round, battle.picks = saved["result"], saved["round"], saved["picks"]
        battle.player, *battle.enemies = map(Fighter.from_json, (player, *saved["enemies"]))
        battle.hand, battle.draw_pile = list(player["hand"]), list(player["draw_pile"])
        battle.discard_pile, battle.intents = list(player["discard_pile"]), list(saved["intents"])
        battle.cooling = [(entry["id"], battle.round + entry["rounds"]) for entry in player["cooling"]]
        battle.shuffles, *battle.enemy_streams = map(Stream, saved["streams"])
        return battle
