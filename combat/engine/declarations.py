"""The fields of enemies, decks and encounters. The file reader, the models and the store all check by these."""

from cards.library.fields import Choice, Flag, Id, Line, ListOf, Number, Text
from cards.library.shapes import SHAPES

from .battle import setup
from .reading import PILE


class _OptionalLine(Line):
    def fault(self, value: object) -> str | None:
        return None if value == "" else super().fault(value)


ID = Id("id")
NAME = Line("name")
DESCRIPTION = Text("description", required=False, default="")
RULESET = Choice("ruleset", tuple(SHAPES), required=False, default="battle")

ENEMY_HEALTH = Number("health", least=1)
ARMOUR = Number("armour", required=False, default=0)
ORDER = Choice("order", setup.ALL_MOVE_ORDERS, required=False, default=setup.CYCLE)
APPROXIMATE = Flag("approximate", required=False, default=False)
MOVES = ListOf("moves", noun="move", most=setup.MOST_MOVES)
WEIGHT = Number("weight", least=1, required=False, default=1)
TIER = _OptionalLine("tier", required=False, default="")
GUESSES = Text("guesses", required=False, default="")
#: What the library says about an enemy, and a fight does without.
ENEMY_NOTES = (GUESSES, TIER, DESCRIPTION)
ENEMY = (ID, NAME, ENEMY_HEALTH, ARMOUR, ORDER, APPROXIMATE, *ENEMY_NOTES)

COPIES = Number("count", 1, PILE, required=False, default=1)
UPGRADED = Flag("upgraded", required=False, default=False)
DECK = (ID, NAME, RULESET)
DECK_ENTRY = (COPIES, UPGRADED)

HAND_RULES = (
    Number("hand_size", 1, setup.LARGEST_HAND, required=False, default=setup.HAND_SIZE),
    Choice("hand_rule", setup.HAND_RULES, required=False, default=setup.DRAW),
)
#: Only a battle's encounter has these.
BATTLE_RULES = (
    Number("health", least=1, required=False, default=setup.HEALTH),
    Number("energy", required=False, default=setup.ENERGY),
    *HAND_RULES,
)
ENCOUNTER = (ID, NAME, RULESET, DESCRIPTION, *BATTLE_RULES)
