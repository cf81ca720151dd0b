import io
import json
import os
from dataclasses import dataclass
from pathlib import Path

import pytest
from django.core.management import CommandError, call_command
from hypothesis import HealthCheck, settings

from tests.samples import add_cards

ROOT = Path(__file__).parent.parent

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=50, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@dataclass
class Outcome:
    code: int
    out: str
    err: str


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Runs a management command in this process, in an empty folder: `run("cards", "check", path)`."""
    monkeypatch.chdir(tmp_path)

    def run(*words):
        out, err, code = io.StringIO(), io.StringIO(), 0
        try:
            call_command(*map(str, words), stdout=out, stderr=err)
        except SystemExit as exit:
            code = exit.code
        except CommandError as error:
            code = error.returncode
            err.write(str(error))
        return Outcome(code, out.getvalue(), err.getvalue())

    return run


@pytest.fixture
def starter_cards(db):
    return add_cards(*json.loads((ROOT / "fixtures/cards.json").read_bytes())["cards"])


@pytest.fixture
def game_files():
    """The real game's files. They are not ours to publish, so they lie outside the project."""
    folder = Path(os.environ.get("GAME_FILES", ROOT.parent / "shared/game-files"))
    if not folder.is_dir():
        pytest.skip("the game's own files are not here; GAME_FILES names their folder")
    return folder
