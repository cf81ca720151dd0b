"""The table of effect types. Validation, forms, the JSON Schema and rules text all derive from it."""

from dataclasses import dataclass
from enum import Enum

from .definitions import Format, Target


class Duration(Enum):
    NEVER = "never"
    ALWAYS = "always"
    OPTIONAL = "optional"  # In the extended format only.


@dataclass(frozen=True, slots=True)
class EffectKind:
    helpful: bool
    #: Its rules text. `{to}` and `{whose}` name the target, `{turns}` the duration.
    sentence: str
    #: What its amount is called in written text, as a regular expression: the "damage" of "6 damage".
    nouns: str
    #: Other words that mention it, which its amount may follow: the "hit" of "Hit for 6".
    verbs: str = ""
    duration: Duration = Duration.NEVER
    extended: bool = False
    #: False where the game ignores the value.
    scales: bool = True
    #: The rules text of an effect with an optional duration, when it has one.
    timed_sentence: str = ""

    def duration_in(self, format: Format | None) -> Duration:
        return Duration.NEVER if self.duration is Duration.OPTIONAL and format == Format.BASE else self.duration

    def suits(self, target: str) -> bool:
        return self.helpful == (target == Target.SELF)


EFFECTS: dict[str, EffectKind] = {
    "DAMAGE": EffectKind(
        helpful=False,
        sentence="Deal {value} damage{to}.",
        nouns="damage|dmg",
        verbs="deals?|hits?|strikes?|attacks?|loses?",
    ),
    "BLOCK": EffectKind(
        helpful=True,
        sentence="Gain {value} Block.",
        nouns="block|shield|guard|defen[cs]e",
        verbs="blocks?|prevents?|absorbs?|defends?",
    ),
    "HEAL": EffectKind(
        helpful=True,
        sentence="Heal {value} health.",
        timed_sentence="Heal {value} health at the start of your next {turns}.",
        nouns="health|hp|hit points?|life|healing",
        verbs="heals?|mends?|regenerates?",
        duration=Duration.OPTIONAL,
    ),
    "POISON": EffectKind(
        helpful=False,
        sentence="Apply {value} Poison{to} for {turns}.",
        nouns="poison|venom",
        verbs="poisons|poisoned|poisoning",
        duration=Duration.ALWAYS,
    ),
    "VULNERABLE": EffectKind(
        helpful=False,
        sentence="Apply Vulnerable{to} for {turns}.",
        nouns="vulnerable|vulnerability",
        verbs="exposes?|exposed",
        duration=Duration.ALWAYS,
        scales=False,
    ),
    "FEEBLE": EffectKind(
        helpful=False,
        sentence="Apply Feeble{to} for {turns}.",
        nouns="feeble|weak|weakness",
        verbs="enfeebles?|enfeebled|weakens?|weakened",
        duration=Duration.ALWAYS,
        scales=False,
    ),
    "STRENGTH": EffectKind(
        helpful=True,
        sentence="Gain {value} Strength for the rest of the fight.",
        nouns="strength|str|(?:more|extra) damage",
        verbs="stronger",
    ),
    "PIERCE": EffectKind(
        helpful=False,
        sentence="Deal {value} piercing damage{to}.",
        nouns="piercing|pierce|damage|dmg",
        verbs="pierces|deals?|hits?|loses?",
        extended=True,
    ),
    "SUNDER": EffectKind(
        helpful=False,
        sentence="Reduce {whose} armour by {value}.",
        nouns="armou?r|sunder",
        verbs="sunders|shreds?",
        extended=True,
    ),
    "FORTIFY": EffectKind(
        helpful=True,
        sentence="Gain {value} Armour.",
        nouns="armou?r|fortify",
        extended=True,
    ),
    "ENERGY_GAIN": EffectKind(
        helpful=True,
        sentence="Gain {value} Energy.",
        nouns="energy gain|energy|mana",
        extended=True,
    ),
    "CLEANSE": EffectKind(
        helpful=True,
        sentence="Remove all your debuffs.",
        nouns="cleanse",
        verbs="cleanses|debuffs?|negative|ailments?|cures?|purif(?:y|ies)|removes?|clears?",
        extended=True,
        scales=False,
    ),
}


def effect_types(format: Format | None = None) -> tuple[str, ...]:
    """The types that a format allows; without one, all of them."""
    return tuple(name for name, kind in EFFECTS.items() if not (kind.extended and format == Format.BASE))
