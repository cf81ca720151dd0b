"""The few operations that differ between Python's numbers and a processor's. `lowering` has their other halves."""

import ctypes

from ..layout import World
from .records import address_of

_MASK, _SIGN = 2**64 - 1, 2**63


def signed(number: int) -> int:
    """The lowest 64 bits, as a processor would read them."""
    return ((number + _SIGN) & _MASK) - _SIGN


def wrapping_add(a: int, b: int) -> int:
    return signed(a + b)


def wrapping_multiply(a: int, b: int) -> int:
    return signed(a * b)


def high_product(a: int, b: int) -> int:
    """The upper 64 bits of the product, with both numbers taken as unsigned."""
    return (a & _MASK) * (b & _MASK) >> 64


def rotate_right(bits: int, by: int) -> int:
    return signed((bits & _MASK) >> by | bits << 64 - by)


def copy_bytes(world: World, to: int, start: int, size: int) -> None:
    """Within the world, by offsets."""
    ctypes.memmove(address_of(world) + to, address_of(world) + start, size)
