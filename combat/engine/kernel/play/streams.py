"""`engine.streams` for compiled code: the same numbers from the same seeds."""

from ...streams import _INCREMENT, _MULTIPLIER
from ..layout import Stream, World
from ..native.hints import inlined, not_inlined
from ..native.primitives import high_product, rotate_right, signed, wrapping_add, wrapping_multiply

#: Purposes, as bytes from the lowest up. The last three are followed by a number.
SHUFFLES, SCRIPTS, BOT, ENEMY, HEALTH = (
    int.from_bytes(text, "little") for text in (b"shuffles", b"scripts", b"bot 0 ", b"enemy ", b"health ")
)
NO_NUMBER = -1

# BLAKE2b's constants, from RFC 7693. A row of its schedule is 16 hexadecimal digits, the first one lowest.
_START = tuple(map(signed, (
    0x6A09E667F3BCC908, 0xBB67AE8584CAA73B, 0x3C6EF372FE94F82B, 0xA54FF53A5F1D36F1,
    0x510E527FADE682D1, 0x9B05688C2B3E6C1F, 0x1F83D9ABFB41BD6B, 0x5BE0CD19137E2179,
)))  # fmt: skip
_SCHEDULE = tuple(signed(int(row[::-1], 16)) for row in (
    "0123456789abcdef", "ea489fd61c02b753", "b8c052fdae367194", "7931dcbe265a40f8", "905724afe1bc683d",
    "2c6a0b834d75fe19", "c51fed4a0763928b", "db7ec13950f4862a", "6fe9b308c2d714a5", "a2847615fb9e3cd0",
))  # fmt: skip
_EIGHT_BYTE_DIGEST = 0x01010008


def advance(stream: Stream) -> int:
    stream.state = wrapping_add(wrapping_multiply(stream.state, _MULTIPLIER), _INCREMENT)
    return stream.state


def below(stream: Stream, limit: int) -> int:
    return high_product(advance(stream), limit)


def quick_hash(number: int, more: int) -> int:
    mixed = wrapping_multiply(number ^ more, _MULTIPLIER)
    return mixed ^ rotate_right(mixed, 29) ^ _INCREMENT


def seed(world: World, stream: Stream, purpose: int, number: int) -> None:
    """As `Stream.seeded(world.seed, purpose)`. A fight that a bot imagines has a seed below 0, and a quicker hash."""
    if world.seed < 0:
        stream.state = quick_hash(quick_hash(world.seed, purpose), number)
        return
    for word in range(16):
        world.message[word] = 0
    length = _write(world, _write(world, _write_number(world, 0, world.seed), 32), purpose)
    digest = _blake2b(world, length if number == NO_NUMBER else _write_number(world, length, number))
    stream.state = 0
    for byte in range(8):
        stream.state = wrapping_multiply(stream.state, 256) | digest >> 8 * byte & 255


def _write(world: World, length: int, text: int) -> int:
    """Adds the bytes to the message, and returns its new length."""
    while text:
        world.message[length >> 3] |= (text & 255) << 8 * (length & 7)
        length, text = length + 1, text >> 8
    return length


def _write_number(world: World, length: int, number: int) -> int:
    if number >= 10:
        length = _write_number(world, length, number // 10)
    return _write(world, length, 48 + number % 10)


@not_inlined
def _blake2b(world: World, length: int) -> int:
    words = world.hashing
    for index in range(16):
        words[index] = _START[index & 7]
    words[0] ^= _EIGHT_BYTE_DIGEST
    words[12] ^= length
    words[14] = ~words[14]
    for turn in range(12):
        row = _SCHEDULE[turn % 10]
        _mix_all(world, 0, row)
        _mix_all(world, 1, row >> 32)
    return _START[0] ^ _EIGHT_BYTE_DIGEST ^ words[0] ^ words[8]


@inlined
def _mix_all(world: World, slant: int, schedule: int) -> None:
    """The four columns, or the four diagonals. Spelt out, so that the words can stay in registers."""
    _mix(world, 0, slant, schedule)
    _mix(world, 1, slant, schedule >> 8)
    _mix(world, 2, slant, schedule >> 16)
    _mix(world, 3, slant, schedule >> 24)


@inlined
def _mix(world: World, a: int, slant: int, schedule: int) -> None:
    words = world.hashing
    b, c, d = 4 + (a + slant & 3), 8 + (a + 2 * slant & 3), 12 + (a + 3 * slant & 3)
    for half in range(2):
        words[a] = wrapping_add(wrapping_add(words[a], words[b]), world.message[schedule >> 4 * half & 15])
        words[d] = rotate_right(words[d] ^ words[a], 16 if half else 32)
        words[c] = wrapping_add(words[c], words[d])
        words[b] = rotate_right(words[b] ^ words[c], 63 if half else 24)
