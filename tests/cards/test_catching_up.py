"""A file that was last in step with the library before a change to the rulebook."""

import json
from pathlib import Path

import pytest
from django.utils import timezone

from cards import store
from cards.library.reader import read_entries
from cards.library.rulebook.terms import Term
from cards.library.shapes import BATTLE
from cards.models import Card, Library, Source
from cards.store.catching_up import CatchUp
from cards.store.refitting import propose
from tests.rulebooks import FLURRY, RULES, STUDY, adopt, rulebook

pytestmark = pytest.mark.django_db


@pytest.fixture
def exported(run):
    """The time of the export, after which a field and a rarity are renamed and a field is dropped."""
    adopt(RULES, STUDY, FLURRY)
    assert run("cards", "export", "cards.json").code == 0
    when = timezone.now()
    rules = rulebook(fields=[{"key": "burn", "kind": "flag"}], rarities=["STARTER"])
    renames = {Term("fields", "exhaust"): "burn", Term("fields", "tags"): None, Term("rarities", "BASIC"): "STARTER"}
    with store.change(source=Source.RULEBOOK) as writer:
        writer.apply(propose(rules, renames).plan)
    return when


def read(when, *entries):
    catch_up = CatchUp.since(when)
    file = catch_up.file(read_entries(entries, BATTLE, rulebook=catch_up.lenient))
    return list(file.cards), file.problems(Library.current().rulebook)


def library():
    return [stored.card for stored in Card.objects.stored()]


def test_it_reads_as_the_library_does_and_says_so(exported):
    cards, problems = read(exported, STUDY, FLURRY)
    assert cards == library()
    assert [problem.is_error for problem in problems] == [False] * 3


def test_a_programmers_edit_under_the_old_name_is_kept(exported):
    assert read(exported, FLURRY | {"exhaust": True})[0][0].fields == {"burn": True}


def test_a_dropped_field_that_turns_up_later_is_refused(exported):
    assert [problem.path for problem in read(timezone.now(), STUDY)[1] if problem.is_error] == [("tags",)]


def test_an_undo_takes_the_new_names_back(exported, run):
    between = timezone.now()
    run("cards", "undo", "--no-input")
    assert read(exported, STUDY, FLURRY) == (library(), [])
    assert read(between, FLURRY | {"burn": True})[0][0].fields == {"exhaust": True}


def in_file():
    return json.loads(Path("cards.json").read_bytes())["cards"]


def test_the_next_export_writes_the_new_names(exported, run):
    assert run("cards", "export", "cards.json").code == 0
    assert (in_file()[0]["burn"], in_file()[0]["rarity"], "tags" in in_file()[0]) == (True, "STARTER", False)


@pytest.mark.parametrize(("added", "options"), [({}, []), ({"weight": 2}, ["--learn"])])
def test_a_programmers_edits_are_merged_and_then_exported_under_the_new_names(exported, run, write, added, options):
    for cost in (2, 3):
        write(STUDY, FLURRY | {"exhaust": True, "cost": cost} | added)
        assert run("cards", "export", "cards.json").code == 1
        merged = run("cards", "import", "cards.json", "--merge", *options)
        assert merged.code == 0, merged.err
        assert "exhaust is read as burn" in merged.err
        assert [card.fields for card in library()] == [{"burn": True}, {"burn": True} | added]
    assert [field.key for field in Library.current().rulebook.fields] == ["burn", *added]
    assert run("cards", "export", "cards.json").code == 0
    assert (in_file()[1]["burn"], in_file()[1]["cost"], "exhaust" in in_file()[1]) == (True, 3, False)
