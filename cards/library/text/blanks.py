"""Writes the descriptions that a card lacks, from its effects."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from ..definitions import CardDefinition, UpgradeDefinition
from ..layouts.checks import NO_PLACE
from ..problems import Location
from ..rulebook import Rulebook
from ..validation import validate_card
from ..values import is_blank
from .writing import rules_for

#: Stands in for a missing text, so that a card can be checked for its other faults.
_PLACEHOLDER = "…"
_OWN, _UPGRADE = ("description",), ("upgrade", "description")


def with_blanks_written(card: Any, rulebook: Rulebook) -> Any:
    """The card, with its own description and its upgrade's written where they are blank and the game has them.

    An upgrade that has its card's effects goes on having its text. An invalid card gets a placeholder, since it is
    going to be refused for something else.
    """
    if not isinstance(card, CardDefinition):
        return card
    blanks = _blanks(card)
    if not blanks:
        return card
    stand_in = _with_texts(card, dict.fromkeys(blanks, _PLACEHOLDER))
    errors = [problem for problem in validate_card(stand_in, rulebook, draft=True) if problem.is_error]
    lacking = {problem.path for problem in errors if problem.code == NO_PLACE and problem.path in blanks}
    if any(problem.path not in lacking for problem in errors):
        return _with_texts(card, dict.fromkeys(blanks - lacking, _PLACEHOLDER))
    sides: dict[Location, CardDefinition] = {_OWN: card, _UPGRADE: card.upgraded()}
    return _with_texts(card, {at: rules_for(sides[at].effects, sides[at].target, rulebook) for at in blanks - lacking})


def _blanks(card: CardDefinition) -> set[Location]:
    blanks: set[Location] = {_OWN} if is_blank(card.description) else set()
    upgrade = card.upgrade
    if isinstance(upgrade, UpgradeDefinition) and upgrade.effects is not None and is_blank(upgrade.description):
        blanks.add(_UPGRADE)
    return blanks


def _with_texts(card: CardDefinition, texts: Mapping[Location, str]) -> CardDefinition:
    if _OWN in texts:
        card = replace(card, description=texts[_OWN])
    if card.upgrade and texts.get(_UPGRADE):
        card = replace(card, upgrade=replace(card.upgrade, description=texts[_UPGRADE]))
    return card
