"""Which rulebook an effect of an enemy's move goes by."""

from cards.library import Format
from cards.library.rulebook import Rulebook, rulebook_for


def rules_for_move(rulebook: Rulebook | None, effect_type: object) -> Rulebook:
    """The rulebook itself, or the built-in one for a built-in effect that the rulebook neither declares nor drops.

    Enemies may do more than cards: those of the base game gain armour, which none of its cards can.
    """
    built_in = rulebook_for(None)
    if rulebook is None or str(effect_type) not in built_in.effects:
        return rulebook or built_in
    own = rulebook.declared
    if effect_type in (*own.without, *(effect.type for effect in own.effects)):
        return rulebook
    if own.extends == Format.BASE:  # Its HEAL has no duration, where an enemy's may.
        return built_in
    lacks_its_status = effect_type in built_in.statuses and effect_type not in rulebook.statuses
    return rulebook if str(effect_type) in rulebook.effects or lacks_its_status else built_in
