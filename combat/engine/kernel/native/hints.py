"""Advice for the optimiser, where profiles have shown it to choose badly. Uncompiled, it changes nothing."""

from collections.abc import Callable
from typing import Any, TypeVar

F = TypeVar("F", bound=Callable[..., Any])

#: By function: an attribute of LLVM's.
HINTS: dict[Callable[..., Any], str] = {}


def inlined(function: F) -> F:
    """Its code is repeated at each call."""
    HINTS[function] = "alwaysinline"
    return function


def not_inlined(function: F) -> F:
    """It stays a function of its own, so that its callers' common paths stay short."""
    HINTS[function] = "noinline"
    return function
