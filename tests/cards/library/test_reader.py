import dataclasses
import json
import os
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cards.library import CardLibrary, CardLoadError, Format, dump_cards, limits, load_cards
from cards.library.reader import read_json
from cards.library.shapes import BATTLE, SHAPES
from tests.card_strategies import with_bytes_damaged, with_one_value_replaced
from tests.processes import MANAGE
from tests.samples import card, definition, duel_card, effect, file_of, gwent_card, upgrade

CARD = card(name="Éclat // not a comment, ]")
TEXT = json.dumps({"cards": [CARD]}, indent=1, ensure_ascii=False)


def swap(old, new):
    assert old in TEXT
    return TEXT.replace(old, new, 1).encode()


QUIET = {
    "crlf": TEXT.replace("\n", "\r\n").encode(),
    "tabs": json.dumps({"cards": [CARD]}, indent="\t").encode(),
    "minified, sorted and escaped": json.dumps({"cards": [CARD]}, separators=",:", sort_keys=True).encode(),
    "no duration": file_of(CARD | {"effects": [{"type": "DAMAGE", "value": 6}]}),
}
WARNED = {
    "line comment": swap('"cost"', '// "why\n"cost"'),
    "block comment": swap('"cost"', '/* [\n */ "cost"'),
    "trailing comma": swap('"duration": 0', '"duration": 0,'),
    "quoted number": swap('"cost": 1', '"cost": "1"'),
    "decimal": swap('"cost": 1', '"cost": 1.0'),
    "other key": swap("{", '{"version": 2,'),
    "backslashes": swap("images/cards/", "images\\\\cards\\\\"),
}
REPAIRED = {
    **{encoding: TEXT.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")},
    "lower case": swap('"ATTACK"', '"attack"'),
    "padded": swap('"ATTACK"', '" Attack "'),
    "key case": swap('"texturePath"', '"TexturePath"'),
    "list key case": swap('"cards"', '"Cards"'),
}
REFUSED = [
    *((swap('"cost": 1', f'"cost": {n}'), "(jab) cost: must be") for n in ("1.5", "true", "NaN", '""', "2147483648")),
    (swap('"cost": 1', '"cost": 1.00000000000000000001'), "whole number"),
    (swap('"cost": 1', f'"cost": {"9" * 5000}'), "at most"),
    (swap('"cost": 1', '"cost": 1e999999999'), "at most"),
    (swap('"cost"', '"costs"'), "costs: unknown key. Did you mean cost?"),
    (swap('"DAMAGE"', '"DAMGE"'), 'effects[0].type: unknown value "DAMGE". Did you mean DAMAGE?'),
    (swap('"cost": 1', '"cost": 1, "cost": 1'), "cost: the key appears twice"),
    (swap('"cost": 1', '"cost": 1, "Cost": 2'), "Cost: the key appears twice"),
    (file_of(card(), card("b"), card()), 'cards[2] (jab) id: "jab" is already the id of cards[0]'),
    (file_of(card(effects=[{"value": 1}])), "effects[0].type: is required"),
    (file_of(card(effects=[{"type": "DAMAGE"}])), "effects[0].value: is required"),
    (file_of(card(description=None)), "description: is required"),
    (file_of(card(upgrade=upgrade(target="SELF"))), "upgrade.target: unknown key"),
    (b"", "the file is empty"),
    (b"{}", 'the "cards" list is missing'),
    (b"[]", "must be an object"),
    (file_of(), "the list is empty"),
    (file_of(7), "cards[0]: a card must be an object"),
    (file_of(card(description="a\0")), "NUL"),
    (file_of(card(name="\ud800")), "lone surrogate"),
    (b'/* one\ntwo */ {"cards": [\n  {"id" "x"}]}', "line 3, column 9: not valid JSON"),
    (TEXT.encode().replace(b"Deal", b"D\xe9al"), "line 6: byte 0xE9 is not valid UTF-8"),
    (b'{"cards":' + b"[" * 100_000, "32 levels"),
    (b'{"cards":[' + b"0," * limits.CARDS + b"0]}", "limit is 100,000"),
    (file_of(gwent_card()), "looks like a file of Gwent cards"),
    (file_of(duel_card()), "--ruleset duel"),
]


@pytest.mark.django_db
@pytest.mark.parametrize("name", [*QUIET, *WARNED, *REPAIRED])
def test_files_as_people_save_them(name, run, tmp_path):
    (path := tmp_path / "cards.json").write_bytes((QUIET | WARNED | REPAIRED)[name])
    checked, imported = run("cards", "check", path), run("cards", "import", path)
    assert (checked.code, "warning" in checked.err) == (int(name in REPAIRED), name in WARNED)
    assert (imported.code, "warning" in imported.err) == (0, name not in QUIET)
    assert json.loads(run("cards", "export", "-").out) == {"cards": [CARD]}


@pytest.mark.django_db
@pytest.mark.parametrize(("data", "words"), REFUSED, ids=[words for _, words in REFUSED])
@pytest.mark.parametrize("command", ["import", "check"])
def test_what_has_no_one_meaning_is_refused(command, data, words, run, tmp_path):
    (path := tmp_path / "cards.json").write_bytes(data)
    outcome = run("cards", command, path)
    assert outcome.code == 1
    assert words in outcome.err


def test_a_file_past_the_size_limit_is_refused_unread(tmp_path):
    with (path := tmp_path / "big.json").open("wb") as file:
        file.truncate(limits.FILE_BYTES + 1)
    with pytest.raises(CardLoadError, match="limit of 64 MB"):
        load_cards(path)


def test_a_refusal_has_every_problem_and_prints_a_hundred(write):
    with pytest.raises(CardLoadError) as raised:
        load_cards(write(*(card(f"c{n}", cost=-1) for n in range(130))))
    assert len(raised.value.problems) == 130
    assert str(raised.value).splitlines()[100:] == ["… and 30 more"]


def test_a_message_cannot_steer_a_terminal(write):
    with pytest.raises(CardLoadError) as raised:
        load_cards(write(card(**{"\x1b[2J": 1}, type="\x9b")))
    assert not {"\x1b", "\x9b"} & set(str(raised.value))


def test_a_timed_heal_alone_does_not_make_a_file_extended(write):
    path = write(card(target="SELF", effects=[effect("HEAL", 2, 3)]))
    with pytest.raises(CardLoadError, match="--format extended"):
        load_cards(path)
    assert CardLibrary(load_cards(path, "extended")).get_card("jab").effects[0].duration == 3


def test_null_and_blank_mean_absent(write):
    assert load_cards(write(card(lore=" ", upgrade=None))) == (definition(card()),)


def test_the_layout_is_exact():
    data = card(name="É", effects=[effect(), effect("POISON", 3, 2)], lore="Old.", upgrade=upgrade())
    assert dump_cards([definition(data)]).decode() == (
        """{
  "cards": [
    {
      "id": "jab",
      "name": "É",
      "description": "Deal 6 damage.",
      "lore": "Old.",
      "cost": 1,
      "type": "ATTACK",
      "rarity": "COMMON",
      "target": "SINGLE_ENEMY",
      "effects": [
        { "type": "DAMAGE", "value": 6, "duration": 0 },
        { "type": "POISON", "value": 3, "duration": 2 }
      ],
      "texturePath": "images/cards/jab.png",
      "upgrade": {
        "name": "Jab+",
        "description": "Deal 9 damage.",
        "cost": 1,
        "rarity": "COMMON",
        "effects": [
          { "type": "DAMAGE", "value": 9, "duration": 0 }
        ]
      }
    }
  ]
}
"""
    )


def test_a_library_is_frozen_and_valid():
    jab = definition(card())
    service = CardLibrary([dataclasses.replace(jab, effects=list(jab.effects))])
    assert service.get_all_cards() == (jab,)
    assert [service.get_card(id) for id in (None, "", " ", "Jab")] == [None] * 4
    with pytest.raises(dataclasses.FrozenInstanceError):
        service.get_card("jab").effects[0].value = 7
    with pytest.raises(CardLoadError, match="already the id"):
        CardLibrary([jab, jab])
    with pytest.raises(CardLoadError, match="whole number"):
        CardLibrary([dataclasses.replace(jab, cost=True)])


def test_the_library_loads_without_django():
    code = (
        "import sys, cards.library as l; print(len(l.load_cards('fixtures/cards.json')) > 6, 'django' in sys.modules)"
    )
    done = subprocess.run(
        [sys.executable, "-c", code], cwd=MANAGE.parent, env=os.environ, capture_output=True, text=True
    )
    assert done.stdout.split() == ["True", "False"]


SAMPLES = {"battle": card(lore="Old.", upgrade=upgrade()), "gwent": gwent_card(description="x"), "duel": duel_card()}


@pytest.mark.parametrize("ruleset", SAMPLES)
@settings(max_examples=300)
@given(st.data())
def test_a_damaged_file_is_refused_or_survives_an_export(ruleset, data):
    sample, shape = SAMPLES[ruleset], SHAPES[ruleset]
    content = data.draw(with_one_value_replaced(sample).map(file_of) | with_bytes_damaged(file_of(sample)))
    try:
        file = read_json(content, shape)
        problems = file.problems(Format.EXTENDED)
    except CardLoadError as error:
        problems = error.problems
    assert all(str(problem).encode() for problem in problems)
    if not any(problem.is_error for problem in problems):
        assert read_json(dump_cards(file.cards), shape).cards == file.cards


def test_the_loader_tests_get_the_games_verdicts(game_files, run):
    verdicts = {path.stem: run("cards", "check", path) for path in (game_files / "loader-tests").iterdir()}
    assert {name for name, outcome in verdicts.items() if outcome.code == 0} == {"optional_lore"}
    problems = read_json((game_files / "loader-tests/invalid_card.json").read_bytes(), BATTLE).problems(Format.BASE)
    assert [p.path[0] for p in problems if p.is_error] == ["id", "name", "cost", "effects", "texturePath"]
