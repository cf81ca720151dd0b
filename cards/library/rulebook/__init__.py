"""What a game knows, as data: its fields, types, rarities, effect types and statuses."""

from .declarations import Declarations, EffectDeclaration, FieldDeclaration, StatusDeclaration, ValueRange
from .files import dump_rulebook, load_rulebook, parse_rulebook, read_rulebook
from .kinds import CardReference, Duration, EffectKind
from .rulebook import Rulebook, Rules, rulebook_for

__all__ = [
    "CardReference",
    "Declarations",
    "Duration",
    "EffectDeclaration",
    "EffectKind",
    "FieldDeclaration",
    "Rulebook",
    "Rules",
    "StatusDeclaration",
    "ValueRange",
    "dump_rulebook",
    "load_rulebook",
    "parse_rulebook",
    "read_rulebook",
    "rulebook_for",
]
