"""The other JSON files in a card file's folder, which may name its cards."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from cards.library.jsonfile import parse_json
from cards.library.problems import CardLoadError, Level, Problem, show

#: A larger neighbour is not searched, so that a stray dump cannot hold up an export.
LARGEST = 16 * 1024 * 1024
NAMED_ELSEWHERE = "named elsewhere"


def dangling_ids(path: Path, gone: Mapping[str, str | None]) -> Iterator[Problem]:
    """A warning for each neighbour of `path` that holds an id of `gone`, which has the new id of a renamed card."""
    if not gone:
        return
    for neighbour in _neighbours(path):
        try:
            held = set(_strings(_read(neighbour)))
        except CardLoadError as error:
            message = f"was not searched for the ids that the export takes away: {error.problems[0].message}"
            yield Problem(message, level=Level.WARNING, owner=neighbour.name)
            continue
        for old_id, new_id in gone.items():
            if old_id in held:
                fate = f"renames to {show(new_id)}" if new_id else "removes"
                message = f"names the card {show(old_id)}, which the export {fate}. The game may fail without it"
                yield Problem(message, level=Level.WARNING, code=NAMED_ELSEWHERE, owner=neighbour.name)


def _neighbours(path: Path) -> list[Path]:
    try:
        entries = sorted(path.parent.iterdir())
    except OSError:
        return []
    return [entry for entry in entries if entry.suffix.lower() == ".json" and _is_another_file(entry, path)]


def _is_another_file(entry: Path, path: Path) -> bool:
    """Whether `entry` is a regular file other than `path`, and no folder, pipe or broken link."""
    try:
        return entry.is_file() and not entry.samefile(path)
    except OSError:
        return False


def _read(path: Path) -> object:
    try:
        with path.open("rb") as stream:
            data = stream.read(LARGEST + 1)
    except OSError as error:
        raise CardLoadError(f"it cannot be read ({error.strerror})") from error
    if len(data) > LARGEST:
        raise CardLoadError(f"it is larger than {LARGEST >> 20} MB")
    return parse_json(data)[0] if data.strip() else None


def _strings(value: object) -> Iterator[str]:
    """Every key and every string in a JSON value."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict):
        yield from value
        for member in value.values():
            yield from _strings(member)
    elif isinstance(value, list):
        for item in value:
            yield from _strings(item)
