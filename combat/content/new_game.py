"""The starter battle content, made again for another game's cards as they take the place of the examples."""

from collections.abc import Sequence
from dataclasses import replace

from cards.library import CardDefinition, Rulebook
from cards.library.shapes import BATTLE
from cards.models import kind_of
from cards.store import Plan

from .examples import plan_removal
from .starter_decks import fitted_file, shipped_file, starter_campaigns
from .transfer import KINDS, plan_content


def plan_fresh_start(cards: Sequence[CardDefinition], rulebook: Rulebook) -> Plan:
    """The plan that removes the examples which nobody edited or uses, and fits the starter content to these cards.

    A site that has no example left gets no new ones.
    """
    removal, shipped = plan_removal(BATTLE.ruleset), shipped_file(BATTLE.ruleset)
    going = {(part.ruleset, edit.latest.card.id) for part in removal.parts for edit in part.edits}
    if not (shipped and going):
        return removal
    file = fitted_file(shipped, cards, rulebook)
    entries = {}
    file["campaigns"] = [entry for entry in starter_campaigns(rulebook) if ("campaign", entry["id"]) in going]
    for key, model in KINDS.items():
        kind = kind_of(model)
        staying = {stored.card.id for stored in kind.stored() if (kind.name, stored.card.id) not in going}
        entries[key] = [entry for entry in file[key] if entry["id"] not in staying]
    content = plan_content(entries)
    renewed = {(part.ruleset, edit.latest.pk) for part in content.parts for edit in part.edits}
    others = (
        replace(part, edits=[edit for edit in part.edits if (part.ruleset, edit.latest.pk) not in renewed])
        for part in removal.parts
    )
    return Plan.together(*others, content)
