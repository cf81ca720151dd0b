import dataclasses
import json
import pickle

import jsonschema
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cards.library import CardLoadError, dump_cards, limits, load_cards
from cards.library.containers import read_file, write_file
from cards.library.frozen import same_json
from cards.library.problems import refuse_errors
from cards.library.rulebook import dump_rulebook, parse_rulebook, read_rulebook, rulebook_for
from cards.library.rulebook.sentences import fill
from cards.library.schema import file_schema
from cards.library.shapes import BATTLE
from tests.card_strategies import with_one_value_replaced
from tests.rulebooks import FLURRY, RULES, STUDY, games, rulebook
from tests.samples import card, effect, file_of, upgrade


def errors(rules, *cards):
    file = read_file("cards.json", file_of(*cards), BATTLE, rulebook=rules)
    return [str(problem) for problem in file.problems(rules) if problem.is_error]


def schema_accepts(rules, *cards):
    return jsonschema.Draft202012Validator(file_schema(BATTLE, rules)).is_valid({"cards": list(cards)})


def test_a_program_reads_fields_and_parameters_with_their_defaults(write, tmp_path):
    (tmp_path / "rulebook.json").write_text(json.dumps(RULES))
    plain = card("plain", effects=[effect("FLURRY", 3)])
    study, flurry, lacking = load_cards(write(STUDY, FLURRY, plain), rulebook=tmp_path / "rulebook.json")
    assert (study.fields["tags"], study.fields["exhaust"]) == (("wits", "calm"), True)
    assert (lacking.fields["tags"], lacking.fields["exhaust"]) == ((), False)
    assert (flurry.effects[0].params["times"], lacking.effects[0].params["times"]) == (4, 2)
    assert json.loads(dump_cards([lacking])) == {"cards": [plain]}
    assert pickle.loads(pickle.dumps(study)) in {study}
    with pytest.raises(TypeError):
        study.fields["exhaust"] = False
    with pytest.raises(dataclasses.FrozenInstanceError):
        study.fields = {}


def one_field(**field):
    return {"fields": [{"key": "x", "kind": "number"} | field]}


def one_effect(**declared):
    return {"effects": [{"type": "DRAW"} | declared]}


BROKEN = [
    ({"feilds": []}, "feilds: unknown key. Did you mean fields?"),
    ({"extends": "extend"}, 'extends: unknown value "extend". Did you mean extended?'),
    ({"rarities": ["EPIC", "epic"]}, 'rarities[1]: "epic" is declared twice'),
    ({"rarities": ["rare"]}, 'rarities[0]: "rare" is RARE in other letters'),
    ({"fields": RULES["fields"] * 2}, 'fields[3].key: "exhaust" is declared twice, first as fields[0]'),
    ({"effects": RULES["effects"] * 2}, 'effects[2].type: "DRAW" is declared twice'),
    (one_field(key="Cost"), 'fields[0].key: "Cost" clashes with a built-in field'),
    (one_field(kind="bool"), "fields[0].kind: unknown value"),
    (one_field(default="two"), "fields[0].default: must be a whole number"),
    (one_field(min=3, max=2), "fields[0].max: must not be below the min"),
    (one_field(kind="choice"), "fields[0].choices: a choice needs at least one"),
    (one_field(private=True, required=True), "fields[0].private: a private field cannot be required"),
    (one_effect(text="Draw {value cards."), "effects[0].text: the { at position 6 has no partner"),
    (one_effect(text="Draw {valeu}."), "Did you mean value?"),
    (one_effect(text="{value.__class__}"), "effects[0].text: there is nothing called"),
    (one_effect(text="{value:>9999999}"), "effects[0].text: cannot read"),
    (one_effect(type="DRAW 2"), "effects[0].type: must be letters"),
    (one_effect(value=3), 'effects[0].value: must be "ignored" or an object'),
    (one_effect(params=[{"key": "value", "kind": "number"}]), 'effects[0].params[0].key: "value" clashes'),
    ({"without": ["PEIRCE"]}, 'without[0]: extended has nothing called "PEIRCE" to drop. Did you mean PIERCE?'),
    ({"allow": ["mixed"]}, "allow[0]: unknown value"),
    ({"fields": [{"key": f"f{n}", "kind": "flag"} for n in range(limits.FIELDS + 1)]}, "the limit is 100"),
    ({"effects": [{"type": f"E{n}"} for n in range(limits.EFFECT_TYPES + 1)]}, "the limit is 500"),
]


@pytest.mark.parametrize(("changes", "words"), BROKEN, ids=[words for _, words in BROKEN])
def test_a_broken_rulebook_is_refused_by_place(changes, words):
    with pytest.raises(CardLoadError) as raised:
        rulebook(**changes)
    assert words in str(raised.value)


@settings(max_examples=300)
@given(with_one_value_replaced(RULES | {"allow": ["no_effects"], "without": ["lore"], "statuses": [{"id": "HEX"}]}))
def test_a_damaged_rulebook_is_refused_or_survives_an_export(damaged):
    try:
        read = parse_rulebook(json.dumps(damaged).encode())
    except CardLoadError as error:
        assert all(str(problem).encode() for problem in error.problems)
    else:
        assert parse_rulebook(dump_rulebook(read)) == read
        jsonschema.Draft202012Validator.check_schema(file_schema(BATTLE, read))


def test_a_rulebook_adds_replaces_and_drops_by_name():
    rules = rulebook(without=["PIERCE", "CURSE"], rarities=["EPIC"], effects=[{"type": "DAMAGE", "text": "Hit."}])
    assert rules.rarities == ("COMMON", "UNCOMMON", "RARE", "EPIC")
    assert rules.types == ("ATTACK", "SKILL", "POWER", "STATUS")
    assert ("PIERCE" in rules.effects, rules.effects["DAMAGE"].sentence) == (False, "Hit.")
    assert rulebook(rarities=["BASIC", "COMMON"]).rarities == ("BASIC", "COMMON", "UNCOMMON", "RARE")
    assert (rulebook_for("blank").types, dict(rulebook_for("blank").effects)) == ((), {})


def test_a_sentence_is_filled_in_and_its_values_stay_text():
    assert (
        fill("Draw {value} {value:card|cards}. {{{who}}}", {"value": 1, "who": "{value}"}) == "Draw 1 card. {{value}}"
    )


NEEDS = {
    "mixed_targets": card(effects=[effect(), effect("BLOCK")]),
    "no_effects": card(effects=[]),
    "negative_cost": card(cost=-1),
    "effect_targets": card(effects=[effect(), effect("BLOCK") | {"target": "SELF"}]),
    "partial_upgrades": card(upgrade={"cost": 0, "exhaust": False}),
}


@pytest.mark.parametrize("allowance", NEEDS)
def test_each_allowance_lets_its_card_in(allowance):
    assert errors(rulebook(), NEEDS[allowance]) and not schema_accepts(rulebook(), NEEDS[allowance])
    assert errors(rulebook(allow=[allowance]), NEEDS[allowance]) == []
    assert schema_accepts(rulebook(allow=[allowance]), NEEDS[allowance])


def test_a_partial_upgrade_changes_only_what_it_has(write):
    data = STUDY | {"upgrade": {"cost": 0, "exhaust": False, "type": "POWER"}}
    [study] = load_cards(write(data), rulebook=rulebook(allow=["partial_upgrades"]))
    fields = {"exhaust": False, "tags": ["wits", "calm"]}
    assert study.upgraded() == dataclasses.replace(study, cost=0, type="POWER", fields=fields, upgrade=None)


UNFIT = [
    (STUDY | {"exhaust": 1}, "exhaust: must be true or false, got 1"),
    (STUDY | {"tags": ["a", 2]}, "tags[1]: must be text"),
    (STUDY | {"exhuast": True}, "exhuast: unknown key. Did you mean exhaust?"),
    (card(effects=[effect() | {"times": 2}]), "effects[0].times: unknown key"),
    (card(effects=[effect("FLURRY") | {"times": "x"}]), "effects[0].times: must be a whole number"),
    (card(effects=[effect("FLURRY", 1, 2)]), "FLURRY needs a duration of 0"),
    (card(effects=[effect("DRAW")]), "DRAW is helpful, but the card targets SINGLE_ENEMY"),
    (card(upgrade=upgrade(exhaust=True)), "upgrade.exhaust: unknown key"),
]


@pytest.mark.parametrize(("data", "words"), UNFIT, ids=[words for _, words in UNFIT])
def test_a_card_that_breaks_the_rulebook_is_refused_by_the_reader_and_the_schema(data, words):
    [error] = errors(rulebook(), data)
    assert words in error
    assert not schema_accepts(rulebook(), data)


def test_the_schema_has_no_private_field():
    assert schema_accepts(rulebook(), STUDY, FLURRY)
    assert "notes" not in json.dumps(file_schema(BATTLE, rulebook()))


def test_a_number_that_cannot_be_kept_exactly_is_refused():
    rules = rulebook(**one_field(kind="json"))
    data = file_of(card(x={"odds": [0.125]})).replace(b"0.125", b"0.1000000000000000000001")
    [problem] = read_file("cards.json", data, BATTLE, rulebook=rules).problems(rules)
    assert str(problem).startswith("cards[0] (jab) x.odds[0]: 0.1000000000000000000001 cannot be kept exactly")


def test_a_sheet_takes_fields_and_parameters_as_people_type_them():
    sheet = (
        "ID,Name,Description,Cost,Type,Rarity,Target,Effects,Texture path,Exhaust,Tags\n"
        'a,A,,1,attack,basic,single enemy,flurry 3 times=4; damage 2,a.png,TRUE,"wits, calm"\n'
    )
    [read] = read_file("cards.csv", sheet.encode(), BATTLE, rulebook=rulebook()).cards
    assert read.fields == {"exhaust": True, "tags": ["wits", "calm"]}
    assert (read.rarity, list(map(str, read.effects))) == ("BASIC", ["FLURRY 3 times=4", "DAMAGE 2"])


@pytest.mark.parametrize("name", ["cards.csv", "cards.xlsx"])
def test_a_sheet_keeps_an_upgrade_that_changes_nothing(name):
    rules = rulebook(allow=["partial_upgrades"])
    cards = read_file("cards.json", file_of(card(upgrade={}), STUDY), BATTLE, rulebook=rules).cards
    again = read_file(name, write_file(name, cards, BATTLE, rules), BATTLE, rulebook=rules)
    assert [each.get("upgrade") for each in json.loads(dump_cards(again.cards))["cards"]] == [{}, None]


@settings(max_examples=120)
@given(games, st.sampled_from(["cards.json", "cards.csv", "cards.xlsx"]))
def test_under_any_rulebook_a_file_comes_back_as_the_same_data(game, name):
    rules, cards = read_rulebook(game[0]), game[1]
    file = read_file("cards.json", file_of(*cards), BATTLE, rulebook=rules)
    refuse_errors(file.problems(rules))
    again = read_file(name, write_file(name, file.cards, BATTLE, rules), BATTLE, rulebook=rules)
    refuse_errors(again.problems(rules))
    assert same_json(json.loads(dump_cards(again.cards)), {"cards": cards})
    assert schema_accepts(rules, *cards)
