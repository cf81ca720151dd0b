"""Writes the descriptions that a card lacks, from its effects."""

from dataclasses import replace
from typing import Any

from ..definitions import CardDefinition, UpgradeDefinition
from ..rulebook import Rulebook
from ..validation import validate_card
from .writing import rules_for

#: Stands in for a missing text, so that a card can be checked for its other faults.
_PLACEHOLDER = "…"


def with_blanks_written(card: Any, rulebook: Rulebook) -> Any:
    """The card, with its own description and its upgrade's written where they are blank.

    An upgrade that has its card's effects goes on having its text. An invalid card gets a placeholder, since it is
    going to be refused for something else.
    """
    if not isinstance(card, CardDefinition):
        return card
    upgrade = card.upgrade if isinstance(card.upgrade, UpgradeDefinition) else None
    own = _is_blank(card.description)
    upgraded = bool(upgrade and upgrade.effects is not None and _is_blank(upgrade.description))
    if not (own or upgraded):
        return card

    def described(text: str, upgrade_text: str) -> CardDefinition:
        result = replace(card, description=text or card.description or "") if own else card
        if upgrade and upgraded and upgrade_text:
            return replace(result, upgrade=replace(upgrade, description=upgrade_text))
        return result

    stand_in = described(_PLACEHOLDER, _PLACEHOLDER)
    if any(problem.is_error for problem in validate_card(stand_in, rulebook, draft=True)):
        return stand_in
    return described(*(rules_for(side.effects, side.target, rulebook) for side in (card, stand_in.upgraded())))


def _is_blank(text: object) -> bool:
    return text is None or (isinstance(text, str) and not text.strip())
