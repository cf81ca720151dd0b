"""Writes rules sentences from effects."""

import re

from ..definitions import EffectDefinition, Effects, Target
from ..effects import EffectKind
from ..rulebook import Rules, rulebook_for
from ..rulebook.sentences import fill
from .claims import sentences
from .slots import WHOSE, kind_of, slot_values, template_of
from .templates import templates
from .vocabulary import vocabulary_for

_ENDS_FOR = re.compile(r"\bfor ([0-9]+)[.!]?\s*\Z")


def sentence_for(effect: EffectDefinition, target: str, rulebook: Rules = None) -> str:
    """The effect's sentence on a card with that target."""
    return fill(template_of(effect, rulebook), slot_values(effect, target, rulebook)).strip()


def blank_sentence(kind: EffectKind) -> str:
    """An effect type's sentence as it reads before anything is chosen: "Draw N cards."."""
    blanks = {"value": "N", "duration": "N", "turns": "N turns", "to": "", "whose": WHOSE[Target.SINGLE_ENEMY]}
    return fill(kind.sentence, blanks | {field.key: f"[{field.key}]" for field in kind.params})


def rules_for(effects: Effects, target: str, rulebook: Rules = None) -> str:
    """The sentences of all the effects."""
    return " ".join(sentence_for(effect, target, rulebook) for effect in effects).strip()


def rewrite_text(text: str, effects: Effects, target: str, rulebook: Rules = None) -> str:
    """The text with new rules sentences where its first old one stood, or at its end. Flavour stays as it is."""
    rules = rules_for(effects, target, rulebook)
    found = sentences(text, vocabulary_for(rulebook))
    # "Stab for 4." has no word that we know, but nothing else states that amount.
    stated = {claim.number for sentence in found for claim in sentence.claims if claim.types}
    unstated = {str(e.value) for e in effects if e.value not in stated and kind_of(e, rulebook).scales}
    declared = [match.span() for each in templates(rulebook_for(rulebook)) for match in each.clauses_in(text)]
    old = [
        sentence.text
        for sentence in found
        if sentence.is_rules or sentence.overlaps(declared) or unstated.intersection(_ENDS_FOR.findall(sentence.text))
    ]
    if not old and rules in text:
        return text.strip()
    if not old:
        return f"{text.rstrip()} {rules}".strip()
    before, _, after = text.partition(old[0].strip())
    lead_in, colon, _ = old[0].strip().partition(": ")
    if colon and not any(sentence.claims or sentence.mentions for sentence in sentences(lead_in)):
        before += lead_in + colon
    for sentence in old[1:]:
        after = re.sub(rf"\n{re.escape(sentence)}$|{re.escape(sentence)}", "", after, count=1, flags=re.MULTILINE)
    return f"{before}{rules}{after}".strip()
