"""A release's enemies, decks and encounters: frozen, told in its notes, played by its report and rolled back to."""

import hashlib
import json
import random

import pytest
from django.db import transaction

from cards import store
from cards.models import Card, Change, Effect, Library, Release
from cards.store.releases import ATTACHMENTS, make_release
from combat.content import export_content, import_content
from combat.models import Deck, DeckEntry, Encounter, Enemy, EnemyMove
from combat.reports.studies import Study
from tests.forms import Form, admin_url, text_of
from tests.samples import add_cards, card, edit, gwent_card, library, picture, set_format, upload_art

from .starter_matches import load_starter_match

pytestmark = pytest.mark.usefixtures("content")
ROUTE = "/api/v1/releases"


def bring_in(**entries):
    import_content(json.dumps(entries).encode())


def change(rows, **values):
    with store.change():
        assert rows.update(**values)


def lines(notes):
    return [line for line in notes.splitlines() if line]


def older_release(name, monkeypatch):
    with monkeypatch.context() as patch:
        patch.delitem(ATTACHMENTS, "combat.json")
        return make_release(name)


def test_a_release_serves_the_bytes_of_combat_export_for_ever(run, client, admin_client):
    exported, said = export_content(), run("cards", "release", "1").out
    sha256 = hashlib.sha256(exported).hexdigest()
    change(Enemy.objects, health=1)
    served = client.get(f"{ROUTE}/1/combat.json")
    assert served.content == exported == run("combat", "export", "-", "--release", "1").out.encode()
    assert ("immutable" in served["Cache-Control"], served["ETag"]) == (True, f'"{sha256}"')
    assert client.get(f"{ROUTE}/latest/combat.json").url == f"{ROUTE}/1/combat.json"
    described = client.get(f"{ROUTE}/1/").json()
    assert [file["ruleset"] for file in described["files"]] == ["battle"]
    assert [(file["url"], file["sha256"]) for file in described["attachments"]] == [(f"{ROUTE}/1/combat.json", sha256)]
    assert f"{sha256}  combat.json (5 enemies, 1 deck and 5 encounters)" in said
    assert sha256 in admin_client.get(admin_url("change", Release.objects.get().pk, model="release")).text
    assert f"{ROUTE}/{{name}}/combat.json" in client.get("/api/v1/schema/").text


def test_an_older_release_has_none_and_works_as_it_did(run, client, monkeypatch):
    older_release("1", monkeypatch)
    change(Effect.objects.filter(card__game_id="strike"), value=9)
    older_release("2", monkeypatch)
    change(Enemy.objects, health=7)
    assert client.get(f"{ROUTE}/2/combat.json").status_code == 404
    assert "release 2 has no combat.json" in run("combat", "import", "--release", "2").err
    assert Study("battle", 2, release="2").arenas[0].setup.enemies[0].health == 7
    assert run("cards", "diff", "2").out == "No cards changed.\n"
    assert lines(make_release("3").notes)[1] == "- Added `combat.json`, with 5 enemies, 1 deck and 5 encounters"


def test_drafts_are_left_out_of_decks_and_the_release_says_so(run, admin_client):
    load_starter_match("gwent")
    add_cards(card("idea"), draft=True)
    bring_in(decks=[{"id": "lab", "name": "Lab", "cards": [{"id": "idea"}, {"id": "strike", "count": 4}]}])
    gwent = Encounter.find("gwent")
    held = gwent.deck.entries.first().gwent_card
    change(type(held).objects.filter(pk=held.pk), draft=True)
    preview = Form(admin_client, admin_url("add", model="release")).text
    said = run("cards", "release", "1").err
    for words in ("card “idea”, from the deck “Lab”", "needs exactly 25 cards", f"encounter “{gwent.name}”, since"):
        assert words in said
        assert words in preview
    frozen = Release.objects.get().attachments.get()
    assert {deck["id"]: deck["cards"] for deck in frozen.data["decks"]}["lab"] == [{"id": "strike", "count": 4}]

    assert run("combat", "import", "--release", "1").code == 0
    assert Encounter.find("gwent") == gwent

    with store.change():
        for rows in (Encounter.objects, Deck.objects, Enemy.objects, Card.objects.filter(draft=True)):
            rows.all().delete()
        held.delete()
    assert import_content(bytes(frozen.content)).warnings == []
    assert export_content() == bytes(frozen.content)


def test_notes_cover_enemies_decks_and_encounters(run):
    make_release("1")
    change(Enemy.objects.filter(key="ditch_lurker"), key="lurker", health=50)
    change(EnemyMove.objects.filter(enemy__key="lurker", value=16), value=18)
    change(DeckEntry.objects.filter(card__game_id="strike"), count=9)
    edit("strike", game_id="blow")
    bring_in(enemies=[{"id": "rat", "name": "*Rat*", "health": 3}])
    change(Encounter.find(None, "ditch").lineup, enemy=Enemy.objects.get(key="rat"))
    change(Encounter.objects.filter(key="ditch"), hand_size=6)
    unreleased, notes = run("cards", "diff", "1").out, make_release("2").notes
    assert lines(notes)[3:] == [
        "## Enemies",
        "### New",
        r"- \*Rat\*: 3 health",
        "### Changed",
        "- Ditch Lurker: health 42 → 50, damage 16 → 18",
        "### For programmers",
        "- Added id `rat`",
        "- Renamed id `ditch_lurker` → `lurker`",
        "## Decks",
        "### Changed",
        "- Starter deck: Strike 4 → 9 copies",
        "### For programmers",
        "- Deck `starter` now lists `strike` as `blow`",
        "## Encounters",
        "### Changed",
        r"- The Ditch: enemies Ditch Lurker → \*Rat\*, hand size 5 → 6",
    ]
    assert notes == unreleased == run("cards", "diff", "1", "2").out
    assert run("cards", "diff", "1", "2", "--ruleset", "gwent").out == "No cards changed.\n"


def edits(dice):
    """One way to change each thing that a release's files hold, with the words that its notes must then have."""
    one, other = dice.sample(list(Card.objects.all()), 2)
    own = Card.objects.filter(pk=one.pk)
    enemy, place = dice.choice(list(Enemy.objects.all())), dice.choice(list(Encounter.objects.all()))
    move, line = dice.choice(list(enemy.moves.all())), dice.choice(list(DeckEntry.objects.all()))

    def swap_places():
        own.update(position=other.position)
        Card.objects.filter(pk=other.pk).update(position=one.position)

    def move_line_last():
        first = DeckEntry.objects.first()
        first.delete()
        first.save()

    return {
        "cost": lambda: own.update(cost=one.cost + 7),
        "renamed from": lambda: own.update(name="Other"),
        "new wording “Words.”": lambda: own.update(description="Words."),
        "new lore “Tale.”": lambda: own.update(lore="Tale."),
        "`moved.png`": lambda: own.update(texture_path="moved.png"),
        "→ `fresh`": lambda: own.update(game_id="fresh"),
        "→ 77": lambda: Effect.objects.filter(pk=one.effects.first().pk).update(value=77),
        "new picture": lambda: upload_art(own.get().game_id, picture("green")),
        "order in the file": swap_places,
        "## Gwent cards": lambda: add_cards(gwent_card(), ruleset="gwent"),
        "armour": lambda: Enemy.objects.filter(pk=enemy.pk).update(armour=99),
        "gains approximate": lambda: Enemy.objects.filter(pk=enemy.pk).update(approximate=True),
        "→ `foe`": lambda: Enemy.objects.filter(pk=enemy.pk).update(key="foe"),
        "→ 5": lambda: EnemyMove.objects.filter(pk=move.pk).update(weight=5),
        "→ 33 copies": lambda: DeckEntry.objects.filter(card=line.card).update(count=33),
        "listed in another order": move_line_last,
        "→ `pile`": lambda: Deck.objects.update(key="pile"),
        "hand rule": lambda: Encounter.objects.filter(pk=place.pk).update(hand_rule="cooldown"),
        "enemies ": lambda: place.lineup.create(enemy=enemy),
    }


@pytest.mark.parametrize("seed", range(4))
def test_any_difference_in_a_releases_files_is_in_its_notes(seed):
    dice = random.Random(seed)
    set_format("extended")
    make_release("1")
    assert make_release("same").notes == "No cards changed.\n"
    for _ in range(8):
        with transaction.atomic():
            chosen = dice.sample(list(edits(dice).items()), dice.randint(1, 6))
            for _, make in chosen:
                make()
            notes = make_release("2").notes
            assert [words for words, _ in chosen if words not in notes] == []
            transaction.set_rollback(True)


def test_a_format_switch_and_a_replaced_picture_are_news_by_themselves():
    upload_art("strike", picture())
    make_release("1")
    upload_art("strike", picture("blue"))
    assert lines(make_release("2").notes)[2:] == ["- Strike: new picture"]
    old, new = Library.current().format, "base" if Library.current().format == "extended" else "extended"
    set_format(new)
    assert lines(make_release("3").notes)[2:] == [f"- Format switched from {old} to {new}"]


def test_a_releases_report_plays_its_own_enemies_and_decks(run, admin_client, monkeypatch):
    load_starter_match("gwent")
    make_release("1")
    change(Effect.objects.filter(card__game_id="strike"), value=14)
    then = {ruleset: Study(ruleset, 2).arenas for ruleset in ("battle", "gwent")}
    make_release("2")
    words = ("combat", "balance", "--release", "2", "--encounter", "mill", "--games", 4, "--workers", 1, "--json")
    rows = json.loads(run(*words).out)["cards"]
    change(Enemy.objects, health=1)
    change(DeckEntry.objects.exclude(card=None), count=1)
    with store.change():
        Encounter.objects.all().delete()
    assert {ruleset: Study(ruleset, 2, release="2").arenas for ruleset in then} == then
    assert json.loads(run(*words).out)["cards"] == rows
    assert "release 2 has no battle encounter" in run(*words, "--encounter", "mil").err

    started = []
    monkeypatch.setattr("combat.reports.running.start", lambda study, user: started.append(study) or Release(pk=1))
    form = Form(admin_client, "/admin/combat/balancereport/add/?release=2")
    assert "are those of 2" in form.text
    form.save()
    assert started[0].arenas == then["battle"]


@pytest.fixture
def moved_on():
    """The export of release 1, since which things were edited, renamed, deleted and added."""
    make_release("1")
    released = export_content()
    change(Enemy.objects.filter(key="ditch_lurker"), key="lurker", health=50)
    with store.change():
        Encounter.objects.filter(key="mill").delete()
        Enemy.objects.filter(key="millstone_golem").delete()
    bring_in(
        enemies=[{"id": "ditch_lurker", "health": 3}],
        encounters=[{"id": "cellar", "deck": "starter", "enemies": ["ditch_lurker"]}],
    )
    return released


def test_a_rollback_is_one_change_that_can_be_undone(moved_on, run):
    before, lurker, changes = export_content(), Enemy.objects.get(key="lurker"), Change.objects.count()
    assert "removed encounter cellar" in run("combat", "import", "--release", "1", "--dry-run").out
    assert export_content() == before
    assert run("combat", "import", "--release", "1").code == 0
    assert (export_content(), Change.objects.count()) == (moved_on, changes + 1)
    assert Enemy.objects.get(key="ditch_lurker") == lurker
    assert "Nothing changed" in run("combat", "import", "--release", "1").out
    assert run("cards", "undo").code == 0
    assert export_content() == before


def test_a_rollback_keeps_a_renamed_card_in_its_deck(moved_on, run):
    edit("strike", game_id="blow")
    add_cards(card("strike"))
    assert run("combat", "import", "--release", "1").code == 0
    assert export_content() == moved_on.replace(b'"strike"', b'"blow"')


def test_cards_and_decks_that_need_each_other_roll_back_together(moved_on, run):
    released = json.loads(run("cards", "export", "-").out)["cards"]
    add_cards(card("newer"))
    bring_in(decks=[{"id": "starter", "cards": [{"id": "newer"}]}])
    with store.change():
        Card.objects.filter(game_id="strike").delete()
    before = library(), export_content()
    assert "while it is used" in run("cards", "import", "--release", "1").err
    assert "--with-cards" in run("combat", "import", "--release", "1").err
    assert run("combat", "import", "--release", "1", "--with-cards").code == 0
    assert (library(), export_content()) == (released, moved_on)
    run("cards", "undo")
    assert (library(), export_content()) == before


@pytest.mark.parametrize("view", ["roll_back_attachment", "roll_back_whole"])
def test_a_lead_rolls_back_on_the_page(moved_on, role_client, view):
    release, lead = Release.objects.get(), role_client("Lead")
    address = admin_url(view, (release if view == "roll_back_whole" else release.attachments.get()).pk, model="release")
    assert address in lead.get(admin_url("change", release.pk, model="release")).text
    assert role_client("Designer").get(address).status_code == 403
    assert "1 encounter removed" in text_of(lead.get(address))
    Form(lead, address).confirm()
    assert export_content() == moved_on


@pytest.mark.parametrize("words", [[], ["a.json", "--release", "1"], ["a.json", "--with-cards"]])
def test_an_import_takes_a_file_or_a_release(run, words):
    assert run("combat", "import", *words).code == 2
