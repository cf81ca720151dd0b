import gc
import io
import json
import os
from dataclasses import dataclass
from pathlib import Path

import pytest
from django.contrib.auth.models import Group, User
from django.core.management import CommandError, call_command
from django.test import Client
from hypothesis import HealthCheck, settings

from cardsite.roles import make_roles
from combat.engine.kernel.native.library import library
from tests.kinds import markers_of
from tests.processes import Site, database_url
from tests.samples import add_cards, file_of

ROOT = Path(__file__).parent.parent

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=50, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        for marker in markers_of(item):
            item.add_marker(marker)


def pytest_collection_finish(session):
    """What is loaded by now lives to the end, so the garbage collector need not search it after every few tests."""
    gc.freeze()
    if not any(item.get_closest_marker("benchmark") for item in session.items):  # They must collect as the server does.
        gc.set_threshold(20_000)


@pytest.fixture(autouse=True, scope="session")
def compiled_kernel():
    """The cache is the user's own, so every test and child process shares one build, whichever runs first."""
    library().require()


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

    yield run
    # `setup --cards` remembers its file in the home that tests share, and later tests would export to it.
    Path(os.environ["CARDSITE_HOME"], "game-file").unlink(missing_ok=True)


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


@pytest.fixture
def write(tmp_path):
    """Writes cards to a file in the test's folder, and returns its path."""

    def write(*cards, name="cards.json"):
        (path := tmp_path / name).write_bytes(file_of(*cards))
        return path

    return write


@pytest.fixture
def role_client(db):
    """A client signed in with one of the three roles, or as staff without any."""
    make_roles()

    def role_client(role):
        user, client = User.objects.create_user(str(role).lower(), is_staff=True), Client()
        user.groups.set(Group.objects.filter(name=role))
        client.force_login(user)
        return client

    return role_client


@pytest.fixture
def new_site(tmp_path):
    """A site of its own on the embedded database, run in child processes."""
    with Site(tmp_path, CARDSITE_HOME=str(tmp_path / "home"), DATABASE_URL="") as site:
        yield site


@pytest.fixture
def site(tmp_path, transactional_db):
    """Child processes on this test's database, whichever kind that is."""
    with Site(tmp_path, CARDSITE_HOME=os.environ["CARDSITE_HOME"], DATABASE_URL=database_url()) as site:
        yield site
