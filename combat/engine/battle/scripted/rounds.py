"""The order of a round, a card and an enemy's move."""

from itertools import accumulate
from typing import Self

from ...protocol import Answer, Result
from ...streams import Stream
from ..moves import compiled
from ..narration import ENDINGS
from ..setup import COOLDOWN, CYCLE, LAST_ROUND, MOST_ENEMIES, WEIGHTED, BattleSetup, Move
from .machine import MOST_PLAYED, Endless, Waiting
from .piles import Piles
from .state import COOLING, GONE, Combatant, Copy

#: What trying a move on a copy counts as, in instructions, beside one for each card and dose.
COPYING = 100


class Rounds(Piles):
    def __init__(self, setup: BattleSetup, seed: int) -> None:
        super().__init__(setup, seed)
        self.enemy_phase = self.trying_a_move = False

    def take(self, step: Answer) -> None:
        """Plays a step. Cards are named by their place in the hand or, for a pick, in the draw pile."""
        match step:
            case ("deal",):
                self._deal()
            case ("show",):
                self.choose_moves()
                self.settle()
            case ("play", place, target):
                self._play(self.hand[place], None if target is None else self.enemies[target])
            case ("end_turn",):
                self._next_round()
            case ("new_hand",):
                self.player.energy -= 1
                for card in self.hand[:]:
                    self.put(card, self.draw_pile, len(self.draw_pile))
                available = len(self.draw_pile)
                self.picks = min(self.setup.hand_size, available, self.mechanics.hand_limit or available)
                self.say("new_hand", "Player spends 1 energy to pick a new hand.")
            case ("pick", place):
                self.put(self.draw_pile[place], self.hand)
                self.picks -= 1

    def _deal(self) -> None:
        pile = self.draw_pile
        self.fill(pile, self.setup.deck)
        self.shuffles.shuffle(pile)
        first: list[Copy] = []
        for card_id in self.setup.opening:
            first.append(next(card for card in pile if card.id == card_id))
            pile.remove(first[-1])
        pile[:] = first + sorted(pile, key=lambda card: not self.has(card, "innate"))
        self._begin_round()

    def _play(self, card: Copy, aim: Combatant | None) -> None:
        if self.played >= MOST_PLAYED:
            self.running.append(card.definition.name)
            raise Endless(f"more than {MOST_PLAYED:,} cards in a turn")
        self.present, self.aim, self.spent = card, aim, self.cost_of(card)
        self.player.energy -= self.spent
        self.lift(card)
        self.in_play = [card]
        text = f"Player plays {card.definition.name}{f' on {aim.name}' if aim else ''}."
        self.say("card_played", text, card=card.id, target=self.place_of(aim) if aim else None)
        try:
            for fighter in (self.player, *self.enemies):
                self.trigger(fighter, "card_played", card=card, target=aim)
            self.run_effects(card, aim)
            if card.pile is None:  # Unless a script has put it somewhere.
                self._put_away(card)
        except Endless:
            if card.pile is None:
                self.discard_pile.append(card)
            raise
        self.present, self.aim, self.spent, self.in_play = None, None, 0, []
        self.played += 1
        self.settle()

    def _put_away(self, card: Copy) -> None:
        if self.has(card, "vanish"):
            self.put(card, self.piles[GONE])
        elif self.has(card, "exhaust"):
            self.do_exhaust(self.player, card)
        else:
            self.put(card, self.discard_pile)

    def _next_round(self) -> None:
        self.end_turns()
        if self.result:
            return
        if self.round == LAST_ROUND:
            self.finish("timeout")
        else:
            self.round += 1
            self._begin_round()

    def end_turns(self) -> None:
        """The end of the player's turn, and each enemy's turn."""
        self.say("turn_ended", "Player ends the turn.")
        self.trigger(self.player, "turn_end")
        for card in self.hand[:]:
            if card.pile is self.hand:
                self.card_trigger(card, "held")
        for card in self.hand[:]:
            if card.pile is not self.hand:
                continue
            if self.has(card, "ethereal"):
                self.do_exhaust(self.player, card)
            elif self.setup.hand_rule != COOLDOWN and not self.has(card, "retain"):
                self.put(card, self.discard_pile)
        self.settle()
        self.enemy_phase = True
        for enemy in self.enemies[:]:
            if enemy.health and not self.result and self.start_turn(enemy):
                self.make_move(enemy)
                self.settle()
                self.trigger(enemy, "turn_end")
                self.settle()
        self.enemy_phase = False

    def start_turn(self, fighter: Combatant) -> bool:
        """Returns whether the fighter goes on to act."""
        fighter.block = min(fighter.block, self.modified(0, (fighter, "block_kept", {})))
        self.trigger(fighter, "turn_start")
        self.settle()
        return fighter.health > 0 and not self.result

    def _begin_round(self) -> None:
        self.say("round_started", f"Round {self.round}", round=self.round)
        self.choose_moves()
        self.played = 0
        if self.start_turn(self.player):
            self.ready_turn()

    def ready_turn(self) -> None:
        """The energy refill and the deal."""
        self.player.energy = self.player.max_energy
        if self.setup.hand_rule != COOLDOWN or self.round == 1:
            self.do_draw(self.player, self.setup.hand_size)
        for card in [card for card in self.piles[COOLING] if card.due <= self.round]:
            self.put(card, self.hand)
        self.trigger(self.player, "turn_ready")
        self.settle()

    def choose_moves(self) -> None:
        for enemy in self.living():
            with self.within(enemy.name):
                self._choose_move(enemy)

    def _choose_move(self, enemy: Combatant) -> None:
        definition, rules = self.definition_of(enemy), self.setup.rules
        given = {"target": self.player, "last": enemy.last, "streak": enemy.streak}
        weights = {}
        for index, move in enumerate(definition.moves):
            scripts = compiled(move, rules)
            if not scripts.when or self.run(scripts.when, enemy, given):
                weights[index] = self.run(scripts.weight, enemy, given) if scripts.weight else move.weight
        open_moves = [index for index, weight in weights.items() if weight > 0 or definition.order != WEIGHTED]
        if not open_moves:
            enemy.intent = -1
            return
        if definition.order == WEIGHTED:
            stream = Stream(enemy.stream)
            index = open_moves[stream.weighted(list(accumulate(weights[index] for index in open_moves)))]
            enemy.stream = stream.state
            self.chanced |= len(open_moves) > 1
        elif definition.order == CYCLE:
            index = next((index for index in open_moves if index > enemy.chosen), open_moves[0])
        else:
            index = open_moves[0]
        enemy.intent = enemy.chosen = index

    def shown_move(self, enemy: Combatant) -> Move | None:
        return self.definition_of(enemy).moves[enemy.intent] if enemy.intent >= 0 and enemy.health else None

    def make_move(self, enemy: Combatant) -> None:
        if not (move := self.shown_move(enemy)):
            return
        enemy.streak = enemy.streak + 1 if enemy.last == move.title else 1
        enemy.last = move.title
        text = f"{enemy.name} uses {move.name}." if move.name else f"{enemy.name} acts."
        self.say("enemy_moved", text, fighter=self.place_of(enemy), effect=move.title)
        with self.within(move.title):
            for effect in move.all_effects:
                self.run_effect(effect, enemy, (self.player,), None)
            if script := compiled(move, self.setup.rules).script:
                self.run(script, enemy, {"target": self.player})

    def imagined(self) -> Self:
        """A copy to try things on. It knows neither the order of the draw pile nor the coming random numbers."""
        self.spend(COPYING + sum(map(len, self.piles.values())))
        self.spend(sum(len(doses) for each in (self.player, *self.enemies) for doses in each.doses.values()))
        copy = self.load(self.setup, self.save() | {"seed": 0, "streams": [0, 0]})
        copy.draw_pile.sort(key=lambda card: (card.id, card.cost, card.counter))
        copy.budget = self.budget
        return copy

    def try_move(self, enemy: Combatant) -> Self:
        """A copy on which the enemy has made its shown move, as far as that goes without the player's choices."""
        copy = self.imagined()
        copy.trying_a_move = copy.enemy_phase = True
        try:
            copy.make_move(copy.enemies[self.enemies.index(enemy)])
        except (Waiting, Endless):
            copy.chanced = True
        self.budget = max(copy.budget, 0)
        return copy

    def is_attacking(self, fighter: Combatant) -> bool:
        """False within a move that is itself being tried, which would otherwise never end."""
        if self.trying_a_move or not self.shown_move(fighter):
            return False
        after = self.try_move(fighter).player
        return after.health < self.player.health or after.block < self.player.block

    def do_intend(self, me: Combatant, who: Combatant | None, name: str) -> None:
        """A cycle goes on from the move that was chosen, and not from this one."""
        if who and who.health and who is not self.player:
            titles = [move.title for move in self.definition_of(who).moves]
            if name in titles:
                who.intent = titles.index(name)
            else:
                self.say("effect_skipped", f"{who.name} has no move called “{name}”.")

    def do_summon(self, me: Combatant, enemy_id: str) -> None:
        """With five enemies on the table, it takes the place of a fallen one."""
        kind = next((kind for kind, each in enumerate(self.setup.roster) if enemy_id and each.id == enemy_id), None)
        if kind is None:
            self.say("effect_skipped", f"There is no enemy with the id “{enemy_id}” to summon.")
        elif len(self.living()) < MOST_ENEMIES:
            name = self.setup.roster[kind].name
            is_taken = any(enemy.name == name for enemy in self.enemies)
            enemy = self.new_enemy(kind, f"{name} {self.arrivals + 1}" if is_taken else name)
            self.chanced |= bool(self.setup.roster[kind].most_health)
            if len(self.enemies) < MOST_ENEMIES:
                self.enemies.append(enemy)
            else:
                self.enemies[[each.health for each in self.enemies].index(0)] = enemy
            self.say("summoned", f"{enemy.name} joins the fight.", fighter=self.place_of(enemy), brief=f"summon {name}")
            if not self.enemy_phase:
                self._choose_move(enemy)

    def do_leave(self, me: Combatant, who: Combatant | None) -> None:
        if who and who.health and who is not self.player:
            who.health = 0
            self.say("left", f"{who.name} leaves the fight.", fighter=self.place_of(who), brief="leave")

    def settle(self) -> None:
        """Ends the fight if a side has fallen."""
        if not self.result and not (self.player.health and self.living()):
            self.finish("win" if self.player.health else "loss")

    def finish(self, result: Result) -> None:
        self.result = result
        self.say("match_over", ENDINGS[result], result=result)
