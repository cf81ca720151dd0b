"""How an action runs a script. The body of `run` is in `machine`, which imports the actions."""

from .. import codes
from ..layout import World
from ..native.forward import declared
from ..native.hints import inlined


@declared
def run(world: World, script: int, me: int, other: int, card: int, first: int, second: int) -> int:
    """Returns an expression's value. For an effect, `first` says where its parameters are."""
    raise NotImplementedError


@inlined
def evaluate(world: World, script: int, me: int, other: int, card: int, first: int, second: int) -> int:
    """As `run`, and quicker for the many expressions that are only a number."""
    if world.code[script + 1].op == codes.RETURN and world.code[script].op == codes.PUSH:
        world.budget -= 1
        return world.code[script].argument
    return run(world, script, me, other, card, first, second)
