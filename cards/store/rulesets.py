"""Which rulesets a team works with."""

from cards.library.shapes import BATTLE
from cards.models import MODELS


def rulesets_in_use() -> list[str]:
    """The battle, and each other ruleset that has a card. Menus leave out the rest."""
    return [name for name, model in MODELS.items() if name == BATTLE.ruleset or model.objects.exists()]
