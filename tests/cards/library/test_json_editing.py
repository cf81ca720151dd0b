"""Editing JSON text: only what changed is rewritten, and new values look like their neighbours."""

import copy
import json
import re
from dataclasses import dataclass
from random import Random

import pytest

from cards.library.jsonedit import edit_json
from cards.library.jsonfile import parse_json


def read(text):
    return parse_json(text.encode())[0]


def by_id(item):
    return item.get("id") if isinstance(item, dict) else None


def edited(text, new, old=None, **options):
    return edit_json(text, read(text) if old is None else old, new, key=by_id, **options)


@pytest.mark.parametrize(
    ("text", "new", "expected"),
    [
        ('{ "a" :1.0e0,"b":\t2 }', {"a": read("1.0e0"), "b": 3}, '{ "a" :1.0e0,"b":\t3 }'),
        ('{"a": 1}', {"a": True}, '{"a": true}'),
        (
            r'["\u00C9p\u00e9e \ud83d\ude00 6\u0027s"]',
            ["Épée 😀 7é's"],
            r'["\u00C9p\u00e9e \ud83d\ude00 7\u00e9\u0027s"]',
        ),
        (r'["a\/b"]', ["a/b", "c/d"], r'["a\/b", "c\/d"]'),
        ("[1, 2, 3]", [2, 3], "[2, 3]"),
        ("[1, 2, 3]", [3, 1, 2], "[3, 1, 2]"),
        ("[ 1 ]", [0, 1], "[ 0, 1 ]"),
        ("[\r\n\t1\r\n]", [1, 2], "[\r\n\t1,\r\n\t2\r\n]"),
        ("[\n  1,\n]", [1, 2], "[\n  1,\n  2,\n]"),
        ("[ 1\n, 2\n]", [2, 3, 1], "[ 2\n, 3\n, 1\n]"),
        ("[\n  1\n]", [], "[]"),
        ("[\n  1 // one\n]", [1, 2], "[\n  1, // one\n  2\n]"),
        ("[\n  1, // one\n  2 // two\n]", [1], "[\n  1 // one\n]"),
        ("[1, // one\n 2]", [2, 1], "[2,\n 1 // one\n]"),
        ("[\n  // one\n  1,\n  // two\n  2\n]", [2, 1], "[\n  // two\n  2,\n  // one\n  1\n]"),
        ("[\n  0,\n\n  // Rares\n  1,\n  2\n]", [0, 2], "[\n  0,\n\n  // Rares\n  2\n]"),
        ("[\n  0,\n  // Rares\n  1\n]", [0], "[\n  0\n  // Rares\n]"),
        ("[4 /* a */, 4 /* b */]", [5, 4], "[5 /* a */, 4 /* b */]"),
        ('{"a": 1, "b": 2,\n "c": 3, "d": 4}', {"a": 1, "b": 2, "d": 4}, '{"a": 1, "b": 2,\n "d": 4}'),
        ('{"a":[],"b":1}', {"a": [{"x": 1, "y": [1, 2]}], "b": 1}, '{"a":[{"x":1,"y":[1,2]}],"b":1}'),
        ('{\n\t"a": 1\n}', {"a": 1, "b": {"c": [1, 2]}}, '{\n\t"a": 1,\n\t"b": {\n\t\t"c": [1, 2]\n\t}\n}'),
    ],
)
def test_only_the_change_is_written(text, new, expected):
    assert edited(text, new) == expected


def test_keys_that_the_reader_ignores_or_fills_in_stay_as_they_are():
    text = '{"v": 2, "hits": [{ "n": 1 }]}'
    old = {"hits": [{"n": 1, "turns": 0}]}
    more = {"hits": [{"n": 2, "turns": 0}, {"n": 3, "turns": 0}, {"n": 4, "turns": 1}]}
    assert edited(text, more, old) == '{"v": 2, "hits": [{ "n": 2 }, { "n": 3 }, { "n": 4, "turns": 1 }]}'
    assert edited(text, {"hits": [{"n": 1, "turns": 2}]}, old) == '{"v": 2, "hits": [{ "n": 1, "turns": 2 }]}'


def test_a_new_item_has_the_key_order_and_lines_of_the_one_before_it():
    text = '[\n  {"id": "a"},\n  { "n": 1, "id": "b", // why\n    "tags": [ 1 ] }\n]'
    old = [{"id": "a"}, {"id": "b", "n": 1, "tags": [1]}]
    added = edited(text, [*old, {"id": "c", "n": 2, "tags": [2, 3]}], old)
    assert added == text[:-2] + ',\n  { "n": 2, "id": "c",\n    "tags": [ 2, 3 ] }\n]'


def test_a_renamed_item_keeps_its_text_and_a_replaced_one_does_not():
    text, new = '[{"id": "a", /* why */ "n": 1}]', [{"id": "b", "n": 1}]
    assert edited(text, new, renamed={"a": "b"}) == text.replace('"a"', '"b"')
    assert edited(text, new) == '[{"id": "b", "n": 1}]'


def test_a_map_by_id_can_be_renamed_reordered_and_added_to():
    text = '{\n "a": { "n": 1 }, // first\n "b": { "n": 2 },\n "c": { "n": 3 }\n}'
    new = {"c": {"n": 3}, "b": {"n": 2}, "z": {"n": 1}, "d": {"n": 4}}
    expected = '{\n "c": { "n": 3 },\n "b": { "n": 2 },\n "z": { "n": 1 }, // first\n "d": { "n": 4 }\n}'
    assert edited(text, new, renamed={"a": "z"}) == expected


def random_value(random, depth=0):
    kind = random.randrange(6 if depth < 3 else 4)
    if kind == 4:
        return [random_value(random, depth + 1) for _ in range(random.randrange(4))]
    if kind == 5:
        return {name: random_value(random, depth + 1) for name in random.sample(["", *"abcdé"], random.randrange(4))}
    return random.choice([0, 1, -7, True, None, "", "é😀", 'a "b" \\ // c', "/* ] */", "x\ny,"])


def mutated(random, value):
    if random.random() < 0.15 or not isinstance(value, list | dict):
        return random_value(random)
    pairs = list(value.items() if isinstance(value, dict) else enumerate(value))
    pairs = [(name, mutated(random, each) if random.random() < 0.4 else each) for name, each in pairs]
    pairs = [pair for pair in pairs if random.random() < 0.8]
    if random.random() < 0.4:
        pairs.insert(random.randint(0, len(pairs)), (random.choice("axyz"), random_value(random, 1)))
    if random.random() < 0.2:
        random.shuffle(pairs)
    return dict(pairs) if isinstance(value, dict) else [each for _, each in pairs]


def untidy(random, value):
    """With any white space and comments wherever they may stand."""

    def filler():
        return "".join(
            random.choices(["", "", " ", "\n  ", "\r\n", "\t", '/* ", */', "// ] '\n", "/* a\n// b */"], k=2)
        )

    if not isinstance(value, list | dict):
        return json.dumps(value, ensure_ascii=random.random() < 0.5)
    if isinstance(value, dict):
        parts = [f"{json.dumps(name)}{filler()}:{filler()}{untidy(random, each)}" for name, each in value.items()]
    else:
        parts = [untidy(random, each) for each in value]
    inside = ",".join(filler() + part + filler() for part in parts) + random.choice(["", ","] if parts else [""])
    return ("{%s}" if isinstance(value, dict) else "[%s]") % (inside + filler())


def test_any_edit_of_any_text_reads_back_equal():
    for seed in range(3000):
        random = Random(seed)
        old = [random_value(random) for _ in range(random.randrange(4))]
        new, text = mutated(random, old), f"// top\n{untidy(random, old)} "
        result = edit_json(text, old, new)
        assert json.dumps(read(result), sort_keys=True) == json.dumps(new, sort_keys=True), (seed, text, result)
        assert result.startswith("// top\n")
        assert edit_json(text, old, copy.deepcopy(old)) == text


@dataclass
class Style:
    """A consistent way to lay cards out, as a formatter has."""

    unit: str
    line_end: str
    colon: str
    pad: str
    #: Values nested this deep take one line.
    flat_from: int
    trailing_comma: str
    sort_keys: bool
    comments: bool

    def write(self, value, depth=0):
        if not isinstance(value, list | dict):
            return json.dumps(value)
        if isinstance(value, dict):
            names = sorted(value) if self.sort_keys else value
            parts = [f'"{name}"{self.colon}{self.write(value[name], depth + 1)}' for name in names]
        else:
            parts = [self.write(each, depth + 1) for each in value]
        opening, closing = "{}" if isinstance(value, dict) else "[]"
        if depth >= self.flat_from:
            return opening + self.pad + f",{self.colon.partition(':')[2]}".join(parts) + self.pad + closing
        line = self.line_end + self.unit * (depth + 1)
        if self.comments and depth == 1:
            parts = [
                f"// on {card['note']}{line}{part}" if card["note"] else part
                for card, part in zip(value, parts, strict=True)
            ]
        return (
            f"{opening}{line}{f',{line}'.join(parts)}{self.trailing_comma}{self.line_end}{self.unit * depth}{closing}"
        )


def random_style(random):
    options = (["  ", "\t", "    "], ["\n", "\r\n"], [": ", ":", " : "], ["", " "], range(7), ["", ","])
    return Style(*map(random.choice, options), random.random() < 0.5, random.random() < 0.5)


def random_card(random, card_id, note=""):
    effects = [{"type": random.choice("AB"), "value": random.randrange(3)} for _ in range(random.randint(1, 3))]
    return {"id": card_id, "note": note, "cost": random.randrange(4), "effects": effects}


def test_in_any_consistent_layout_an_edit_gives_what_its_formatter_would():
    for seed in range(1000):
        random = Random(seed)
        style, old = random_style(random), [random_card(random, f"c{n}", f"n{n}") for n in range(random.randint(2, 5))]
        new, renamed = copy.deepcopy(old), {}
        card = random.choice(new)
        match random.randrange(7):
            case 0:
                card["cost"] += 1
            case 1:
                new.insert(random.randint(0, len(new)), random_card(random, "new"))
            case 2:
                new.remove(card)
                style.comments = False
            case 3:
                random.shuffle(new)
            case 4:
                renamed, card["id"] = {card["id"]: "other"}, "other"
            case 5:
                card["effects"] = random_card(random, "")["effects"]
            case 6:
                del card["cost"]
        text, expected = (style.write({"version": 1, "cards": cards}) for cards in (old, new))
        result = edit_json(text, {"cards": old}, {"cards": new}, key=by_id, renamed=renamed)
        assert result == expected, seed


def test_text_that_is_not_json_is_refused():
    with pytest.raises(ValueError, match=re.escape("not valid JSON")):
        edit_json('{"a": [1', {"a": [1]}, {"a": [2]})
