"""The patch notes of one ruleset's cards, worded from their JSON so that a key needs no case of its own."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from ..rulebook.layout import AS_WRITTEN
from ..shapes import Definition, Shape, to_json
from .markdown import code
from .phrases import ABSENT, JsonObject, differing, list_changes
from .sections import Comparison, key_changes, name_of

NOTHING = "No cards changed.\n"
#: The SHA-256 of each card's uploaded picture, by its id.
Uploads = Mapping[str, str | None]


def patch_notes(
    shape: Shape[Any], old: Sequence[Definition], new: Sequence[Definition], renamed: Mapping[str, str]
) -> str:
    """One ruleset's section, or nothing. `renamed` gives the old id of each card whose id changed."""
    return card_notes(shape, Comparison([*map(to_json, old)], [*map(to_json, new)], renamed))


def card_notes(
    shape: Shape[Any],
    cards: Comparison,
    uploads: tuple[Uploads, Uploads] = ({}, {}),
    formats: tuple[str, str] | None = None,
) -> str:
    """One ruleset's section, or nothing. `uploads` and `formats` are the old and the new, where both are known."""
    changed: list[str] = []
    technical: list[str] = []
    old_uploads, new_uploads = uploads
    for old, new in cards.pairs:
        old_path, new_path = old.get("texturePath"), new.get("texturePath")
        picture = _picture_change(old_uploads.get(old["id"]), new_uploads.get(new["id"]), moved=old_path != new_path)
        changed += _changes(old, new, picture)
        if old_path != new_path:
            technical.append(f"Texture path of {code(new['id'])}: {_path(old_path)} → {_path(new_path)}")
    old_format, new_format = formats or ("", "")
    if old_format != new_format:
        technical.append(f"Format switched from {old_format} to {new_format}")
    return cards.section(f"{shape.label.capitalize()} cards", _describe, changed, technical)


def _describe(card: JsonObject) -> str:
    return f"{name_of(card)}: {card['description']}" if card.get("description") else name_of(card)


def _path(path: str | None) -> str:
    return code(path) if path else "none"


def _picture_change(old_upload: str | None, new_upload: str | None, *, moved: bool) -> str | None:
    if new_upload:
        return "new picture" if new_upload != old_upload else None
    if moved:
        return "new picture"
    return "loses its uploaded picture" if old_upload else None


def _changes(old: JsonObject, new: JsonObject, picture: str | None) -> Iterator[str]:
    phrases = _phrases(old, new, but=("id", "upgrade", "texturePath", AS_WRITTEN))
    old_upgrade, new_upgrade = old.get("upgrade"), new.get("upgrade")
    if new_upgrade is not None and old_upgrade is None:
        description = new_upgrade.get("description")
        phrases.append(f"can now be upgraded ({description})" if description else "can now be upgraded")
    if old_upgrade is not None and new_upgrade is None:
        phrases.append("can no longer be upgraded")
    if picture:
        phrases.append(picture)
    if phrases:
        yield f"{name_of(new)}: {', '.join(phrases)}"
    if old_upgrade is not None and new_upgrade is not None and (own := _phrases(old_upgrade, new_upgrade)):
        yield f"{new_upgrade.get('name') or name_of(new)} (upgrade): {', '.join(own)}"


def _phrases(old: JsonObject, new: JsonObject, but: Sequence[str] = ()) -> list[str]:
    """A phrase for each key that differs, `but` for those. What changes play comes first, and prose last."""
    play: list[str] = []
    prose: list[str] = []
    for key, before, after in differing(old, new):
        if key == "effects" and ABSENT not in (before, after):
            play += list_changes(before, after, "effects now apply in the order")
        elif key in ("description", "lore"):
            prose += key_changes(key, before, after)
        elif key not in but:
            play += key_changes(key, before, after)
    return play + prose
