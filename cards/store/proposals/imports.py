"""A proposed import's file, which becomes the base of its next merge only once the proposal is accepted."""

from datetime import datetime
from pathlib import Path

from django.utils import timezone

from cards.library.shapes import SHAPES, to_json
from cards.models import Change, Proposal

from .. import syncing
from ..importing import Import
from ..plan import Plan
from ..renames import renamed_since


def keep_file(proposal: Proposal, result: Import, path: Path | str | None) -> None:
    """Takes the place of `result.record`. `path` is a file on this machine, or the description of an upload."""
    if path is None:
        return
    proposal.files.append(
        {
            "path": str(path.resolve() if isinstance(path, Path) else path),
            "on_disk": isinstance(path, Path),
            "ruleset": result.ruleset,
            "cards": [to_json(card) for card in result.file_cards],
            "ids": dict(result.ids),
            "team": result.team,
            "merged": result.merged,
            "read_at": timezone.now().isoformat(),
        }
    )
    proposal.save(update_fields=["files"])


def record_files(proposal: Proposal, change: Change | None) -> None:
    """A file that has been imported or exported since has a newer base, which stays."""
    for file in {file["path"]: file for file in proposal.files}.values():  # The last reading of each.
        ruleset, read_at = file["ruleset"], datetime.fromisoformat(file["read_at"])
        if (
            file["on_disk"]
            and (base := syncing.find_base(Path(file["path"]), ruleset))
            and base.when
            and base.when > read_at
        ):
            continue
        renamed = renamed_since(ruleset, read_at)
        Import(
            Plan(ruleset),
            file_cards=[SHAPES[ruleset].from_json(card) for card in file["cards"]],
            ids={in_file: renamed.get(card_id, card_id) for in_file, card_id in file["ids"].items()},
            team=file["team"],
            merged=file["merged"],
        ).record(Path(file["path"]) if file["on_disk"] else file["path"], change)
