"""How much of anything we accept."""

FILE_BYTES = 64 * 1024 * 1024
CARDS = 100_000
EFFECTS = 32
NESTING = 32
NAME = 200
PATH = 500
TEXT = 10_000
NUMBER = 2**31 - 1  # The game reads numbers into a Java int, which wraps above this.
