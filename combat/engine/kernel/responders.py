"""The kernel's bots in fights that a plain engine plays."""

from collections.abc import Callable, Mapping, Sequence

from cards.library import CardDefinition

from ..battle import choosing
from ..battle.bots import CardsWithSetup, Planner, search
from ..battle.game import Battle
from ..battle.scripted import ScriptedBattle
from ..battle.scripted.guessing import guess_battle
from ..battle.setup import BattleSetup
from ..controller import Fight, Look
from ..protocol import Answer, Bot, Game, Json, Listener, Request, Responder
from ..streams import Stream
from . import codes, entries, positions
from .driver import Kernel
from .native.library import library


class KernelBot:
    """It never waits for the compiler: until that is done, the same code runs uncompiled."""

    def __init__(self, name: str, stream: Stream) -> None:
        self.bot, self.stream = codes.BOTS.index(name), stream
        #: What the bot keeps from one answer to the next, since other fights may use the kernel in between.
        self.memory = (0, 0.0, 0.0)

    def __call__(self, request: Request, game: Game) -> Answer:
        assert isinstance(game, Battle | ScriptedBattle)
        if not library().load():
            library().warm()
        kernel = Kernel.holding(game.setup)
        positions.enter(kernel, game)
        if not kernel.world.options_top:  # The kernel takes the fight for endless, a few instructions early.
            return request.answers[-1]
        mind = kernel.world.mind
        mind.stream.state, (mind.turn, mind.ceiling, mind.round_cost) = self.stream.state, self.memory
        answer = positions.named(kernel, game, kernel.call(entries.decide, self.bot))
        self.stream.state, self.memory = mind.stream.state % 2**64, (mind.turn, mind.ceiling, mind.round_cost)
        return answer


class ViewingBot:
    """A kernel bot for a program that has only the player's view to give. It plays on a guess at the fight."""

    def __init__(self, bot: KernelBot, setup: BattleSetup) -> None:
        self.bot, self.setup = bot, setup
        self.round = self.played = 0
        #: The guess, after the last answer. A view does not say what a choice is for, so that is made here.
        self.guess: ScriptedBattle | None = None

    def __call__(self, request: Request, view: Json) -> Answer | None:
        """None if the view is of some other setup."""
        if view["round"] != self.round:
            self.round, self.played = view["round"], 0
        if request.kind != "choose":
            try:
                self.guess = guess_battle(self.setup, view, self.played)
            except LookupError:
                return None
        if not self.guess or self.guess.phase != request.kind:
            return request.answers[-1]
        answer = self.bot(self.guess.request(), self.guess)
        self.played += answer[0] == "play"
        if self.setup.may_choose:
            self.guess.apply(answer)
        return answer if answer in request.answers else request.answers[-1]


def kernel_bot(name: str) -> Bot:
    """The kernel's bot of that name. It plays on the fight itself if it can see it, and otherwise on a guess."""

    def make(cards: Mapping[str, CardDefinition], stream: Stream) -> Responder:
        bot, planner = KernelBot(name, stream), Planner(search)(cards, stream)
        viewer = ViewingBot(bot, cards.setup) if isinstance(cards, CardsWithSetup) else None

        def respond(request: Request, look: Callable[[], Json]) -> Answer:
            if isinstance(look, Look):
                return bot(request, look.game)
            answer = viewer(request, look()) if viewer else None
            return answer or planner(request, look)

        return respond

    return make


def replay(bot: str, setup: BattleSetup, seed: int, listeners: Sequence[Listener] = ()) -> Fight:
    """The very fight that `Kernel.play` counts for that seed, with the kernel's answers given to a plain engine."""
    game, kernel = choosing.start(setup, seed, listeners), Kernel.holding(setup)
    assert isinstance(game, Battle | ScriptedBattle)
    fight, options = Fight(game), kernel.call(entries.start, seed)
    while options and fight.pending:
        answer = kernel.call(entries.decide, codes.BOTS.index(bot))
        fight.answer(positions.named(kernel, game, answer))
        options = kernel.call(entries.answer, answer)
    return fight
