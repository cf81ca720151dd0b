"""The effect types and statuses that cards use, and that are still unsimulated or only guessed."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from cards.library import CardDefinition, EffectDefinition, Rulebook
from cards.library.rulebook.sections import EFFECTS, STATUSES, Section


@dataclass(frozen=True)
class Unsettled:
    section: Section
    name: str
    cards: int
    #: If so, it is a guess that nobody has confirmed.
    is_simulated: bool


def unsettled(cards: Iterable[CardDefinition], rulebook: Rulebook) -> list[Unsettled]:
    """The most used first."""
    effects, statuses = Counter[str](), Counter[str]()
    for card in cards if not rulebook.is_format else ():
        used = (*card.effects, *((card.upgrade and card.upgrade.effects) or ()))
        effects.update({effect.type for effect in used})
        statuses.update({status for effect in used if effect.params for status in rulebook.statuses_in(effect)})
    found = []
    for effect in rulebook.whole.effects:
        is_simulated = rulebook.simulates(EffectDefinition(effect.type, 1))
        if effects[effect.type] and (effect.guess or not is_simulated):
            found.append(Unsettled(EFFECTS, effect.type, effects[effect.type], is_simulated))
    for status in (status for status in rulebook.whole.statuses if status.guess and statuses[status.id]):
        found.append(Unsettled(STATUSES, status.id, statuses[status.id], status.has_behaviour))
    return sorted(found, key=lambda each: (-each.cards, each.is_simulated))
