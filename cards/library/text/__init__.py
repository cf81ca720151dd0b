"""Rules text: writing it from effects, and checking written text against them."""

from .checking import Mismatch, check_text, correct_text, follow_effects
from .writing import rewrite_text, sentence_for

__all__ = ["Mismatch", "check_text", "correct_text", "follow_effects", "rewrite_text", "sentence_for"]
