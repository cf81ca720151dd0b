"""Cards: moving them between piles, their keywords and costs, and running their effects."""

from collections.abc import Sequence
from typing import Any

from cards.library import EffectDefinition
from cards.library.rulebook.mechanics import EffectScripts

from ..move_effects import rules_for_move
from ..setup import COOLDOWN, BattleSetup, cooldown_of
from .fighting import Fighting
from .machine import ITEMS_A_STEP, LARGEST_PILE, Endless
from .state import COOLING, Combatant, Copy


class Piles(Fighting):
    def __init__(self, setup: BattleSetup, seed: int) -> None:
        super().__init__(setup, seed)
        #: The card being played, and the enemy that it is aimed at.
        self.present: Copy | None = None
        self.aim: Combatant | None = None
        #: The card that was played from the hand, until it is finished.
        self.in_play: list[Copy] = []

    def has(self, card: Copy, keyword: str) -> bool:
        script = self.mechanics.keywords.get(keyword)
        return bool(script and self.run(script, self.player, {"card": card}))

    def cost_of(self, card: Copy) -> int:
        if self.has(card, "all_energy"):
            return self.player.energy
        return self.modified(max(card.cost, 0), (self.player, "card_cost", {"card": card}))

    @property
    def hand_is_full(self) -> bool:
        return self.mechanics.hand_limit is not None and len(self.hand) >= self.mechanics.hand_limit

    def lift(self, card: Copy) -> None:
        if card.pile is not None:
            self.spend(len(card.pile) // ITEMS_A_STEP)
            card.pile.remove(card)
            card.pile = None

    def put(self, card: Copy, pile: list[Copy], place: int = 0) -> None:
        """`place` counts from the top of the draw pile. In any other pile the card goes last."""
        if len(pile) >= LARGEST_PILE or len(self.discard_pile) + len(self.piles[COOLING]) >= LARGEST_PILE:
            raise Endless(f"a pile of more than {LARGEST_PILE:,} cards")
        self.lift(card)
        if pile is self.hand and self.hand_is_full:
            pile = self.discard_pile
        if pile is self.discard_pile and self.setup.hand_rule == COOLDOWN:
            pile, card.due = self.piles[COOLING], self.round + cooldown_of(card.definition)
        pile.insert(place if pile is self.draw_pile else len(pile), card)
        card.pile = pile

    def _tell(self, card: Copy, what: str, verb: str) -> None:
        """`verb` is for an intent that does this."""
        name = card.definition.name
        self.say("card_moved", f"{name} is {what}.", card=card.id, brief=f"{verb} {name}")

    def _pile_name(self, card: Copy) -> str:
        return next(name for name, pile in self.piles.items() if pile is card.pile).replace("_", " ")

    def given_to(
        self, effect: EffectDefinition, scripts: EffectScripts, card: Copy | None, target: Combatant
    ) -> dict[str, Any]:
        given = {"card": card, "target": target, "value": effect.value, "duration": effect.duration}
        for key, (_, default) in scripts.parameters.items():
            given[key] = default if (found := effect.params.get(key)) is None else found
        return given

    def card_trigger(self, card: Copy, trigger: str) -> None:
        """The card's own scripts, and then the player's statuses."""
        for effect in card.definition.effects:
            scripts = self.mechanics.effects.get(effect.type)
            if scripts and trigger in scripts.on and self.player.health:
                with self.within(card.definition.name, triggered=True):
                    self.run(scripts.on[trigger], self.player, self.given_to(effect, scripts, card, self.player))
        self.trigger(self.player, f"card_{trigger}", card=card)

    def targets_of(self, effect: EffectDefinition, card: Copy, aim: Combatant | None) -> Sequence[Combatant]:
        target = self.setup.target_of(effect, card.definition)
        if target == "SINGLE_ENEMY":
            return [aim] if aim else []
        return [self.player] if target == "SELF" else self.living()

    def run_effect(
        self, effect: EffectDefinition, me: Combatant, targets: Sequence[Combatant], card: Copy | None
    ) -> None:
        rules = self.setup.rules if card else rules_for_move(self.setup.rules, effect.type)
        scripts = rules.mechanics.effects.get(effect.type)
        self.spend(1)
        if not (scripts and scripts.script):
            if not rules.simulates(effect):
                self.say("effect_skipped", f"{effect.type} is not simulated, so it is skipped.", effect=effect.type)
            return
        for target in (me,) if scripts.helpful else targets:
            if me.health and target.health:
                self.run(scripts.script, me, self.given_to(effect, scripts, card, target))

    def run_effects(self, card: Copy, aim: Combatant | None) -> None:
        with self.within(card.definition.name):
            for effect in card.definition.effects:
                self.run_effect(effect, self.player, self.targets_of(effect, card, aim), card)

    def do_resolve(self, me: Combatant, card: Copy | None) -> None:
        if not card:
            return
        before, aim = (self.present, self.aim, self.spent), self.aim
        if not (aim and aim.health) and self.setup.is_aimed(card.definition):
            aim = self.do_random_item(me, self.living())
        if card is not self.present:
            self.spent = 0
        self.present, self.aim = card, aim
        self._tell(card, "resolved", "resolve")
        self.run_effects(card, aim)
        self.present, self.aim, self.spent = before

    def do_draw(self, me: Combatant, n: int) -> None:
        for _ in range(self.modified(max(n, 0), (self.player, "cards_drawn", {}))):
            if self.hand_is_full or not self.player.health or not (self.draw_pile or self.discard_pile):
                return
            if not self.draw_pile:
                self._reshuffle()
            self.spend(1)
            card, self.chanced = self.draw_pile[0], True
            self.put(card, self.hand)
            if self.running:
                self._tell(card, "drawn", "draw")
            self.card_trigger(card, "drawn")

    def _reshuffle(self) -> None:
        self.spend(len(self.discard_pile))
        self.draw_pile += sorted(self.discard_pile, key=lambda card: card.id)
        self.discard_pile.clear()
        self.shuffles.shuffle(self.draw_pile)
        for card in self.draw_pile:
            card.pile = self.draw_pile
        self.say("reshuffled", "The discards are shuffled into the draw pile.")

    def do_add(self, me: Combatant, original: Copy | str | None, pile: list[Copy]) -> Copy | None:
        if isinstance(original, Copy):
            card = Copy(original.definition, original.cost, original.counter)
        elif original and (definition := self.setup.cards.get(original)):
            card = Copy(definition, definition.cost)
        else:
            if original:
                self.say("effect_skipped", f"There is no card with the id “{original}” to add.", card=original)
            return None
        self.put(card, pile)
        self._tell(card, f"added to the {self._pile_name(card)}", "add")
        return card

    def do_move(self, me: Combatant, card: Copy | None, pile: list[Copy]) -> None:
        if card:
            self.put(card, pile)
            self.say("card_moved", f"A card goes to the {self._pile_name(card)}.")

    def do_discard(self, me: Combatant, card: Copy | None) -> None:
        if card:
            self.put(card, self.discard_pile)
            self._tell(card, "discarded", "discard")
            self.card_trigger(card, "discarded")

    def do_exhaust(self, me: Combatant, card: Copy | None) -> None:
        if card:
            self.put(card, self.exhaust_pile)
            self._tell(card, "exhausted", "exhaust")
            self.card_trigger(card, "exhausted")

    def do_top(self, me: Combatant, pile: list[Copy]) -> Copy | None:
        self.chanced |= pile is self.draw_pile
        return pile[0] if pile else None

    def do_bury(self, me: Combatant, card: Copy | None) -> None:
        if card:
            others = len(self.draw_pile) - (card.pile is self.draw_pile)
            # Not `roll`: the order of the draw pile is hidden anyway, and whatever looks at it counts as chance.
            self.put(card, self.draw_pile, self.chance.below(others + 1))
            self.say("card_moved", f"{card.definition.name} is buried in the draw pile.", card=card.id)

    def do_shuffle(self, me: Combatant, pile: list[Copy]) -> None:
        self.spend(len(pile))
        self.chanced |= pile is not self.draw_pile
        self.chance.shuffle(pile)

    def do_upgrade(self, me: Combatant, card: Copy | None) -> None:
        """A cost that a script has assigned stays."""
        if card and card.definition.upgrade and (better := self.setup.cards.get(f"{card.id}+")):
            self._tell(card, "upgraded", "upgrade")
            if card.cost == card.definition.cost:
                card.cost = better.cost
            card.definition = better
