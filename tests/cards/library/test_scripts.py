"""The script compiler, and scripts in a rulebook."""

import json
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cards.library.problems import Refused
from cards.library.rulebook import EffectDeclaration, Rulebook, read_rulebook, rulebook_for
from cards.library.scripts import ScriptError, compile_script

SCOPE = rulebook_for("extended").mechanics.scopes.effect(EffectDeclaration("ANY"))
HOSTILE = [
    "import os", "while True: pass", "me.__class__", "__import__('os')", "__x = 1", "draw(9 ** 9)", "draw(1 / 2)",
    "draw(99999999999)", "draw(" + "9" * 5000 + ")", "draw(" + "-" * 4000 + "1)", "draw(" + "1+" * 4000 + "1)",
    "(" * 4000, "x = lambda: 1", "x = [1]", "x = 'a'", "draw(1.5)", "\x00", "me.health = 1", "stacks += 1",
    "draw(*hand)", "draw(**hand)", "draw(me)", "draw(draw(1))", "value = 2", "f'{me}'", "draw(None)",
]  # fmt: skip


@pytest.mark.parametrize("script", HOSTILE, ids=lambda script: ascii(script[:20]))
def test_what_is_outside_the_language_is_refused(script):
    with pytest.raises(ScriptError):
        compile_script(script, SCOPE)


def test_an_error_has_its_place_and_the_nearest_name():
    with pytest.raises(Refused, match=r"effects\[0\].script: line 2, column 6: .*Did you mean value\?"):
        read_rulebook({"extends": "extended", "effects": [{"type": "A", "script": ["pass", "draw(valeu)"]}]})


def test_a_modifier_holds_no_action():
    status = {"id": "A", "modify": {"health_lost": {"add": "hurt(me, 1)"}}}
    with pytest.raises(Refused, match=r"modify.health_lost.add: line 1, column 1: hurt cannot"):
        read_rulebook({"extends": "extended", "statuses": [status]})


def test_a_rulebook_with_scripts_survives_json():
    rulebook = read_rulebook(json.loads((Path(__file__).parents[2] / "combat/mechanics.json").read_bytes())["rulebook"])
    assert Rulebook.from_json(json.loads(json.dumps(rulebook.to_json()))) == rulebook


@pytest.mark.parametrize("name", ["base", "extended"])
def test_every_built_in_effect_has_a_script(name):
    assert all(effect.script for effect in rulebook_for(name).mechanics.effects.values())


def test_the_names_of_a_scope_can_be_listed():
    assert {"value", "POISON", "me.block", "draw(n)"} <= {name.spelling for name in SCOPE.names()}


WORDS = [
    "draw(",
    "sum(",
    "choose(",
    "random(",
    ")",
    ")",
    "me",
    "card",
    "hand",
    ".",
    "cost",
    "1",
    "'a'",
    ",",
    "=",
    "+=",
    "<",
    "==",
    "in",
    "not",
    "and",
    "if",
    "else",
    "for",
    "c",
    ":",
    "\n",
    "é",
]


@settings(derandomize=True, max_examples=300)
@given(st.lists(st.sampled_from(WORDS), max_size=9))
def test_any_text_compiles_or_is_refused(words):
    with suppress(ScriptError):
        assert compile_script(" ".join(words), SCOPE).variables is not None
