"""The warning that a card leaves the game by becoming a draft, whichever way that happens."""

from collections.abc import Iterable

from cards.library.shapes import shape_of
from cards.models import Edit, Release, ReleaseFile


def withdrawal_warnings(edits: Iterable[Edit]) -> list[str]:
    """A sentence for each of these edits that turns a finished card into a draft."""
    withdrawn = [edit.old for edit in edits if edit.old and edit.new and edit.new.draft and not edit.old.draft]
    if not withdrawn:
        return []
    release = Release.objects.defer("notes", "assets").first()
    files = ReleaseFile.objects.filter(release=release).values_list("ruleset", "rows") if release else []
    released = {(ruleset, pk) for ruleset, rows in files for pk, _upload in rows}
    warnings = []
    for stored in withdrawn:
        warning = (
            f"As a draft, {stored.card.name} is taken out of the game: "
            "it is missing from the API at once, and from the next export and release."
        )
        if (shape_of(stored.card).ruleset, stored.pk) in released:
            warning += f" Release {release} has it, so players' saves may too."
        warnings.append(warning)
    return warnings
