"""Plans a change to the rulebook."""

from cards.library import Rulebook
from cards.library.shapes import BATTLE
from cards.models import Edit, Library, Snapshot, Stored
from cards.models.library import own_rules_of, rulebook_of
from cards.models.rulebook import RULEBOOK, RulebookDocument

from .plan import Plan


def plan_rulebook(rulebook: Rulebook) -> Plan:
    """The plan that makes this the library's rulebook. `Plan.together` joins it to edits of the cards."""
    library = Library.current()
    old = Stored(RulebookDocument.of(library.own_rules), pk=library.pk)
    new = Stored(RulebookDocument.of(own_rules_of(rulebook)), pk=library.pk)
    edits = [Edit(old, new)] if old != new else []
    format = rulebook.format if rulebook.format != library.card_format else None
    return Plan.together(Plan(BATTLE.ruleset, format=format), Plan(RULEBOOK, edits))


def has_had(rulebook: Rulebook) -> bool:
    """Whether the library's own rules have ever been these, with or without their private fields."""
    versions = Snapshot.objects.filter(kind=RULEBOOK).values_list("after", flat=True)
    own_rules = [{}, *(RulebookDocument.from_json(version).own_rules for version in versions if version)]
    earlier = (rulebook_of(rulebook.format, rules) for rules in own_rules)
    return any(rulebook in (version, version.public) for version in earlier)
