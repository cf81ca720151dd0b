"""The patch notes between two releases. Any difference in their files is in them."""

from posixpath import normpath

from cards.library.notes.cards import NOTHING, Uploads, card_notes
from cards.library.notes.sections import Comparison
from cards.library.shapes import BATTLE, SHAPES, to_json

from .contents import ATTACHMENTS, Contents, Version, written_differently


def release_notes(old: Contents, new: Contents, ruleset: str | None = None) -> str:
    """Markdown for everything, or for what belongs to one ruleset."""
    sections = [_card_section(old, new, name) for name in SHAPES if ruleset in (None, name)]
    sections += (attachment.section(old, new, ruleset) for attachment in ATTACHMENTS.values())
    return "".join(sections).removesuffix("\n") or NOTHING


def notes_between(old: Version, new: Version) -> str:
    """Markdown for cards alone."""
    return release_notes(Contents(old), Contents(new))


def _card_section(old: Contents, new: Contents, ruleset: str) -> str:
    shape = SHAPES[ruleset]
    before, after = ([to_json(stored.card) for stored in side.cards.get(ruleset, ())] for side in (old, new))
    cards = Comparison(before, after, new.renamed_since(old, ruleset), ordered=old.ordered and new.ordered)
    formats = (old.format, new.format) if shape is BATTLE and old.format and new.format else None
    section = card_notes(shape, cards, _uploads(old, new, ruleset), formats)
    checksums = {side.checksums.get(ruleset) for side in (old, new)}
    if not section and None not in checksums and len(checksums) > 1:
        return written_differently(f"{shape.label.capitalize()} cards", shape.filename)
    return section


def _uploads(old: Contents, new: Contents, ruleset: str) -> tuple[Uploads, Uploads]:
    """Each side's uploaded pictures. Between releases they are the files that were shipped, which may be converted."""
    if not (old.from_site and new.from_site):
        return {}, {}
    shipped = old.assets is not None and new.assets is not None

    def of(side: Contents) -> Uploads:
        assets = side.assets if shipped and side.assets else {}
        uploads = {}
        for stored in side.cards.get(ruleset, ()):
            if stored.artwork:
                path = normpath(stored.card.texture_path or "")
                uploads[stored.card.id] = assets.get(path, stored.artwork)
        return uploads

    return of(old), of(new)
