import hashlib
import io
import zipfile

import pytest

from cards.models import Card, Library, Release, ReleaseFile
from tests.forms import Form, admin_url, text_of
from tests.samples import add_cards, card, edit, effect, gwent_card, ids, library, picture, upgrade, upload_art

pytestmark = pytest.mark.django_db
ROUTE = "/api/v1/releases"


@pytest.fixture
def released(run):
    add_cards(card("strike", name="Strike"), card("old", name="Old"), card("third", name="Third"))
    add_cards(card("idea"), draft=True)
    add_cards(gwent_card(), ruleset="gwent")
    upload_art("strike", picture())
    assert run("cards", "release", "1.0").code == 0
    return run("cards", "export", "-").out


@pytest.fixture
def edited(released, run, write):
    changed = card("strike", name="Strike", description="Deal 7 damage.", effects=[effect(value=7)], upgrade=upgrade())
    Card.objects.filter(game_id="old").delete()
    run("cards", "import", write(card("new", name="*New*"), changed), "--format", "extended")
    edit("third", game_id="renamed")
    upload_art("strike", picture("blue"))


def test_a_release_stands_whatever_is_edited_later(released, edited, run, client):
    served = client.get(f"{ROUTE}/1.0/cards.json")
    assert served.text == released == run("cards", "export", "-", "--release", "1.0").out
    files = client.get(f"{ROUTE}/1.0/").json()["files"]
    assert [(file["ruleset"], file["cards"]) for file in files] == [("battle", 3), ("gwent", 1)]
    for file in files:
        assert hashlib.sha256(client.get(file["url"]).content).hexdigest() == file["sha256"]
    with zipfile.ZipFile(io.BytesIO(client.get(f"{ROUTE}/1.0/assets.zip").content)) as archive:
        assert archive.read("images/cards/jab.png") == picture()


@pytest.mark.parametrize("route", ["", "cards.json", "gwent/cards.json", "assets.zip"])
def test_a_name_is_cacheable_for_ever_and_latest_is_not(route, released, run, client):
    assert "immutable" in client.get(f"{ROUTE}/1.0/{route}")["Cache-Control"]
    run("cards", "release", "0.9")
    latest = client.get(f"{ROUTE}/latest/{route}")
    assert (latest.status_code, latest.url, latest["Cache-Control"]) == (302, f"{ROUTE}/0.9/{route}", "no-cache")


@pytest.mark.parametrize("route", ["2.0/", "1.0/duel/cards.json", "%00/cards.json"])
def test_what_does_not_exist_is_not_cached(route, released, client):
    response = client.get(f"{ROUTE}/{route}")
    assert (response.status_code, response["Cache-Control"], list(response.json())) == (404, "no-cache", ["detail"])


@pytest.mark.parametrize("name", ["1.0", "latest", "LATEST", "a/b", "..", "", "a\n", "x" * 65])
def test_a_name_must_be_new_and_fit_an_address(name, released, run):
    assert "cannot name a release" in run("cards", "release", name).err
    assert Release.objects.count() == 1


def test_not_even_the_orm_changes_a_release(released):
    file = ReleaseFile.objects.first()
    for write in (file.save, file.delete, file.release.delete, lambda: Release.objects.update(name="x")):
        with pytest.raises(TypeError):
            write()


def test_patch_notes_speak_to_players_then_programmers(edited, run):
    run("cards", "release", "1.1")
    notes = run("cards", "diff", "1.0", "1.1").out
    assert [line for line in notes.splitlines() if line] == [
        "## Battle cards",
        "### New",
        r"- \*New\*: Deal 6 damage.",
        "### Changed",
        "- Strike: damage 6 → 7, new wording “Deal 7 damage.”, can now be upgraded (Deal 9 damage.), new picture",
        "### Removed",
        "- Old",
        "### For programmers",
        "- Added id `new`",
        "- Removed id `old`",
        "- Renamed id `third` → `renamed`",
        "- Format switched from base to extended",
        "- Their order in the file changed",
    ]
    assert notes == Release.objects.first().notes == run("cards", "diff", "1.0").out


def test_diff_reads_files_too(run, write):
    old = write(card(upgrade=upgrade()), name="old.json")
    new = write(card(cost=2, effects=[effect("POISON", 2, 3)], upgrade=upgrade(rarity="RARE")))
    assert run("cards", "diff", old, new).out.splitlines()[4:] == [
        "- Jab: cost 1 → 2, loses damage 6, gains poison 2 for 3 turns",
        "- Jab+ (upgrade): rarity common → rare",
    ]
    assert run("cards", "diff", old, old).out == "No cards changed.\n"
    assert "neither a release nor a file" in run("cards", "diff", "nope").err


def test_rolling_back_is_an_import_that_can_be_undone(released, edited, run):
    before, renamed = library(), Card.objects.get(game_id="renamed")
    assert run("cards", "import", "--release", "1.0").code == 0
    assert (run("cards", "export", "-").out, Library.current().format) == (released, "base")
    assert Card.objects.get(game_id="third").pk == renamed.pk
    assert bytes(Card.objects.get(game_id="strike").artwork.content) == picture()
    assert "idea" in ids()
    run("cards", "undo")
    assert library() == before


def test_the_admin_releases_only_what_it_previewed(edited, admin_client):
    form = Form(admin_client, admin_url("add", model="release")).set(name="1.1")
    assert "Strike: damage 6 → 7" in form.text
    edit("strike", cost=0)
    again = form.refused()
    assert "changed since the preview" in again.text
    assert "cost 1 → 0" in text_of(admin_client.get(again.save().url))


def test_the_admin_rolls_back(released, edited, admin_client, run):
    Form(admin_client, admin_url("roll_back", ReleaseFile.objects.first().pk, model="release")).confirm()
    assert run("cards", "export", "-").out == released
