"""The effect types and statuses that cards use, and that are still unsimulated or only guessed."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from cards.library import CardDefinition, EffectDefinition, Rulebook
from cards.library.rulebook.sections import EFFECTS, STATUSES, Section
from cards.library.text.writing import blank_sentence


@dataclass(frozen=True)
class Unsettled:
    section: Section
    name: str
    cards: int
    #: If so, it is a guess that nobody has confirmed.
    is_simulated: bool
    #: What it is guessed to do, in a sentence.
    guess: str = ""


def unsettled(cards: Iterable[CardDefinition], rulebook: Rulebook) -> list[Unsettled]:
    """The effect types and statuses of these cards that are unsimulated or only guessed, the most used first."""
    if rulebook.is_format:
        return []
    effects, statuses = Counter[str](), Counter[str]()
    for card in cards:
        used = card.effects
        if card.upgrade and card.upgrade.effects:
            used += card.upgrade.effects
        effects.update({effect.type for effect in used})
        statuses.update({status for effect in used if effect.params for status in rulebook.statuses_in(effect)})
    found = []
    for effect in rulebook.whole.effects:
        is_simulated = rulebook.simulates(EffectDefinition(effect.type, 1))
        if effects[effect.type] and (effect.guess or not is_simulated):
            guess = blank_sentence(rulebook.effects[effect.type]) if is_simulated else ""
            found.append(Unsettled(EFFECTS, effect.type, effects[effect.type], is_simulated, guess))
    for status in rulebook.whole.statuses:
        if status.guess and statuses[status.id]:
            guess = (status.text or "").replace("{stacks}", "N") if status.has_behaviour else ""
            found.append(Unsettled(STATUSES, status.id, statuses[status.id], status.has_behaviour, guess))
    return sorted(found, key=lambda each: (-each.cards, each.is_simulated))
