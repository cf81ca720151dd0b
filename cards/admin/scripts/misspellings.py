"""Finds quoted names that compile, but that no card can have, as in `card.type == 'ATACK'`."""

from collections.abc import Sequence

from cards.library.problems import show
from cards.library.rulebook import FieldDeclaration, Rulebook
from cards.library.rulebook.script_mentions import CARDS, mentions_in
from cards.library.rulebook.terms import CHOICES, Term
from cards.library.scripts import Scope
from cards.library.values import suggest
from cards.models import Card


def misspelling_in(script: str, scope: Scope, rulebook: Rulebook) -> str | None:
    """A sentence about the first such name. The script must compile."""
    fields = {field.key: field for field in rulebook.whole.fields}
    for term in dict.fromkeys(mention.term for mention in mentions_in(script, scope) if mention.quoted):
        noun, known = _known_names(term, rulebook, fields)
        name = term.name.removesuffix("+") if term.group == CARDS else term.name
        if name and known and name not in known:
            return f"There is no {noun} {show(term.name)}. {suggest(name[:60], tuple(known))}"
    return None


def _known_names(term: Term, rulebook: Rulebook, fields: dict[str, FieldDeclaration]) -> tuple[str, Sequence[str]]:
    """What such a name is called, and all of them. None are listed where any text may be meant."""
    if term.group == CARDS:
        return "card with the id", list(Card.objects.values_list("game_id", flat=True))
    if term.group == CHOICES:
        return term.field, fields[term.field].choices if term.field in fields else ()
    if term.group == "types":
        return "type", rulebook.types
    if term.group == "rarities":
        return "rarity", rulebook.rarities
    return "", ()
