"""The fields of a campaign. The file reader, the form and the store all check by these."""

from cards.library.fields import Flag, Line, ListOf, Number
from combat.engine.battle.setup import HEALTH as USUAL_HEALTH
from combat.engine.declarations import DESCRIPTION, ID, NAME

MOST_FLOORS, LARGEST_POOL = 60, 100

HEALTH = Number("health", least=1, required=False, default=USUAL_HEALTH)
CAMPAIGN = (ID, NAME, DESCRIPTION, HEALTH)
FLOORS = ListOf("floors", noun="floor", most=MOST_FLOORS, may_be_empty=False)
POOL = ListOf("encounters", noun="encounter", most=LARGEST_POOL, may_be_empty=False)
RARITY = Line("rarity")

#: A floor's keys beside its pool. A file has only those that differ from their default.
FLOOR = (
    Number("enemy_health", 1, 10_000, required=False, default=100),
    Flag("card", required=False, default=False),
    Number("rest", 0, 100, required=False, default=0),
    Flag("upgrade", required=False, default=False),
)
