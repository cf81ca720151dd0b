import json

import pytest
from hypothesis import given, settings

from cards.models import Card, Change, Library, Source
from tests.card_strategies import libraries
from tests.samples import add_cards, card, duel_card, edit, effect, gwent_card, ids, library, set_format, upgrade

pytestmark = pytest.mark.django_db


@pytest.fixture
def examples():
    add_cards(card("one"), card("two"), card("three"))
    Change.objects.update(source=Source.STARTER)


@settings(max_examples=30)
@given(cards=libraries)
def test_a_file_survives_the_database(cards, run, write):
    assert run("cards", "import", write(*cards), "--prune", "--format", "extended").code == 0
    assert json.loads(run("cards", "export", "-").out) == {"cards": cards}


@pytest.mark.parametrize("name", ["cards-base.json", "cards-extended.json"])
@pytest.mark.parametrize("through", [None, "sheet.csv", "sheet.xlsx"])
def test_the_games_files_come_back_equal(name, through, game_files, run):
    assert run("cards", "import", game_files / name).err == ""
    if through:
        run("cards", "export", through)
        Card.objects.all().delete()
        assert run("cards", "import", through).err == ""
    assert json.loads(run("cards", "export", "-").out) == json.loads((game_files / name).read_bytes())


@pytest.mark.parametrize(("ruleset", "data"), [("gwent", gwent_card()), ("duel", duel_card(elements=["WATER", "AIR"]))])
def test_the_other_rulesets_have_files_of_their_own(ruleset, data, run, write, tmp_path):
    run("cards", "import", write(data), "--ruleset", ruleset)
    run("cards", "export", "--ruleset", ruleset)
    assert json.loads((tmp_path / f"configs/{ruleset}.json").read_bytes()) == {"cards": [data]}
    assert ids() == []
    run("cards", "undo")
    assert ids(ruleset) == []


def test_it_adds_updates_and_counts_what_stays(run, write):
    add_cards(card("a"), card("stays"))
    assert run("cards", "import", write(card("a", cost=2), card("new"))).out.splitlines() == [
        "added new",
        "changed a: cost 1 → 2",
        "1 card added, 1 card changed; 0 unchanged.",
        "Kept 1 card that the file lacks; --prune removes such cards.",
    ]


def test_the_same_file_again_changes_nothing(run, write):
    path = write(card("a"), card("b", upgrade=upgrade()))
    run("cards", "import", path)
    token = Library.current().token
    assert "Nothing changed; 2 unchanged" in run("cards", "import", path).out
    assert (Library.current().token, Change.objects.count()) == (token, 1)


def test_a_dry_run_and_a_refusal_change_nothing(run, write):
    add_cards(card("a"))
    assert (
        "removed a"
        in run("cards", "import", write(card("b", lore="x")), "--prune", "--dry-run", "--format", "extended").out
    )
    assert run("cards", "import", write(card("b"), card("c", cost=-1)), "--prune").code == 1
    assert (ids(), Library.current().format) == (["a"], "base")


def test_json_orders_its_cards_among_the_places_they_hold(run, write):
    add_cards(*map(card, "abcd"))
    run("cards", "import", write(*map(card, "eca")))
    assert ids() == list("ebcda")
    run("cards", "undo")
    assert ids() == list("abcd")


def test_a_spreadsheet_never_reorders(run, tmp_path):
    add_cards(*map(card, "abc"))
    run("cards", "export", "s.csv")
    header, *rows = (tmp_path / "s.csv").read_bytes().splitlines()
    (tmp_path / "s.csv").write_bytes(b"\n".join([header, *reversed(rows)]))
    assert "Nothing changed" in run("cards", "import", "s.csv").out


def test_prune_spares_drafts(run, write):
    add_cards(card("a"), card("b"))
    add_cards(card("idea", effects=[]), draft=True)
    run("cards", "import", write(card("a")), "--prune")
    assert ids() == ["a", "idea"]


def test_drop_examples_removes_only_unedited_starters_that_the_file_lacks(examples, run, write):
    edit("two", cost=3)
    add_cards(card("ours"))
    assert "--drop-examples" in run("cards", "import", write(card("three"))).out
    assert "--drop-examples" not in run("cards", "import", write(card("three")), "--drop-examples").out
    assert ids() == ["two", "three", "ours"]


def test_an_extended_file_switches_a_library_of_examples(examples, run, write):
    assert "format switched to extended" in run("cards", "import", write(card(lore="Old."))).out
    run("cards", "undo")
    assert Library.current().format == "base"


def test_any_other_library_switches_only_when_told(examples, run, write):
    edit("one", cost=2)
    refused = run("cards", "import", write(card(lore="Old.")))
    assert (refused.code, "--format extended" in refused.err) == (1, True)
    assert run("cards", "import", write(card(lore="Old.")), "--format", "extended").code == 0


@pytest.mark.parametrize(
    ("stored", "format"), [(card("odd", target="SELF"), "extended"), (card("odd", lore="x"), "base")]
)
def test_a_switch_that_would_break_a_stored_card_names_it(stored, format, run, write):
    add_cards(stored)
    assert "stored card odd" in run("cards", "import", write(card()), "--format", format).err
    assert run("cards", "import", write(card()), "--format", format, "--prune").code == 0


def test_it_says_which_admin_edits_it_overwrites(run, write, admin_user):
    run("cards", "import", write(card()))
    edit("jab", admin_user, cost=3)
    out = run("cards", "import", write(card(name="Poke"))).out
    assert "jab: cost 3 → 1 (edited by admin" in out
    assert "jab: name" not in out.partition("edits made in the admin")[2]


class TestMerge:
    BOTH = [effect(), effect("POISON", 2, 2)]

    @pytest.fixture(autouse=True)
    def synced(self, run, write):
        run("cards", "import", write(card("a", effects=self.BOTH), card("b"), card("c")))

    def test_edits_to_different_fields_and_effects_combine(self, run, write):
        edit("a", cost=3)
        Card.objects.get(game_id="a").effects.filter(type="POISON").update(value=5)
        path = write(card("a", name="Poke", effects=[effect(value=9), self.BOTH[1]]), card("b"), card("c"))
        assert run("cards", "import", path, "--merge").code == 0
        assert library()[0] == card("a", name="Poke", cost=3, effects=[effect(value=9), effect("POISON", 5, 2)])

    def test_additions_and_deletions_on_both_sides_hold(self, run, write):
        Card.objects.filter(game_id="b").delete()
        add_cards(card("ours"))
        run("cards", "import", write(card("a", effects=self.BOTH), card("b"), card("theirs")), "--merge")
        assert ids() == ["a", "ours", "theirs"]

    def test_a_conflict_shows_both_values_and_changes_nothing_until_settled(self, run, write):
        edit("b", cost=3)
        path = write(card("a", name="Poke"), card("b", cost=2), card("c"))
        before, refused = library(), run("cards", "import", path, "--merge")
        assert "conflict in b cost: the library has 3, the file has 2 (it was 1)" in refused.err
        assert (refused.code, library()) == (1, before)
        run("cards", "import", path, "--merge", "--prefer", "library")
        assert (library()[0]["name"], library()[1]["cost"]) == ("Poke", 3)

    def test_deleting_an_edited_card_is_a_conflict(self, run, write):
        edit("c", cost=3)
        assert "conflict in c" in run("cards", "import", write(card("a", effects=self.BOTH), card("b")), "--merge").err

    def test_an_unknown_path_needs_a_base(self, run, write):
        run("cards", "release", "v1")
        edit("b", cost=3)
        path = write(card("a"), card("b", name="Poke"), card("c"), name="other.json")
        assert "--base" in run("cards", "import", path, "--merge").err
        for base in ("v1", "cards.json"):
            assert run("cards", "import", path, "--merge", "--base", base).code == 0
            assert library()[1] == card("b", name="Poke", cost=3)


class TestUndo:
    def test_it_takes_back_one_import_at_a_time(self, run, write):
        add_cards(*map(card, "abc"))
        before = library()
        run("cards", "import", write(card("c", cost=2), card("a"), card("d")), "--prune")
        between = library()
        run("cards", "import", write(card("a", cost=0)))
        assert "command line" in run("cards", "undo").out
        assert library() == between
        run("cards", "undo")
        assert library() == before
        assert "no import or bulk edit" in run("cards", "undo").err

    def test_it_stops_where_a_card_was_edited_since(self, run, write, admin_user):
        run("cards", "import", write(card("a"), card("b")))
        edit("b", admin_user, cost=3)
        assert "card b: was edited since, by admin" in run("cards", "undo").err
        assert ids() == ["a", "b"]

    def test_it_stops_where_an_id_was_taken_since(self, run, write):
        add_cards(card("a"), card("b"))
        run("cards", "import", write(card("a")), "--prune")
        add_cards(card("b", cost=3))
        assert "card b: another card has this id now" in run("cards", "undo").err

    def test_it_keeps_the_extended_format_that_later_cards_need(self, run, write):
        set_format("base")
        run("cards", "import", write(card(lore="Old.")))
        add_cards(card("later", lore="New."))
        assert "stored card later" in run("cards", "undo").err


@pytest.mark.parametrize("words", [["--base", "x"], ["--prefer", "file"], ["x.json", "--release", "v1"]])
def test_wrong_usage_exits_with_two(words, run):
    assert run("cards", "import", *words).code == 2
