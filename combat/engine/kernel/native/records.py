"""Annotated classes as C structures, which plain and compiled code read in the same way."""

import ctypes
from typing import Annotated, Any, TypeVar, cast, get_args, get_origin, get_type_hints

T = TypeVar("T")

#: An index or a count, stored in 32 bits. Code always works on it in 64.
Small = Annotated[int, ctypes.c_int32]
_PLAIN = {int: ctypes.c_int64, float: ctypes.c_double, bool: ctypes.c_bool, Small: ctypes.c_int32}


def record(declared: type[T]) -> type[T]:
    """The structure with those fields, a base's first. `Annotated[list[X], n]` is a row of n."""
    fields = [(name, _stored(hint)) for name, hint in get_type_hints(declared, include_extras=True).items()]
    body = {"_fields_": fields, "__doc__": declared.__doc__, "__module__": declared.__module__, "__slots__": ()}
    return cast("type[T]", type(declared.__name__, (ctypes.Structure,), body))


def filled(layout: type[T], **fields: Any) -> T:
    """A record with these fields set, and 0 in the others."""
    return layout(**fields)


def _stored(hint: Any) -> Any:
    if hint in _PLAIN:
        return _PLAIN[hint]
    if get_origin(hint) is Annotated:
        row, length = get_args(hint)
        return _stored(get_args(row)[0]) * length
    return hint


def size_of(layout: Any) -> int:
    return ctypes.sizeof(layout)


def offset_of(layout: Any, field: str) -> int:
    return int(getattr(layout, field).offset)


def address_of(structure: Any) -> int:
    return ctypes.addressof(structure)
