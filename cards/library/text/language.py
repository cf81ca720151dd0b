"""Tells English rules text from text whose words the check cannot read."""

import re

from .claims import without_effect_words
from .vocabulary import BUILT_IN, Vocabulary

_WORD = re.compile(r"[^\W\d_]+")
_ENGLISH = re.compile(
    "the|and|then|for|to|of|is|it|by|with|your|you|yourself|this|that|all|each|every|next|enemy|enemies|turns?|rounds?"
    "|times|twice|damage|deals?|gains?|apply|heals?|restore|recover|remove|reduce|inflict|give|grant|make"
)
#: Frequent words of rules text in other languages that can be written without accents.
_FOREIGN = re.compile(
    "der|das|und|eine?[mn]?|allen?|gegner|schaden|erhalte|runden?"  # German
    "|les?|une?|et|aux?|tous|vos|pendant|ennemis?|inflige[zr]?|applique[zr]?|gagne[zr]?"  # French
    "|de|el|los|una?|todos|durante|turnos?|enemigos?|inimigos?|aplica|aplique|dano"  # Spanish and Portuguese
    "|di|il|danni|turni|tutti|nemic[io]|applica|infliggi"  # Italian
    "|een|het|voor|schade|zadaj|na|przez"  # Dutch and Polish
)


def reads_as_english(text: str, vocabulary: Vocabulary = BUILT_IN) -> bool:
    """Whether the words can be trusted. The names of effects do not decide it, as "Poison" is French too."""
    words = _WORD.findall(text.lower())
    english = sum(1 for word in words if _ENGLISH.fullmatch(word))
    foreign = sum(1 for word in words if not word.isascii() or _FOREIGN.fullmatch(word))
    if english or foreign:
        return english >= foreign
    has_numbers = any(character.isdigit() for character in text)
    return not (has_numbers and _WORD.search(without_effect_words(text, vocabulary)))
