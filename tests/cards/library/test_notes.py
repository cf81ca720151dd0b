"""Patch notes, worded from any JSON."""

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from cards.library.notes.cards import card_notes
from cards.library.notes.phrases import changes, literal
from cards.library.notes.sections import Comparison
from cards.library.shapes import BATTLE
from tests.card_strategies import json_values, with_one_value_replaced
from tests.samples import card, effect, upgrade


def notes(old, new):
    return card_notes(BATTLE, Comparison([old], [new], {}))


def told(old, new):
    return [line[2:] for line in notes(card(**old), card(**new)).splitlines() if line.startswith("- ")]


@pytest.mark.parametrize(
    ("old", "new", "phrases"),
    [
        ({}, {"cost": 2, "description": "Hit."}, "cost 1 → 2, new wording “Hit.”"),
        ({"name": "Poke"}, {"lore": "Old."}, "renamed from Poke, new lore “Old.”"),
        ({"lore": "Old."}, {"cost": 0}, "cost 1 → 0, loses its lore"),
        ({}, {"exhaust": True}, "gains exhaust"),
        ({"exhaust": True}, {"exhaust": False}, "loses exhaust"),
        ({"uses": 1}, {"uses": True}, "uses 1 → yes"),
        ({"uses": 1}, {"uses": "1"}, "uses 1 → “1”"),
        ({}, {"sound": None}, "sound none → null"),
        ({}, {"cost": "X"}, "cost 1 → x"),
        ({"tags": ["fire"]}, {"tags": ["fire", "Big one"]}, "tags “fire” → “fire” and “Big one”"),
        ({"steps": [*range(9)]}, {"steps": [*range(1, 10)]}, "steps loses 0, steps gains 9"),
        ({"fx": {"shake": {"ms": 1}}}, {"fx": {"shake": {"ms": 2}}}, "fx shake ms 1 → 2"),
        ({}, {"effects": [effect() | {"times": 2}]}, "damage times none → 2"),
        ({}, {"effects": [effect(), {"type": "FLURRY", "value": 3, "times": 2}]}, "gains flurry 3 (times 2)"),
        ({"effects": [effect(value=2), effect()]}, {}, "loses damage 2"),
        (
            {"effects": [effect(value=2), effect()]},
            {"effects": [effect(), effect(value=2)]},
            "effects now apply in the order damage 6, damage 2",
        ),
    ],
)
def test_each_difference_has_its_phrase(old, new, phrases):
    assert told(old, new) == [f"Jab: {phrases}"]


def test_a_new_texture_path_is_told_beside_a_number():
    assert told({}, {"cost": 2, "texturePath": "b.png"}) == [
        "Jab: cost 1 → 2, new picture",
        "Texture path of `jab`: `images/cards/jab.png` → `b.png`",
    ]


def test_an_upgrade_may_hold_only_what_changes():
    assert told({"upgrade": {"cost": 0}}, {"upgrade": {"cost": 0, "retain": True}}) == ["Jab (upgrade): gains retain"]
    assert told({"upgrade": upgrade()}, {"upgrade": upgrade(cost=0, description="Hit.")}) == [
        "Jab+ (upgrade): cost 1 → 0, new wording “Hit.”"
    ]


def test_only_a_new_order_of_the_same_cards_is_a_new_order():
    a, b, c = (card(name) for name in "abc")
    assert "order" in card_notes(BATTLE, Comparison([a, b], [b, a], {}))
    assert "order" not in card_notes(BATTLE, Comparison([a, b], [c, b], {}))
    assert "order" not in card_notes(BATTLE, Comparison([a, b], [b, a], {"a": "b", "b": "a"}))


@given(st.data(), json_values)
def test_any_two_values_that_differ_are_told_apart(data, old):
    new = data.draw(with_one_value_replaced(old))
    assume(literal(old) != literal(new))
    phrases = changes("x", old, new)
    assert phrases
    assert notes(card(extra=old), card(extra=new))
    assert notes(card(effects=[effect() | {"extra": old}]), card(effects=[effect() | {"extra": new}]))


@pytest.mark.parametrize("words", ["<b>x</b>", "[a](b)", "*a* _b_ `c`", "a\n\n# b", "&amp; ![x](y)", "\x1b[2J"])
def test_users_text_stays_text(words):
    new = card(name=words, lore=words, texturePath=words, effects=[{"type": words, words: words}], **{words: [words]})
    markdown = notes(card(), new)
    tokens = MarkdownIt().parse(markdown)
    assert {child.type for token in tokens for child in token.children or ()} == {"text", "code_inline"}
    assert [token.type for token in tokens].count("heading_open") == 3
    assert "\x1b" not in markdown
