"""Import and export of the whole content file."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from cards import store
from cards.library import Problem, Rulebook, limits
from cards.library.jsonfile import parse_json
from cards.library.problems import Level, Refused, refuse_errors, show
from cards.models import Card, Change, Edit, Library, Stored, kind_of
from cards.models import Source as ChangeSource
from cards.store.rulebook import plan_rulebook
from combat.engine import Json
from combat.engine.reading import Source
from combat.engine.records import readable_json
from combat.models import Campaign, Content, Deck, Encounter, Enemy
from combat.models.checking import fight_rules

from .game_behaviours import with_statuses_for
from .game_campaign import is_pool_file, read_pool_file
from .game_enemies import is_game_file, read_game_file
from .reader import Entries, read_content

#: In the order that they must be written.
KINDS: dict[str, type[Content]] = {"enemies": Enemy, "decks": Deck, "encounters": Encounter, "campaigns": Campaign}
#: A file has these keys only if it has such content.
OPTIONAL = ("campaigns",)


@dataclass
class Imported:
    warnings: list[Problem]
    #: The ids of the file's enemies of which some part is a guess.
    approximate: list[str]
    #: For each kind, the ids that were "added", "changed" and "unchanged".
    outcomes: dict[str, dict[str, list[str]]] = field(default_factory=dict)
    #: The history entry, unless it was a dry run or changed nothing.
    change: Change | None = None
    #: The ids of the statuses that the rulebook gains for the file's enemies.
    declared: list[str] = field(default_factory=list)


def import_content(
    data: bytes,
    *,
    hand_rule: str | None = None,
    dry_run: bool = False,
    source: str = ChangeSource.IMPORT,
    note: str = "combat content",
    reason: str = "",
) -> Imported:
    """Adds and updates by id, as one change. `hand_rule` overrides that of the file's battle encounters."""
    document, problems = parse_json(data)
    if not isinstance(document, dict):
        raise Refused(f'the file must be an object with "enemies", "decks" or "encounters", got {show(document)}')
    with store.change(source=source, note=note, reason=reason) as writer:
        entries, rulebook = _read(document, problems)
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
        imported = Imported([*problems, *_unfinished_drafts(entries)], approximate, _outcomes(entries, plan))
        imported.declared = [name for name in rulebook.statuses if name not in Library.current().rulebook.statuses]
        if imported.declared:
            plan = store.Plan.together(plan_rulebook(rulebook), plan)
        if dry_run:
            plan.check()
        else:
            imported.change = writer.apply(plan)
        return imported


def _read(document: Json, problems: list[Problem]) -> tuple[Entries, Rulebook]:
    """The file's entries, and the library's rulebook with any statuses of the game's boss that they need."""
    if is_pool_file(document):
        campaign = read_pool_file(Source(document, problems))
        return {key: [] for key in KINDS} | {"campaigns": [campaign]}, Library.current().rulebook
    if is_game_file(document):
        entries = read_game_file(Source(document, problems))
        return entries, with_statuses_for(entries["enemies"], Library.current().rulebook)
    rulebook = with_statuses_for(document.get("enemies"), Library.current().rulebook)
    return read_content(Source(document, problems, rulebook=fight_rules(rulebook))), rulebook


def plan_content(entries: Entries) -> store.Plan:
    """The plan that adds and updates checked entries by id. Its `linked()` leaves out those that are unchanged."""
    plans = []
    for key, model in KINDS.items():
        kind = kind_of(model)
        edits = []
        saved = {stored.card.id: stored for stored in kind.stored()}
        for entry in entries.get(key, ()):
            old = saved.get(entry["id"])
            edits.append(Edit(old, Stored(model.document.from_entry(entry), pk=old.pk if old else 0)))
        plans.append(store.Plan(kind.name, edits))
    return store.Plan.together(*plans)


def _unfinished_drafts(entries: Entries) -> Iterator[Problem]:
    unfinished = {stored.card.id for stored in Card.objects.filter(draft=True).stored() if not stored.card.effects}
    for index, deck in enumerate(entries["decks"]):
        for row, line in enumerate(deck["cards"] if deck["ruleset"] == "battle" else ()):
            if line["id"] in unfinished:
                message = f"{show(line['id'])} is a draft without effects, so this deck cannot be played yet"
                yield Problem(message, ("decks", index, "cards", row, "id"), Level.WARNING)


def _outcomes(entries: Entries, plan: store.Plan) -> dict[str, dict[str, list[str]]]:
    edits = {(part.model, edit.latest.card.id): edit for part in plan.parts for edit in part.edits}
    outcomes: dict[str, dict[str, list[str]]] = {}
    for key, model in KINDS.items():
        for entry in entries[key]:
            edit = edits.get((model, entry["id"]))
            outcome = "unchanged"
            if edit is not None:
                outcome = "changed" if edit.old else "added"
            outcomes.setdefault(key, {}).setdefault(outcome, []).append(entry["id"])
    return outcomes


def export_content() -> bytes:
    with store.locked():
        content = {kind: [s.card.to_entry() for s in kind_of(model).stored()] for kind, model in KINDS.items()}
    if not any(content.values()):
        raise Refused("there are no enemies, decks or encounters to export")
    return content_file(content)


def content_file(entries: Mapping[str, list[Json]]) -> bytes:
    return readable_json({key: some for key, some in entries.items() if some or key not in OPTIONAL})


def reasons_not_to_import(export: bytes) -> Sequence[Problem]:
    """Why an import would refuse this export: it is too large, or holds content that was written past the store."""
    if len(export) > limits.FILE_BYTES:
        return [Problem(f"it is larger than the limit of {limits.FILE_BYTES >> 20} MB, which `backup` does not have")]
    try:
        import_content(export, dry_run=True)
    except Refused as refusal:
        return refusal.problems
    return []


def is_content_file(data: bytes) -> bool:
    """Whether an export may overwrite this file: it is one of ours or empty, and not one of the game's own."""
    try:
        document = parse_json(data)[0]
    except Refused:
        return not data.strip()
    return isinstance(document, dict) and document.keys() <= KINDS.keys() and not is_game_file(document)
