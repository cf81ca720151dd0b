"""Other games' files: what is learnt from them, and that they come back as they came."""

import csv
import io
import json
from contextlib import suppress
from dataclasses import replace

import jsonschema
import pytest
from hypothesis import example, given, settings

from cards.library import CardLoadError, EffectDefinition, UpgradeDefinition, load_cards
from cards.library.layouts.files import as_read_back, edit_game_file, read_game_file, write_game_file
from cards.library.learning import Corrections, Topic, read_learning
from cards.library.learning.lessons import lesson_key
from cards.library.problems import refuse_errors
from cards.library.rulebook import dump_rulebook, parse_rulebook, read_rulebook, rulebook_for
from cards.library.schema import file_schema
from cards.library.shapes import BATTLE
from tests.card_strategies import with_bytes_damaged
from tests.other_games import (
    BARE_LIST,
    FILES,
    MAP_BY_NUMBER,
    TABLE,
    changed_lines,
    csv_files,
    exactly,
    json_files,
    learnt_from,
)


def effects_of(card):
    return "; ".join(map(str, card.effects))


def edited(name, change, renamed=None):
    file, learnt = learnt_from(FILES[name], name)
    cards = as_read_back(change(list(file.cards)), learnt.rulebook)
    return edit_game_file(FILES[name].encode(), file, cards, learnt.rulebook, renamed or {}).decode()


def comes_back(text, name):
    """What a fresh export of the file is, once all that holds for any file has been checked."""
    file, learnt = learnt_from(text, name)
    rulebook = parse_rulebook(dump_rulebook(learnt.rulebook))
    stored = [BATTLE.from_json(json.loads(json.dumps(BATTLE.to_json(card), sort_keys=True))) for card in file.cards]
    assert read_game_file(text.encode(), rulebook).cards == as_read_back(stored, rulebook) == tuple(stored)
    assert edit_game_file(text.encode(), file, stored, rulebook, {}) == text.encode()
    assert learnt_from(text, name, rulebook)[1].rulebook == rulebook
    return write_game_file(stored, rulebook).decode(), rulebook


@settings(max_examples=60)
@given(json_files())
@example(BARE_LIST)
@example(MAP_BY_NUMBER)
def test_any_json_file_comes_back_with_the_same_data_and_fits_its_schema(text):
    written, rulebook = comes_back(text, "game.json")
    assert exactly(written) == exactly(text)
    jsonschema.Draft202012Validator(file_schema(BATTLE, rulebook)).validate(json.loads(text))


@given(csv_files())
@example(TABLE)
def test_any_csv_comes_back_with_the_same_cells(text):
    written, rulebook = comes_back(text, "game.csv")
    ours, theirs = (
        list(csv.reader(io.StringIO(t, newline=""), delimiter=rulebook.layout.delimiter)) for t in (written, text)
    )
    assert ours == theirs


def test_a_bare_list_is_read_with_its_costs_effects_and_upgrades():
    file, learnt = learnt_from(BARE_LIST)
    pebble, lid, soot, hail = file.cards
    assert (pebble.name, pebble.cost, pebble.type, effects_of(pebble.upgraded())) == ("Pebble", 1, "ATTACK", "DAMAGE 9")
    assert [card.target for card in file.cards] == ["SINGLE_ENEMY", "SELF", "SINGLE_ENEMY", "ALL_ENEMIES"]
    assert (learnt.rulebook.layout.cost_label(hail.cost), soot.fields["exhaust"], lid.upgrade) == ("X", True, None)
    assert learnt.rulebook.rarities == ("STARTER", "COMMON", "RARE")
    assert [learnt.rulebook.simulates(effect) for effect in soot.effects] == [True, False, False]
    assert {each.type for each in learnt.rulebook.whole.effects if each.guess} == {"DAMAGE", "BLOCK", "APPLY_STATUS"}


def test_a_map_is_found_beside_other_things_and_has_flat_effects():
    rake, broth, bees, _ = learnt_from(MAP_BY_NUMBER)[0].cards
    assert (rake.id, rake.name, rake.cost, rake.texture_path, effects_of(rake)) == (
        "7",
        "Rake",
        1,
        "rake.png",
        "DAMAGE 4",
    )
    assert (broth.target, effects_of(broth), bees.target) == ("SELF", "HEAL 3", "SINGLE_ENEMY")
    assert (dict(rake.fields), dict(bees.fields)) == ({}, {"exact_target": "RandomEnemy"})


def test_a_csv_is_read_by_its_own_headings():
    first, second, _ = learnt_from(TABLE, "table.csv")[0].cards
    assert (first.id, first.name, effects_of(first)) == ("101", "凿", "DAMAGE 6")
    assert (effects_of(second), dict(first.fields)) == ("BLOCK 5; DRAW 1", {"Exhaust": False, "Notes": "a; b"})


def test_keys_that_say_nothing_are_told_by_their_values():
    rows = [
        ["c_1", "Ash Toss", 1, "Attack", "Deal 6 damage to one enemy.", "a.png", [{"z": "damage", "y": 6}], "common"],
        ["c_2", "Mud Wall", 2, "Skill", "Gain 5 block this turn.", "b.png", [{"z": "block", "y": 5}], "rare"],
        ["c_3", "Poke", 1, "Attack", "Deal 2 damage to one enemy.", "c.png", [{"z": "damage", "y": 2}], "common"],
    ]
    layout = learnt_from([dict(zip("abcdefgh", row, strict=True)) for row in rows])[1].rulebook.layout
    parts = ("id", "name", "cost", "type", "description", "texturePath", "effects", "rarity")
    assert (dict(layout.keys), layout.effect_keys) == (
        dict(zip(parts, "abcdefgh", strict=True)),
        {"type": "z", "value": "y"},
    )


def test_a_flag_called_upgraded_is_no_upgrade_and_a_price_is_no_cost():
    cards = [{"id": name, "upgraded": False, "shopCost": 1, "level": 1 + (name == "c"), "damage": 2} for name in "abc"]
    assert dict(learnt_from(cards)[1].rulebook.layout.keys) == {"id": "id"}


def test_an_upgrade_of_flat_effects_keeps_those_that_it_does_not_name():
    file, _ = learnt_from([{"id": "a", "cost": 1, "damage": 3, "block": 2, "upgrade": {"damage": 5}}])
    assert effects_of(file.cards[0].upgraded()) == "DAMAGE 5; BLOCK 2"


def test_where_ids_repeat_the_name_is_the_id_and_the_numbers_are_kept():
    cards = [{"id": 3, "name": name, "cost": 1} for name in ("Awl", "Adze")]
    file, learnt = learnt_from(cards)
    assert [card.id for card in file.cards] == ["Awl", "Adze"]
    assert [(field.key, field.required) for field in learnt.rulebook.fields] == [("game_id", True)]
    assert "the key id: a field of its own, and not the id, as it repeats: 3" in map(str, learnt.lessons)
    assert json.loads(write_game_file(file.cards, learnt.rulebook)) == cards


CARD = {"id": "a", "name": "A", "cost": 1, "type": "attack", "effects": [{"type": "damage", "value": 1}]}


@pytest.mark.parametrize(
    ("name", "content", "said"),
    [
        ("a.json", {"volume": 3}, "found no list of cards: the file is an object with the keys volume"),
        (
            "a.json",
            {"enemies": [{"id": "rat", "name": "Rat", "damage": 2}]},
            "no list that looks like cards. Found enemies",
        ),
        ("a.json", [1, 2], "found no list of cards: the file is a list"),
        ("a.json", {"red": [CARD], "blue": [CARD]}, "Found red, a list of 1 object with id.*blue.*--cards-at 'red'"),
        ("a.json", CARD, "a file for each card cannot be read"),
        ("a.json", [CARD, CARD], 'id repeats "a"; name repeats "A"'),
        ("a.tres", '[gd_resource type="Resource"]', "Godot's own resource files"),
        ("a.asset", "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n", "Unity's own resource files"),
        ("a.csv", "1,Jab,2\n2,Hop,3\n", "found no headings"),
        ("a.csv", 'ID,Name\n1,Jab\n2,"Hop\n3,Nip\n', "row 3: a quotation mark is misplaced"),
    ],
)
def test_a_file_that_cannot_be_learnt_says_what_was_found(name, content, said):
    text = content if isinstance(content, str) else json.dumps(content)
    with pytest.raises(CardLoadError, match=said):
        read_learning(name, text.encode(), rulebook_for("base"))


@pytest.mark.parametrize("name", FILES)
def test_changing_one_number_changes_just_that_number(name):
    def stronger(cards):
        return [replace(cards[0], effects=(replace(cards[0].effects[0], value=77),)), *cards[1:]]

    [(before, after)] = changed_lines(FILES[name], edited(name, stronger))
    assert after.replace("77", "4" if name == "map.json" else "6") == before


@pytest.mark.parametrize("name", FILES)
def test_adding_and_removing_a_card_leave_the_others_alone(name):
    added = edited(name, lambda cards: [cards[0], replace(cards[0], id="500"), *cards[1:]])
    lines = iter(added.splitlines())
    assert all(line in lines for line in FILES[name].splitlines())
    file, learnt = learnt_from(added, name)
    others = [card for card in file.cards if card.id != "500"]
    assert len(others) == len(file.cards) - 1
    assert edit_game_file(added.encode(), file, others, learnt.rulebook, {}).decode() == FILES[name]


def test_a_new_id_changes_the_key_of_the_map_and_stays_a_number():
    text = edited("map.json", lambda cards: [replace(cards[0], id="70"), *cards[1:]], {"7": "70"})
    assert text == MAP_BY_NUMBER.replace('"7": {"Id": 7,', '"70": {"Id": 70,')


def test_a_quirk_lasts_only_as_long_as_its_value():
    file, learnt = learnt_from([{"id": "a", "cost": 1}, {"id": "b", "cost": 2}, {"id": "c"}])
    cards = [file.cards[2], replace(file.cards[2], id="d", cost=3)]
    assert json.loads(write_game_file(cards, learnt.rulebook)) == [{"id": "c"}, {"id": "d", "cost": 3}]


def test_a_csv_in_a_code_page_is_written_in_it():
    data = TABLE.lstrip("\ufeff").encode("gbk")
    file, learnt = read_learning("a.csv", data, rulebook_for("base"), encoding="gbk")
    assert write_game_file(read_game_file(data, learnt.rulebook).cards, learnt.rulebook) == data
    with pytest.raises(ValueError, match="is in gbk, which has no"):
        write_game_file([replace(file.cards[0], name="🗡")], learnt.rulebook)


@pytest.mark.parametrize(
    ("name", "changes", "said"),
    [
        ("map.json", {"id": "rake"}, "must be a whole number, as the game's ids are"),
        ("map.json", {"description": "Hi"}, "has no place for this"),
        ("map.json", {"target": "ALL_ENEMIES"}, "the game has no target that means ALL_ENEMIES"),
        ("map.json", {"effects": [EffectDefinition("DAMAGE", 1)] * 2}, "has one DAMAGE for a card"),
        ("table.csv", {"effects": [EffectDefinition("DAMAGE", 1)] * 3}, "has room for 2 effects"),
        ("list.json", {"fields": {"as written": "[1]"}}, "leave it as it was"),
    ],
)
def test_a_card_cannot_have_what_the_games_file_has_no_place_for(name, changes, said):
    file, learnt = learnt_from(FILES[name], name)
    [problem] = BATTLE.validate(replace(file.cards[0], **changes), learnt.rulebook)
    assert said in problem.message


def test_without_learning_what_is_new_is_refused_by_the_games_own_keys():
    rulebook = learnt_from(BARE_LIST)[1].rulebook
    text = BARE_LIST.replace('"X"', '"Y"').replace('"op": "block"', '"op": "parry"').replace('"exhaust"', '"target"')
    places = [problem.place for problem in read_game_file(text.encode(), rulebook).problems(rulebook)]
    assert places == ["cards[1] (lid) effects[0].op", "cards[2] (soot) target", "cards[3] (hail) energyCost"]


def test_a_status_that_is_learnt_later_joins_the_guessed_script():
    rulebook = learnt_from(BARE_LIST)[1].rulebook
    later = learnt_from(BARE_LIST.replace("sooty", "vulnerable"), rulebook=rulebook)[1]
    [applying] = (each for each in later.rulebook.whole.effects if each.type == "APPLY_STATUS")
    assert (later.summary, applying.script[0]) == ("1 new status", "if status == WEAK or status == VULNERABLE:")


def test_a_program_loads_the_games_file_by_its_rulebook(tmp_path):
    (tmp_path / "table.csv").write_bytes(TABLE.encode())
    file, learnt = learnt_from(TABLE, "table.csv")
    assert load_cards(tmp_path / "table.csv", rulebook=learnt.rulebook.to_json()) == file.cards


@pytest.mark.parametrize(
    ("broken", "place"),
    [
        ({"keys": {}}, "layout.keys"),
        ({"keys": {"id": 3}}, "layout.keys.id"),
        ({"spellings": {"cost": {"x": "X"}}}, "layout.spellings.cost.x"),
        ({"spellings": {"target": {"FOE": "foe"}}}, "layout.spellings.target.FOE"),
        ({"encoding": "morse"}, "layout.encoding"),
        ({"effect_form": "text"}, "layout.separators"),
    ],
)
def test_a_broken_layout_is_refused_at_its_place(broken, place):
    rules = learnt_from(BARE_LIST)[1].rulebook.to_json()
    with pytest.raises(CardLoadError) as refusal:
        read_rulebook(rules | {"layout": rules["layout"] | broken})
    assert [problem.place for problem in refusal.value.problems] == [place]


def test_an_edit_to_an_effect_after_an_empty_column_reaches_the_file():
    text = "Id,Cost,Effect1,Value1,Effect2,Value2\n1,1,damage,2,draw,1\n2,1,,,draw,1\n"
    file, learnt = learnt_from(text, "a.csv")
    card = replace(file.cards[1], effects=[EffectDefinition("DRAW", 3)])
    assert effects_of(as_read_back([card], learnt.rulebook)[0]) == "DRAW 3"


@pytest.mark.parametrize(("ids", "nothing"), [([4, 5], -1), (["jab", "jab2"], "")])
def test_an_upgrade_that_is_a_card_of_its_own_is_linked_by_its_id(ids, nothing):
    cards = [{"id": ids[0], "cost": 1, "upgradeId": ids[1]}, {"id": ids[1], "cost": 0, "upgradeId": nothing}]
    file, learnt = learnt_from(cards)
    assert [dict(card.fields) for card in file.cards] == [{"upgradeId": str(ids[1])}, {}]
    assert [field.kind for field in learnt.rulebook.whole.fields] == ["card"]
    assert json.loads(write_game_file(file.cards, learnt.rulebook)) == cards


def test_a_csv_as_people_type_it_is_understood_and_keeps_each_line_end():
    text = 'ID, Name, Cost\r\n1, Jab,２\n2,"Two\nlines",1E+00\r\n3, Hop, 1.0'
    file, learnt = learnt_from(text, "a.csv")
    assert [(card.name, card.cost) for card in file.cards] == [("Jab", 2), ("Two lines", 1), ("Hop", 1)]
    cards = [replace(file.cards[0], cost=5), *file.cards[1:]]
    assert edit_game_file(text.encode(), file, cards, learnt.rulebook, {}).decode() == text.replace("２", "5")


@given(with_bytes_damaged(BARE_LIST.encode()) | with_bytes_damaged(MAP_BY_NUMBER.encode()))
def test_a_damaged_file_is_refused_or_kept_whole(data):
    with suppress(CardLoadError):
        file, learnt = read_learning("game.json", data, rulebook_for("base"))
        refuse_errors(file.problems(learnt.rulebook))
        assert read_game_file(write_game_file(file.cards, learnt.rulebook), learnt.rulebook).cards == file.cards


def test_an_upgrade_may_have_just_the_new_numbers_of_its_effects():
    file, learnt = learnt_from([CARD | {"upgrade": {"effects": [{"value": 4}]}}])
    assert effects_of(file.cards[0].upgraded()) == "DAMAGE 4"
    assert json.loads(write_game_file(file.cards, learnt.rulebook))[0]["upgrade"] == {"effects": [{"value": 4}]}


def test_an_upgrade_that_adds_to_the_numbers_is_kept_and_not_misread():
    [card] = learnt_from([{"id": "a", "cost": 1, "damage": 6, "upgrade": {"damage": "+3"}}])[0].cards
    assert (card.upgrade, card.fields["game_upgrade"]) == (None, {"damage": "+3"})


def test_an_upgrade_in_columns_of_its_own_is_read_and_written_there():
    text = "Id,Cost,Damage,Block,Cost+,Damage+,Upgrade Block\n1,2,6,5,1,9,2\n2,1,4,0,0,0,0\n"
    file, learnt = learnt_from(text, "a.csv")
    first, second = file.cards
    assert (effects_of(first), effects_of(first.upgraded())) == ("DAMAGE 6; BLOCK 5", "DAMAGE 9; BLOCK 5")
    assert (first.upgrade.cost, first.fields["Upgrade Block"], second.upgrade) == (1, 2, None)
    cheaper = replace(second, upgrade=UpgradeDefinition(cost=0))
    assert write_game_file([first, cheaper], learnt.rulebook).decode() == text.replace("4,0,0,0,0", "4,0,0,4,0")
    [problem] = BATTLE.validate(replace(first, upgrade=UpgradeDefinition(effects=first.effects[:1])), learnt.rulebook)
    assert problem.message == "the game's file has no key for an upgraded Block"


def test_filling_a_blank_cell_leaves_a_file_that_reads_as_the_export():
    text = "Id,Cost,Art,Set\na,2,a.png,core\nb,, ,core\n"
    file, learnt = learnt_from(text, "a.csv")
    cards = as_read_back([file.cards[0], replace(file.cards[1], cost=3)], learnt.rulebook)
    written = edit_game_file(text.encode(), file, cards, learnt.rulebook, {})
    assert (written.decode(), read_game_file(written, learnt.rulebook).cards) == (text.replace("b,,", "b,3,"), cards)


def test_a_file_from_godot_has_every_number_with_a_point():
    text = json.dumps([{"id": n + 1.0, "cost": 1.0, "damage": 6.0 * n, "block": 5.0 - 5 * n} for n in (0, 1)])
    assert [(card.id, effects_of(card)) for card in learnt_from(text)[0].cards] == [("1", "BLOCK 5"), ("2", "DAMAGE 6")]
    assert exactly(comes_back(text, "game.json")[0]) == exactly(text)


def test_minus_one_is_no_effect_in_a_game_that_has_no_other_way_to_say_so():
    cards = [
        {"id": "a", "damage": 6, "block": -1, "strength": 0},
        {"id": "b", "damage": -1, "block": 5, "strength": -1},
    ]
    assert list(map(effects_of, learnt_from(cards)[0].cards)) == ["DAMAGE 6", "BLOCK 5; STRENGTH -1"]
    assert json.loads(comes_back(json.dumps(cards), "game.json")[0]) == cards


@pytest.mark.parametrize(
    ("upgrade", "is_played"),
    [
        ({"damage": 9}, True),
        ({"cost": 0}, True),
        ({"damage": 3}, False),
        ({"cost": -1}, False),
        ({"damageBonus": 3}, False),
    ],
)
def test_an_upgrade_whose_numbers_are_added_is_not_taken_for_the_upgraded_card(upgrade, is_played):
    cards = [{"id": "a", "cost": 1, "damage": 6, "upgrade": upgrade}, {"id": "b", "cost": 2, "damage": 20}]
    assert (learnt_from(cards)[0].cards[0].upgrade is not None) == is_played


def test_chinese_headings_name_an_upgraded_value_and_a_picture():
    card = learnt_from("编号,名称,费用,伤害值,升级后伤害值,图片路径\n1,凿,1,6,9,icon/a\n", "game.csv")[0].cards[0]
    assert ([effect.value for effect in card.upgraded().effects], card.texture_path) == ([9], "icon/a")


def test_columns_of_effects_and_values_are_paired_by_their_numbers():
    text = "id,cost,effect_1,effect_2,value_2,value_1\na,1,Damage,Draw,1,6\n"
    assert effects_of(learnt_from(text, "game.csv")[0].cards[0]) == "DAMAGE 6; DRAW 1"


def test_a_cost_that_cannot_be_read_is_pointed_out():
    lessons = learnt_from([{"id": "a", "cost": {"energy": 1}, "damage": 6}])[1].lessons
    assert any("not the cost" in str(lesson) and not lesson.says_little for lesson in lessons)


def test_a_guessed_script_is_guessed_again_when_a_key_that_it_reads_is_corrected():
    cards = [{"id": "a", "damage": 6, "hits": 2}]
    guessed = learnt_from(cards)[1].rulebook
    corrections = Corrections(guesses={lesson_key(Topic.KEY, "hits"): "cost"})
    file, corrected = learnt_from(cards, rulebook=guessed, corrections=corrections)
    assert "card.hits" in str(guessed.whole.effects[0].script)
    assert (file.cards[0].cost, corrected.rulebook.whole.effects[0].script) == (2, ("attack(target, value)",))
