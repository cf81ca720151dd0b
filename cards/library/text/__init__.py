"""Rules text: writing it from effects, and checking written text against them."""

from .checking import check_text, correct_text, follow_effects
from .mismatch import Mismatch
from .targets import check_target
from .writing import rewrite_text, sentence_for

__all__ = ["Mismatch", "check_target", "check_text", "correct_text", "follow_effects", "rewrite_text", "sentence_for"]
