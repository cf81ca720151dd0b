"""A scripted battle as a Fight sees it.

A step that reaches `choose` stops there. Once the player has chosen, the step is played again from the state before it,
with the choices so far. So a waiting fight is plain data: that state, the step and the choices.
"""

from collections.abc import Sequence

from cards.library.problems import listing, show

from ...protocol import Answer, Json, Listener, Refusal
from ..refusals import explain_other, explain_target
from ..setup import BattleSetup
from ..state import target_of
from . import views
from .machine import MOST_INSTRUCTIONS, Endless, Waiting
from .offers import handles, offers
from .position import Position
from .rounds import Rounds


class ScriptedBattle(Position):
    def __init__(
        self, world: Rounds, step: Answer, listeners: Sequence[Listener] = (), choices: Sequence[int] = ()
    ) -> None:
        """The battle after that step."""
        super().__init__(world, listeners)
        self._take(step, choices)

    @classmethod
    def start(cls, setup: BattleSetup, seed: int, listeners: Sequence[Listener] = ()) -> "ScriptedBattle":
        return cls(Rounds(setup, seed), ("deal",), listeners)

    @classmethod
    def resume(cls, setup: BattleSetup, saved: Json) -> "ScriptedBattle":
        kept = saved["scripted"]
        return cls(Rounds.load(setup, kept["state"]), tuple(kept["step"]), (), kept["choices"])

    def save(self) -> Json:
        return self.inspect() | {"scripted": self.waiting or {"state": self.world.save(), "step": [], "choices": []}}

    def _take(self, step: Answer, choices: Sequence[int] = ()) -> None:
        world = self.world
        before = world.save() if self.setup.may_choose else None
        world.listeners, world.budget = self.listeners, MOST_INSTRUCTIONS
        world.choices, world.choices_made = list(choices), 0
        self.offers, self.options, self.waiting = {}, [], None
        try:
            world.take(step)
            world.budget = MOST_INSTRUCTIONS
            if world.picks:
                self.options = world.draw_pile[:]
            elif not world.result:
                self.offers = offers(world)
        except Waiting as waiting:
            self.options = waiting.options
            self.waiting = {"state": before, "step": list(step), "choices": list(choices)}
        except Endless as endless:
            names = list(dict.fromkeys(world.running))
            cause = f", in {', '.join(listing(names, 10))}" if names else ""
            world.say("endless", f"The fight would not end: {endless}{cause}.", names=names)
            world.finish("timeout")
        self.places = {}
        for place, handle in enumerate(handles(self.options, self.setup.cards)):
            self.places.setdefault(handle, place)
        self.result, self.round = world.result, world.round

    def interpret(self, answer: Answer) -> Answer:
        if answer[0] == "play" and answer[2:] == (None,) and answer[:2] in self.request().answers:
            return answer[:2]
        if self.phase != "play":
            if answer[0] == self.phase and len(answer) == 2:
                raise Refusal("not_available", f"{show(answer[1])} is not among the cards to {self.phase} from.")
            raise Refusal("wrong_phase", f'First {self.phase} a card, with ["{self.phase}", id].')
        if answer[0] != "play" or len(answer) not in (2, 3):
            raise explain_other(answer, self.setup.hand_rule, self.player.energy)
        if not (offer := self.offers.get(answer[1])):
            card = self.setup.cards.get(answer[1])
            raise Refusal("not_in_hand", f"{card.name if card else show(answer[1])} is not in your hand.")
        if offer.refusal:
            raise Refusal(offer.refusal.code, str(offer.refusal))
        card, target = self.world.hand[offer.place].definition, target_of(answer)
        aimed = self.setup.is_aimed(card)
        if aimed and isinstance(target, int) and target in map(self.world.place_of, self.world.living()):
            raise Refusal("not_allowed", f"{card.name}'s requirement is not met by {self.enemies[target].name}.")
        raise explain_target(card.name, aimed, target, [enemy.name for enemy in self.enemies])

    def apply(self, answer: Answer) -> None:
        if waiting := self.waiting:
            self.world = Rounds.load(self.setup, waiting["state"])
            self._take(tuple(waiting["step"]), [*waiting["choices"], self.places[answer[1]]])
        elif answer[0] == "play":
            self._take(("play", self.offers[answer[1]].place, target_of(answer)))
        elif answer[0] == "pick":
            self._take(("pick", self.places[answer[1]]))
        else:
            self._take(answer)

    def view(self, seat: int) -> Json:
        return views.view(self)

    def table(self, seat: int) -> Json:
        return views.table(self)

    def inspect(self) -> Json:
        state = views.view(self)
        state["player"]["draw_pile"] = [card.id for card in self.world.draw_pile]
        return state
