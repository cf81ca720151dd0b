"""Import and export of the whole content file."""

from dataclasses import dataclass, field

from cards import store
from cards.library import Problem
from cards.library.jsonfile import parse_json
from cards.library.problems import Refused, refuse_errors, show
from cards.models import Change, Edit, Stored, kind_of
from cards.models import Source as ChangeSource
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
    #: The history entry, unless it was a dry run or changed nothing.
    change: Change | None = None


def import_content(
    data: bytes,
    *,
    hand_rule: str | None = None,
    dry_run: bool = False,
    source: str = ChangeSource.IMPORT,
    note: str = "combat content",
) -> Imported:
    """Adds and updates by id, as one change. `hand_rule` overrides that of the file's battle encounters."""
    document, problems = parse_json(data)
    if not isinstance(document, dict):
        raise Refused(f'the file must be an object with "enemies", "decks" or "encounters", got {show(document)}')
    with store.change(source=source, note=note) as writer:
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
        plan = plan_content(entries).linked()
        imported = Imported(problems, approximate, _outcomes(entries, plan))
        if dry_run:
            plan.check()
        else:
            imported.change = writer.apply(plan)
        return imported


def plan_content(entries: Entries) -> store.Plan:
    """The plan that adds and updates checked entries by id. Its `linked()` leaves out those that are unchanged."""
    plans = []
    for key, model in KINDS.items():
        kind, edits = kind_of(model), []
        saved = {stored.card.id: stored for stored in kind.stored()}
        for entry in entries[key]:
            old = saved.get(entry["id"])
            edits.append(Edit(old, Stored(model.document.from_entry(entry), pk=old.pk if old else 0)))
        plans.append(store.Plan(kind.name, edits))
    return store.Plan.together(*plans)


def _outcomes(entries: Entries, plan: store.Plan) -> dict[str, dict[str, list[str]]]:
    edits = {(part.model, edit.latest.card.id): edit for part in plan.parts for edit in part.edits}
    outcomes: dict[str, dict[str, list[str]]] = {}
    for key, model in KINDS.items():
        for entry in entries[key]:
            edit = edits.get((model, entry["id"]))
            outcome = "unchanged" if edit is None else "changed" if edit.old else "added"
            outcomes.setdefault(key, {}).setdefault(outcome, []).append(entry["id"])
    return outcomes


def export_content() -> bytes:
    with store.locked():
        content = {kind: [s.card.to_entry() for s in kind_of(model).stored()] for kind, model in KINDS.items()}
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
