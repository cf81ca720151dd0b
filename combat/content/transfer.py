"""Import and export of the whole content file."""

from dataclasses import dataclass, field

from cards import store
from cards.library import Problem
from cards.library.jsonfile import parse_json
from cards.library.problems import Refused, refuse_errors, show
from combat.engine.reading import Source
from combat.engine.records import readable_json
from combat.models import Content, Deck, Encounter, Enemy

from .game_enemies import is_game_file, read_game_file
from .reader import Entries, read_content

#: In the order that they must be written.
KINDS: dict[str, type[Content]] = {"enemies": Enemy, "decks": Deck, "encounters": Encounter}


@dataclass
class Imported:
    warnings: list[Problem]
    #: The ids of the file's enemies whose moves only stand in for the game's behaviour.
    approximate: list[str]
    #: For each kind, the ids that were "added", "changed" and "unchanged".
    outcomes: dict[str, dict[str, list[str]]] = field(default_factory=dict)


def import_content(data: bytes, *, hand_rule: str | None = None, dry_run: bool = False) -> Imported:
    """Adds and updates by id, all or nothing. `hand_rule` overrides that of the file's battle encounters."""
    document, problems = parse_json(data)
    if not isinstance(document, dict):
        raise Refused(f'the file must be an object with "enemies", "decks" or "encounters", got {show(document)}')
    with store.locked():  # So that no card goes between being looked up and being put in a deck.
        entries = (read_game_file if is_game_file(document) else read_content)(Source(document, problems))
        refuse_errors(problems)
        if not any(entries.values()):
            other = "scenarios: use `combat run`" if "scenarios" in document else "cards: use `cards import`"
            hint = f". It looks like a file of {other}" if document.keys() & {"cards", "scenarios"} else ""
            raise Refused(f"the file has no enemies, decks or encounters{hint}")
        for encounter in entries["encounters"]:
            if hand_rule and "hand_rule" in encounter:
                encounter["hand_rule"] = hand_rule
        approximate = [enemy["id"] for enemy in entries["enemies"] if enemy.get("approximate")]
        return Imported(problems, approximate, _write(entries, dry_run))


def _write(entries: Entries, dry_run: bool) -> dict[str, dict[str, list[str]]]:
    outcomes: dict[str, dict[str, list[str]]] = {}
    for kind, model in KINDS.items():
        saved = model._default_manager.in_bulk([entry["id"] for entry in entries[kind]], field_name="key")
        for entry in entries[kind]:
            old = saved.get(entry["id"])
            outcome = "added" if old is None else "unchanged" if old.to_json() == entry else "changed"
            outcomes.setdefault(kind, {}).setdefault(outcome, []).append(entry["id"])
            if outcome != "unchanged" and not dry_run:
                model.write(entry)
    return outcomes


def export_content() -> bytes:
    with store.locked():
        content = {kind: [row.to_json() for row in model._default_manager.all()] for kind, model in KINDS.items()}
    if not any(content.values()):
        raise Refused("there are no enemies, decks or encounters to export")
    return readable_json(content)


def is_content_file(data: bytes) -> bool:
    """Whether an export may take its place: true of an empty file too, and not of the game's `enemies.json`."""
    try:
        document = parse_json(data)[0]
    except Refused:
        return not data.strip()
    return isinstance(document, dict) and document.keys() <= KINDS.keys() and not is_game_file(document)
