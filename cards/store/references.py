"""Cards that name other cards: following a new id, and warning of one that leads nowhere."""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping
from dataclasses import replace

from cards.library import CardDefinition, Problem
from cards.library.problems import Level, listing, show
from cards.library.rulebook.references import References, with_defaults_renamed
from cards.library.rulebook.refitting import Refit
from cards.library.rulebook.script_mentions import CARDS
from cards.library.rulebook.script_renames import ScriptRefit, cards_in_scripts
from cards.library.rulebook.terms import Term
from cards.library.shapes import BATTLE
from cards.models import Card, Edit, Library, Stored
from cards.models.rulebook import RULEBOOK

from .followers import with_followers
from .plan import Plan
from .reading import all_cards
from .rulebook import plan_rulebook

DANGLING = "reference"


def following_renames(plan: Plan, originals: Mapping[int, Stored | None] | None = None) -> Plan:
    """The plan in which references and scripts follow the cards that it gives new ids.

    A reference that the change itself sets is meant as it is written, so undoing a swap of two ids is right.
    `originals` has the battle cards that the same change has already written, as they were before it.
    """
    originals, edits = originals or {}, plan.edits_of(BATTLE.ruleset)
    renames = {}
    for edit in edits:
        old = originals.get(edit.latest.pk, edit.old)
        if old and edit.new and old.card.id != edit.new.card.id:
            renames[old.card.id] = edit.new.card.id
    if not renames:
        return plan
    references, current = References(plan.rules), Library.current().rulebook
    rules = with_defaults_renamed(plan.rules, current, "card", renames)
    new_ids = {Term(CARDS, old): new for old, new in renames.items()}
    rules = ScriptRefit(current, rules, new_ids).rulebook()
    plan = with_followers(plan, Refit(plan.rules, plan.rules, new_ids, fills=False))
    if not references and rules == plan.rules:
        return plan

    def follow(edit: Edit) -> Edit:
        before = originals.get(edit.latest.pk, edit.old)
        if not (before and edit.new):
            return edit
        return Edit(edit.old, replace(edit.new, card=references.following(edit.new.card, before.card, renames)))

    edited = {edit.latest.pk for edit in edits}
    others = (follow(Edit(stored, stored)) for stored in Card.objects.stored() if stored.pk not in edited)
    replaced = {BATTLE.ruleset: [*map(follow, edits), *(edit for edit in others if edit.old != edit.new)]}
    if rules != plan.rules:
        replaced[RULEBOOK] = plan_rulebook(rules).edits_of(RULEBOOK)
    kept = (replace(part, edits=[]) if part.ruleset in replaced else part for part in plan.parts)
    return Plan.together(*kept, *(Plan(kind, some) for kind, some in replaced.items()))


def dangling(card: CardDefinition, references: References, published: Container[str]) -> Iterator[Problem]:
    for mention in dict.fromkeys(references.on(card, defaults=True)):
        if mention.id not in published and mention.id != card.id:
            subject = f"the {mention.key} of {mention.effect} " if mention.effect else ""
            message = f"{subject}names {show(mention.id)}, and no published card has that id"
            yield Problem(message, mention.path, Level.WARNING, DANGLING)


def reference_warnings(cards: Iterable[Stored]) -> dict[int, list[Problem]]:
    """The warnings about ids that lead nowhere, by primary key, for those of these battle cards that have any."""
    if not (references := References(Library.current().rulebook)):
        return {}
    published = {stored.card.id for stored in all_cards(BATTLE.ruleset) if not stored.draft}
    warnings = {}
    for stored in cards:
        if found := list(dangling(stored.card, references, published)):
            warnings[stored.pk] = found
    return warnings


def removal_warnings(plan: Plan) -> list[str]:
    """A sentence for each card that the plan removes while others go on naming it."""
    edits = plan.edits_of(BATTLE.ruleset)
    arriving = [edit.new for edit in edits if edit.new]
    removed = {edit.latest.card.id: edit.latest.card for edit in edits if not edit.new}
    for stored in arriving:
        removed.pop(stored.card.id, None)
    if not removed:
        return []
    edited, namers = {edit.latest.pk for edit in edits}, defaultdict(list)
    if references := References(plan.rules):
        for stored in (*(each for each in Card.objects.stored() if each.pk not in edited), *arriving):
            for card_id in {mention.id for mention in references.on(stored.card, defaults=True)}:
                namers[card_id].append(f"{stored.card.name} ({stored.card.id})")
    for card_id, place in cards_in_scripts(plan.rules):
        namers[card_id].append(f"the {place}")
    for kind, stored in plan.untouched_followers():
        for card_id in set(kind.cards_named(stored, plan.rules)):
            namers[card_id].append(f"the {kind.noun} {stored.card.name}")
    return [
        f"{card.name} is named by {', '.join(listing(namers[card_id], 10))}. "
        f"Without it, the game will not find “{card_id}”."
        for card_id, card in removed.items()
        if card_id in namers
    ]
