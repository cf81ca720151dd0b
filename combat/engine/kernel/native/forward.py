"""Forward declarations, as in C: a module may call a function whose body is in a module that imports it."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

F = TypeVar("F", bound=Callable[..., Any])

#: By declaration: the function that it stands for. Compiled code calls that one directly.
BODIES: dict[Callable[..., Any], Callable[..., Any]] = {}


def declared(signature: F) -> F:
    """Calls of it go to the function that is marked with `body_of`."""

    @wraps(signature)
    def declaration(*arguments: Any) -> Any:
        return BODIES[declaration](*arguments)

    return cast("F", declaration)


def body_of(declaration: F) -> Callable[[F], F]:
    """Marks the function that calls of a `declared` one go to."""

    def register(body: F) -> F:
        BODIES[declaration] = body
        return body

    return register
