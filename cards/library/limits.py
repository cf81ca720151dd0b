"""How much of anything we accept."""

FILE_BYTES = 64 * 1024 * 1024
CARDS = 100_000
EFFECTS = 32
NESTING = 32
VALUES = 5_000_000  # In a JSON file. An export of FILE_BYTES has fewer.
ROWS = 1_048_576  # In a spreadsheet, blank ones included. It is Excel's own limit.
ERRORS = 10_000  # Checking stops after so many.
NAME = 200
PATH = 500
TEXT = 10_000
NUMBER = 2**31 - 1  # The game reads numbers into a Java int, which wraps above this.

# In a rulebook.
FIELDS = 100
EFFECT_TYPES = 500
PARAMETERS = 16  # Of one effect type.
CHOICES = 500  # Also the most types, rarities and statuses.
WORDS = 50  # That the text check knows one effect type by.
KEY = 100  # Characters in a field's key, or in the name of a type, a rarity, a choice or an effect type.
ITEMS = 200  # In a card's list.
HAND = 1_000  # The highest hand limit.
