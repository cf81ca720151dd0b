"""A proposed import's file, which becomes the base of its next merge only once the proposal is accepted."""

from datetime import datetime
from pathlib import Path
from typing import Any, TypedDict

from django.utils import timezone

from cards.library.shapes import SHAPES, to_json
from cards.library.team import TeamValues
from cards.models import Change, Proposal

from .. import syncing
from ..importing import Import
from ..plan import Plan
from ..renames import renamed_since


class _KeptFile(TypedDict):
    """An entry of `Proposal.files`. Its keys are stored."""

    path: str
    #: Whether `path` is on this machine, and no description of an upload.
    on_disk: bool
    ruleset: str
    cards: list[dict[str, Any]]
    ids: dict[str, str]
    team: TeamValues
    merged: bool
    read_at: str


def keep_file(proposal: Proposal, result: Import, path: Path | str | None) -> None:
    """Keeps in the proposal what `result.record` would remember, until the proposal is accepted.

    `path` is a file on this machine, or the description of an upload.
    """
    if path is None:
        return
    file = _KeptFile(
        path=str(path.resolve() if isinstance(path, Path) else path),
        on_disk=isinstance(path, Path),
        ruleset=result.ruleset,
        cards=[to_json(card) for card in result.file_cards],
        ids=dict(result.ids),
        team=result.team,
        merged=result.merged,
        read_at=timezone.now().isoformat(),
    )
    proposal.files.append(file)
    proposal.save(update_fields=["files"])


def record_files(proposal: Proposal, change: Change | None) -> None:
    """Remembers the last reading of each of the proposal's files as the base of its next merge.

    A file that has been imported or exported since has a newer base, which stays.
    """
    last_readings: dict[str, _KeptFile] = {file["path"]: file for file in proposal.files}
    for file in last_readings.values():
        ruleset, read_at = file["ruleset"], datetime.fromisoformat(file["read_at"])
        path = Path(file["path"]) if file["on_disk"] else file["path"]
        base = syncing.find_base(path, ruleset) if isinstance(path, Path) else None
        if base and base.when and base.when > read_at:
            continue
        renamed = renamed_since(ruleset, read_at)
        result = Import(
            Plan(ruleset),
            file_cards=[SHAPES[ruleset].from_json(card) for card in file["cards"]],
            ids={in_file: renamed.get(card_id, card_id) for in_file, card_id in file["ids"].items()},
            team=file["team"],
            merged=file["merged"],
        )
        result.record(path, change)
