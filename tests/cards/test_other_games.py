"""A site under another game's layout: its commands, pages, releases and API."""

import json
import re

import jsonschema
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from cards.library.learning import Topic
from cards.library.learning.lessons import lesson_key
from cards.library.problems import Refused
from cards.models import KINDS, Card, Change, Library
from cards.store.exporting import Export
from cards.store.history import plan_undo
from combat.models import Deck, Encounter
from combat.starter import load_starter_content
from combat.tables.battle.setups import setup
from tests.forms import Form, admin_url, card_form, text_of
from tests.other_games import BARE_LIST, FILES, MAP_BY_NUMBER, TABLE, changed_lines, exactly
from tests.samples import card


@pytest.fixture
def opened(run, db, tmp_path):
    """Imports one of the invented files, and returns its path."""

    def opened(name, *options, content=None):
        path = tmp_path / name
        path.write_bytes((content or FILES[name]).encode())
        outcome = run("cards", "import", path, "--learn", *options)
        assert outcome.code == 0, outcome.err
        return path

    return opened


def read(path):
    return path.read_bytes().decode()


def fresh():
    return Export.of_library("battle").content().decode()


def rulebook_url(view, *args):
    return admin_url(view, *args, model="libraryrulebook")


def deck_ids():
    return {line["id"] for line in KINDS["deck"].stored()[0].card.to_entry()["cards"]}


@pytest.mark.parametrize("name", FILES)
def test_saving_every_card_as_it_is_changes_nothing_and_one_edit_changes_one_line(name, opened, admin_client, run):
    path = opened(name)
    before = Card.objects.stored()
    for row in Card.objects.all():
        card_form(admin_client, row).save()
    assert Card.objects.stored() == before
    assert run("cards", "export", path, "--check").code == 0
    card_form(admin_client, Card.objects.first()).set(cost="3").save()
    assert run("cards", "export", path).code == 0
    assert len(changed_lines(FILES[name], read(path))) == 1
    assert run("cards", "export", path, "--check").code == 0


def test_a_games_file_takes_the_place_of_the_starter_cards_and_one_undo_brings_them_back(run, db, tmp_path):
    run("setup")
    starters = Card.objects.stored()
    (tmp_path / "game.json").write_text(BARE_LIST)
    assert "--learn opens in its own shape" in run("cards", "import", "game.json").err
    assert run("cards", "import", "game.json", "--learn").code == 0
    assert (Card.objects.count(), deck_ids()) == (4, {"pebble", "lid"})
    assert exactly(fresh()) == exactly(BARE_LIST)
    assert run("cards", "undo").code == 0
    assert (Card.objects.stored(), Library.current().rulebook.layout) == (starters, None)


def test_the_starter_encounters_get_a_deck_of_the_games_starter_cards(opened):
    opened("list.json")
    assert load_starter_content("battle")
    assert Deck.objects.count() == 1
    for encounter in Encounter.objects.all():
        assert {card.id for card in setup(encounter).deck} == {"pebble", "lid"}


def test_a_merge_takes_both_sides_edits_and_what_is_around_the_cards(opened, run, admin_client):
    path = opened("map.json")
    card_form(admin_client, Card.objects.get(game_id="7")).set(cost="3").save()
    theirs = MAP_BY_NUMBER.replace('"damage": 4', '"damage": 5').replace('"version": 3', '"version": 4')
    path.write_text(theirs)
    assert "--merge" in run("cards", "export", path).err
    assert run("cards", "import", path, "--merge").code == 0
    assert run("cards", "export", path).code == 0
    assert read(path) == theirs.replace('"Rake", "Mana": 1', '"Rake", "Mana": 3')
    assert exactly(fresh()) == exactly(read(path))


@pytest.mark.parametrize(("name", "sheet"), [("list.json", "team.csv"), ("table.csv", "team.xlsx")])
def test_a_spreadsheet_for_the_team_comes_back_without_a_change(name, sheet, opened, run):
    opened(name)
    before = Card.objects.stored()
    assert run("cards", "export", sheet).code == run("cards", "import", sheet).code == 0
    assert Card.objects.stored() == before


def test_the_games_file_is_checked_by_the_rulebook_beside_it(opened, run):
    path = opened("table.csv")
    unruled = run("cards", "check", path).out
    assert ("going by the built-in formats" in unruled, "--rulebook" in unruled) == (True, True)
    assert run("cards", "rulebook", "export", "rulebook.json").code == run("cards", "check", path).code == 0
    path.write_bytes(TABLE.replace(";Draw;", ";Dram;").encode())
    refused = run("cards", "check", path)
    assert "row 5 (102) effects[1].type" in refused.err
    assert f"going by {path.parent / 'rulebook.json'}, the game will not load it" in refused.out


@pytest.fixture
def beside_another_games_rulebook(tmp_path):
    """The path of a file in the base format."""
    layout = {"container": "list", "path": ["cards"], "keys": {"id": "key", "name": "title"}, "order": ["key", "title"]}
    rulebook = {"extends": "blank", "types": ["NONE"], "rarities": ["NONE"], "layout": layout}
    rulebook["without"] = ["lore", "upgrade"]
    (tmp_path / "rulebook.json").write_text(json.dumps(rulebook))
    (tmp_path / "base.json").write_text(json.dumps({"cards": [card("jab"), card("poke")]}))
    return tmp_path / "base.json"


def test_another_games_rulebook_gives_one_error_and_a_way_out(beside_another_games_rulebook, run):
    refused = run("cards", "check", beside_another_games_rulebook)
    assert 'expects the key "key", which no card has' in refused.err
    assert ("for 1 error" in refused.out, "--format" in refused.out) == (True, True)


def test_a_format_that_setup_is_given_wins_over_another_games_rulebook(beside_another_games_rulebook, run, db):
    assert run("setup", "--format", "deckbuilder", "--cards", beside_another_games_rulebook).code == 0
    assert (Library.current().rulebook.declared.extends, Card.objects.count()) == ("deckbuilder", 2)


def test_the_advice_to_learn_survives_more_errors_than_are_listed(run, db, tmp_path):
    cards = [{"key": f"c{n}", "title": "C", "mana": 1, "damage": 3} for n in range(30)]
    (tmp_path / "big.json").write_text(json.dumps({"cards": cards}))
    err = run("setup", "--cards", tmp_path / "big.json").err
    assert re.search(r"… and [\d,]+ more\n.*--learn opens", err)


def test_a_card_without_an_id_is_pointed_to(run, db, tmp_path):
    (tmp_path / "sheet.csv").write_text("Id;Name;Cost;Damage\n1;Jab;1;6\n2;Chop;2;12\n;;3;18\n")
    refused = run("cards", "import", tmp_path / "sheet.csv", "--learn")
    assert "Id is missing from 1 of them, first from card 3 of 3" in refused.err


@pytest.mark.parametrize(("label", "cards", "warned"), [("Total", 3, True), ("# Total", 2, False), ("Totem", 3, False)])
def test_a_row_of_totals_is_warned_of_until_it_is_made_a_remark(run, db, tmp_path, label, cards, warned):
    content = f"Name,Cost,Damage,Block\nJab,1,6,0\nCover,1,0,5\n{label},2,6,5\n"
    (tmp_path / "sheet.csv").write_text(content)
    outcome = run("cards", "import", tmp_path / "sheet.csv", "--learn")
    assert (Card.objects.count(), "row 4: looks like a row of totals" in outcome.err) == (cards, warned)
    assert fresh() == content


def test_a_release_has_the_games_shape_and_can_be_gone_back_to(opened, run, admin_client):
    opened("table.csv")
    assert run("cards", "release", "1").code == 0
    card_form(admin_client, Card.objects.get(game_id="101")).set(cost="x").save()
    assert "101;凿;X;" in fresh()
    served = admin_client.get("/api/v1/releases/1/cards.json")
    assert (served.content.decode(), served["Content-Type"]) == (TABLE, "text/csv; charset=utf-8")
    assert run("cards", "import", "--release", "1").code == 0
    assert fresh() == TABLE


def test_the_api_serves_the_games_shape_and_a_schema_that_knows_its_words(opened, admin_client):
    opened("list.json")
    cards = json.loads(BARE_LIST)
    assert admin_client.get("/api/v1/cards.json").json() == cards
    assert admin_client.get("/api/v1/cards/").json()["results"] == cards
    assert admin_client.get("/api/v1/cards/hail/").json() == cards[3]
    schema = jsonschema.Draft202012Validator(admin_client.get("/api/v1/cards.schema.json").json())
    wrong = [{"type": "ATTACK"}, {"energyCost": "Y"}, {"cost": 1}, {"effects": [{"op": "parry"}]}]
    assert [schema.is_valid([cards[0] | change]) for change in ({}, *wrong)] == [True, False, False, False, False]


def test_a_new_card_has_only_what_the_game_knows(opened, admin_client):
    opened("map.json")
    form = card_form(admin_client)
    shown = set(form.page.xpath("//*[self::input or self::select or self::textarea][not(@type='hidden')]/@name"))
    assert shown.isdisjoint({"type", "rarity", "description", "lore", "upgrade_cost"})
    assert form.page.xpath("//select[@name='target']/option/@value") == ["", "SELF", "SINGLE_ENEMY"]
    form.set(name="Scythe", cost="2", target="SINGLE_ENEMY").set_effects(*[{"type": "DAMAGE", "value": 9}] * 2)
    assert "has one DAMAGE for a card" in form.refused().text
    form.set_effects({"type": "DAMAGE", "value": 9}).save()
    new = {"Id": 13, "Title": "Scythe", "Mana": 2, "Aim": "Enemy", "Icon": "", "damage": 9, "heal": 0}
    assert list(json.loads(fresh())["data"]["13"].items()) == list(new.items())


def test_the_import_page_asks_which_list_and_takes_a_correction(admin_client):
    cards = [{"id": "a", "name": "Awl", "cost": 40, "pips": 7}]
    upload = SimpleUploadedFile("game.json", json.dumps({"red": cards, "blue": cards}).encode())
    page = Form(admin_client, admin_url("import")).preview(file=upload)
    assert "This looks like another game's file" in page.text
    page = page.preview(learn="on")
    assert "cannot tell which list holds the cards" in page.text
    page = page.set(**{f"guess-{lesson_key(Topic.PLACE, '')}": "blue"}).preview()
    assert "The key pips: a field of its own Such as 7" in page.text
    assert page.set(**{f"guess-{lesson_key(Topic.KEY, 'pips')}": "cost"}).preview().confirm().status_code == 302
    assert Card.objects.get().cost == 7
    assert json.loads(fresh()) == {"red": cards, "blue": cards}


def test_the_command_takes_corrections_and_refuses_one_that_cannot_be(opened, run):
    content = json.dumps({"red": [{"id": "a", "cost": 4, "pips": 7}], "blue": [{"id": "b", "cost": 4, "pips": 8}]})
    path = opened("game.json", "--cards-at", "blue", "--read", "pips=cost", content=content)
    assert list(Card.objects.values_list("game_id", "cost")) == [("b", 8)]
    assert "pips cannot be read as upgrade" in run("cards", "import", path, "--learn", "--read", "pips=upgrade").err
    assert "a key that no card has" in run("cards", "import", path, "--learn", "--read", "pups=cost").err


def test_a_layout_is_corrected_later_and_the_file_keeps_its_data(opened, admin_client, run):
    path = opened("map.json")
    pks = list(Card.objects.values_list("pk", flat=True))
    page = Form(admin_client, rulebook_url("layout"))
    assert not page.can_confirm
    assert not page.preview().can_confirm
    answers = {lesson_key(Topic.KEY, "heal"): "field", lesson_key(Topic.EFFECT, "DAMAGE"): "PIERCE"}
    page = page.set(**{f"guess-{key}": answer for key, answer in answers.items()}).preview()
    assert page.confirm().status_code == 302
    broth = Card.objects.get(game_id="8").definition
    assert (broth.effects, broth.fields["heal"], list(Card.objects.values_list("pk", flat=True))) == ((), 3, pks)
    assert [each.script for each in Library.current().rulebook.whole.effects] == ["lose(target, value)"]
    assert run("cards", "export", path, "--check").code == 0


def test_the_home_page_lists_guesses_until_they_are_confirmed(opened, admin_client):
    opened("list.json")

    def listed():
        return text_of(admin_client.get("/admin/"), "//*[@id='unsettled']//b").split()

    assert listed() == ["DAMAGE", "FLIP_COIN", "SOOTY", "BLOCK", "APPLY_STATUS", "WEAK"]
    admin_client.post(f"{rulebook_url('confirm', 'effects')}?name=DAMAGE")
    assert listed()[0] == "FLIP_COIN"


def test_a_new_name_in_the_rulebook_leaves_the_games_spelling_alone(opened, admin_client, run):
    path = opened("list.json")
    Form(admin_client, f"{rulebook_url('edit', 'rarities')}?name=STARTER").set(name="BASIC").preview().confirm()
    Form(admin_client, f"{rulebook_url('edit', 'fields')}?name=exhaust").set(key="burns").preview().confirm()
    assert (Card.objects.first().rarity, Card.objects.get(game_id="soot").fields["burns"]) == ("BASIC", True)
    assert run("cards", "export", path, "--check").code == 0
    assert "0 changed" in run("cards", "import", path, "--merge").out.lower().replace("nothing", "0")


def test_an_upgrade_in_columns_offers_only_what_has_a_column(opened, admin_client):
    opened("game.csv", content="Id,Name,Cost,Damage,Block,Damage+\n1,Awl,1,6,2,9\n")
    form = card_form(admin_client, Card.objects.get())
    assert form.page.xpath("//input[@name='upgrade_cost']/@type") == ["hidden"]
    assert "no key for an upgraded Block" in form.set(**{"upgrade_effects-1-value": 3}).refused().text
    form.set(**{"upgrade_effects-1-value": 2, "upgrade_effects-0-value": 11}).save()
    assert fresh().endswith("1,Awl,1,6,2,11\n")


def test_history_names_no_format_when_a_layout_is_learnt_or_undone(opened, run):
    opened("list.json")
    assert run("cards", "undo").code == 0
    summaries = list(Change.objects.values_list("summary", flat=True))
    assert summaries == ["4 cards removed, rulebook changed", "4 cards added, rulebook changed"]


def test_without_targets_a_spreadsheet_is_told_that_the_effects_decide(opened, run, tmp_path):
    opened("list.json")
    (tmp_path / "aim.csv").write_text("id,target\npebble,ALL_ENEMIES\n")
    outcome = run("cards", "import", "aim.csv", "--update")
    assert "(target): is SINGLE_ENEMY, and not ALL_ENEMIES: the game's file has no target" in outcome.err + outcome.out
    (tmp_path / "hit.csv").write_text("id,effects\nlid,DAMAGE 3\n")
    assert run("cards", "import", "hit.csv", "--update").code == 0
    assert [Card.objects.get(game_id=each).target for each in ("pebble", "lid")] == ["SINGLE_ENEMY"] * 2


@pytest.mark.parametrize("options", [(), ("--learn",)])
@pytest.mark.parametrize(
    ("name", "content"), [("game.tsv", TABLE.encode()), ("game.ods", b"PK\x03\x04\xff\x81")], ids=["tsv", "ods"]
)
def test_a_kind_of_file_that_cannot_be_exported_is_not_learnt(name, content, options, run, db, tmp_path):
    (tmp_path / name).write_bytes(content)
    outcome = run("cards", "import", name, *options)
    assert outcome.code == 1
    assert ".json, .csv or .xlsx, not as" in outcome.err
    assert "--learn" not in outcome.err
    assert not Card.objects.exists()


def test_a_second_undo_says_that_the_first_was_done(opened, run):
    opened("table.csv")
    change = Change.objects.first()
    assert run("cards", "undo").code == 0
    with pytest.raises(Refused, match="already been undone"):
        plan_undo(Change.objects.get(pk=change.pk))
