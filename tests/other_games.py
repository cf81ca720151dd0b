"""Invented card files in the shapes of other games, and a strategy that generates more."""

import csv
import io
import json

from hypothesis import strategies as st

from cards.library.learning import read_learning
from cards.library.rulebook import rulebook_for

BARE_LIST = """[
    {
        "id": "pebble",
        "name": "Pebble",
        "energyCost": 1,
        "type": "Attack",
        "rarity": "starter",
        "effects": [{"op": "damage", "amount": 6}],
        "upgraded": {"effects": [{"op": "damage", "amount": 9}]}
    },
    {
        "id": "lid",
        "name": "Lid",
        "energyCost": 1,
        "type": "Skill",
        "rarity": "starter",
        "effects": [{"op": "block", "amount": 5}]
    },
    {
        "id": "soot",
        "name": "Soot",
        "energyCost": 0,
        "type": "Skill",
        "rarity": "rare",
        "exhaust": true,
        "effects": [
            {"op": "apply_status", "status": "weak", "amount": 2, "target": "enemy"},
            {"op": "apply_status", "status": "sooty", "amount": 1, "target": "enemy"},
            {"op": "flip_coin", "odds": 0.50}
        ]
    },
    {
        "id": "hail",
        "name": "Hail",
        "energyCost": "X",
        "type": "Attack",
        "rarity": "common",
        "effects": [{"op": "damage", "amount": 4, "target": "all_enemies", "per_energy": true}]
    }
]
"""
MAP_BY_NUMBER = """{
  "version": 3,
  "data": {
    "7": {"Id": 7, "Title": "Rake", "Mana": 1, "Aim": "Enemy", "Icon": "res://rake.png", "damage": 4, "heal": 0},
    "8": {"Id": 8, "Title": "Broth", "Mana": 2, "Aim": "Self", "Icon": "", "damage": 0, "heal": 3},
    "9": {"Id": 9, "Title": "Bees", "Mana": 2, "Aim": "RandomEnemy", "Icon": "", "damage": 7, "heal": 0},
    "12": {"Id": 12, "Title": "Hoe", "Mana": 0, "Aim": "Enemy", "Icon": "", "damage": 2, "heal": 0}
  },
  "relics": [{"id": "cup", "name": "Cup"}]
}
"""
TABLE = (
    "\ufeff编号;名称;费用;Effect 1;Value 1;Effect 2;Value 2;Exhaust;Notes\r\n"
    "int;string;int;string;int;string;int;bool;string\r\n"
    '101;凿;1;Damage;6;None;0;FALSE;"a; b"\r\n'
    ";;;;;;;;\r\n"
    "102;篱;X;Block;5;Draw;1;TRUE;\r\n"
    "103;簸;2;Damage;8;None;0;FALSE;\r\n"
)
FILES = {"list.json": BARE_LIST, "map.json": MAP_BY_NUMBER, "table.csv": TABLE}


def learnt_from(content, name="game.json", rulebook=None, **options):
    """The file and what was learnt from it, which must leave no error."""
    text = content if isinstance(content, str) else json.dumps(content)
    file, learnt = read_learning(name, text.encode(), rulebook or rulebook_for("base"), **options)
    assert [str(problem) for problem in file.problems(learnt.rulebook) if problem.is_error] == []
    return file, learnt


def exactly(text):
    """The JSON's data, with the order of its keys and the spelling of its fractions."""
    return json.loads(text, object_pairs_hook=list, parse_float=str)


def changed_lines(old, new):
    return [(a, b) for a, b in zip(old.splitlines(), new.splitlines(), strict=True) if a != b]


_TEXTS = st.sampled_from(["", " ", "Deal 6 damage.", 'A "b", c; d', "two\r\nlines", "烈火", "=1", "007", "null"])
_ODD = st.sampled_from([None, True, 0, -3, 2**40, 0.25, 6.0, "5", "X", [], ["a", "B"], {"z": 1, "a": [{}]}]) | _TEXTS
_KEYS = {
    "id": ["id", "Id", "ID", "idName"],
    "name": ["name", "Name", "title"],
    "text": ["description", "desc"],
    "cost": ["cost", "energyCost", "energy_cost", "Energy", "费用"],
    "type": ["type", "Card Type"],
    "target": ["target", "Target Type"],
    "art": ["art", "Image", "textureStr"],
    "upgrade": ["upgrade", "upgraded"],
    "kind": ["type", "kind", "op", "effectType"],
    "amount": ["value", "amount"],
}


@st.composite
def _objects(draw, usual):
    """An object with some of these keys, mostly in this order."""
    pairs = [(key, draw(value)) for key, value in usual.items() if draw(st.integers(0, 7)) < 7]
    return dict(draw(st.permutations(pairs)) if draw(st.integers(0, 5)) == 5 else pairs)


@st.composite
def _cards(draw, *, flat_only):
    keys = {part: draw(st.sampled_from(names)) for part, names in _KEYS.items()}
    kinds, amounts = st.sampled_from(["damage", "block", "apply_buff", "Draw", "odd one", 3]), st.integers(-1, 9)
    targets = st.sampled_from(["enemy", "self", "none", "all_enemies", "random_enemy"])
    effect = {keys["kind"]: kinds, keys["amount"]: amounts | amounts | _ODD, "target": targets, "turns": amounts}
    effect |= {"status": st.sampled_from(["weak", "Weak", "mossy"]), "if": _ODD}
    packed = st.sampled_from(["", "damage:6", "block:5;draw:1", "damage:2; stun"])
    effects = {
        "flat": {"damage": amounts, "block": amounts},
        "text": {"effects": packed},
        "slots": {"Effect1": kinds.map(str), "Value1": amounts},
        "list": {"effects": st.lists(_objects(effect), max_size=3)},
        "map": {"effects": st.dictionaries(kinds.map(str), amounts, max_size=2)},
    }
    usual = {}
    for form in draw(st.lists(st.sampled_from(list(effects)[: 3 if flat_only else 5]), min_size=1, max_size=2)):
        usual |= effects[form]
    usual |= {
        keys["name"]: st.sampled_from(["Jab", "Água", "Jab+"]),
        keys["text"]: _TEXTS,
        keys["cost"]: amounts | st.sampled_from([1, "X", "2", None]),
        keys["type"]: st.sampled_from(["attack", "Attack", "Skill", "攻击"]),
        keys["target"]: targets,
        keys["art"]: st.sampled_from(["", "a/b.png", "a\\b.png"]),
        draw(st.sampled_from(["notes", "rarity", "lore", "Upgrade.x", "exhaust"])): _TEXTS if flat_only else _ODD,
    }
    if draw(st.integers(0, 2)) == 2:
        usual |= {f"upgraded_{key}": usual[key] for key in (keys["cost"], keys["text"], "effects") if key in usual}
        usual["damage+"] = st.sampled_from([0, 12, 15])
    elif not flat_only:
        usual[keys["upgrade"]] = draw(st.sampled_from([_objects(dict(usual)) | st.none(), st.booleans()]))
    ids = draw(st.sampled_from([[7, 21, 3], ["a", "b c", "Ç"], ["1", "02", "3"]]))[: draw(st.integers(1, 3))]
    return keys["id"], [{keys["id"]: each, **draw(_objects(usual))} for each in ids]


@st.composite
def json_files(draw):
    id_key, cards = draw(_cards(flat_only=False))
    by_id = {str(card[id_key]): card for card in cards}
    held = draw(st.sampled_from([cards, [None, *cards], by_id]))
    wrapped = draw(st.sampled_from([held, {"v": 1.5, "cards": held, "z": []}, {"game": {"cards": held}}]))
    return json.dumps(wrapped, indent=draw(st.sampled_from([None, 2, "\t"])), ensure_ascii=draw(st.booleans()))


@st.composite
def csv_files(draw):
    _, cards = draw(_cards(flat_only=True))
    out, headings = io.StringIO(), list({key: None for card in cards for key in card})
    options = {"delimiter": draw(st.sampled_from(",;")), "lineterminator": draw(st.sampled_from(["\n", "\r\n"]))}
    writer = csv.writer(out, quoting=draw(st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])), **options)
    writer.writerow([*headings, "Set", "Copies"])
    for card in cards:
        writer.writerows([[*map(card.get, headings), "core", 2], *[[]] * draw(st.integers(0, 1))])
    return out.getvalue()
