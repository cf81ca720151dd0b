"""Freezing the enemies, decks and encounters that can be played with a release's cards."""

from collections.abc import Iterator
from dataclasses import replace

from cards.library.problems import count
from cards.models import Kind, Library, Reference, ReleaseAttachment, Stored, kind_of
from cards.store.releases import Version
from combat.content.transfer import KINDS, OPTIONAL, content_file

from .file import FILENAME, CombatFile


class _Released:
    """What is in the release so far. Each item is checked against this, as the store checks one against the library."""

    def __init__(self, cards: Version) -> None:
        self.rules = Library.current().rulebook
        self.items = {(ruleset, stored.pk): stored for ruleset, some in cards.items() for stored in some}
        self.left_out: list[str] = []

    def find(self, reference: Reference) -> Stored | None:
        return self.items.get((reference.kind, reference.pk))

    def admit(self, kind: Kind, stored: Stored) -> Stored | None:
        """The item as the release holds it, or None. Whatever is dropped is noted in `left_out`."""
        owner = f"the {kind.noun} “{stored.card.name}”"
        if lines := stored.card.data.get("cards"):
            drafts = dict.fromkeys(line["id"] for line in lines if not self.find(line["id"]))
            self.left_out += (f"the draft card “{draft}”, from {owner}" for draft in drafts)
            published = [line for line in lines if line["id"] not in drafts]
            stored = replace(stored, card=replace(stored.card, data={**stored.card.data, "cards": published}))
        rewards = stored.card.data.get("rewards", ())
        if offered := list(filter(self.find, rewards)):  # An empty list would mean every card.
            self.left_out += (f"the draft card “{card}”, from {owner}" for card in rewards if not self.find(card))
            stored = replace(stored, card=replace(stored.card, data={**stored.card.data, "rewards": offered}))
        if reason := next(self._faults(kind, stored), None):
            self.left_out.append(f"{owner}, since {reason}")
            return None
        self.items[kind.name, stored.pk] = stored
        return stored

    def _faults(self, kind: Kind, stored: Stored) -> Iterator[str]:
        yield from (f"its {gone.kind} {gone} is left out" for gone in stored.references if not self.find(gone))
        yield from (
            f"it could not be played ({problem})" for problem in kind.problems(stored, self) if problem.is_error
        )


def freeze(cards: Version) -> ReleaseAttachment | None:
    """The file that `combat export` writes, less the drafts in decks and whatever then cannot be played."""
    released = _Released(cards)
    kept: dict[str, list[Stored]] = {}
    omitted: dict[str, list[int]] = {}
    sizes = []
    for key, model in KINDS.items():
        kind = kind_of(model)
        admitted = {stored.pk: released.admit(kind, stored) for stored in kind.stored()}
        kept[key] = [stored for stored in admitted.values() if stored]
        omitted[key] = [pk for pk, stored in admitted.items() if not stored]
        if kept[key] or key not in OPTIONAL:
            sizes.append(count(len(kept[key]), kind.noun, kind.plural))
    if not any(kept.values()) and not released.left_out:
        return None
    file = CombatFile(
        entries={key: [stored.card.to_entry() for stored in items] for key, items in kept.items()},
        pks={key: [stored.pk for stored in items] for key, items in kept.items()},
        omitted=omitted,
    )
    content = content_file(file.entries)
    summary = f"{', '.join(sizes[:-1])} and {sizes[-1]}"
    return ReleaseAttachment.holding(FILENAME, content, summary, left_out=released.left_out, rows=file.rows)
