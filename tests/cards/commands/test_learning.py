"""The game moves on: learning from its file, and keeping the rulebook in step with it."""

import copy
import difflib
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cards import store
from cards.library import CardLoadError, dump_cards
from cards.library.containers import write_file
from cards.library.frozen import same_json
from cards.library.learning import Corrections, Topic, learn, read_learning
from cards.library.learning.lessons import lesson_key
from cards.library.problems import refuse_errors
from cards.library.rewriting import edit_cards
from cards.library.rulebook import read_rulebook, rulebook_for
from cards.library.rulebook.outline import rulebook_differences
from cards.library.rulebook.terms import key_term
from cards.library.shapes import BATTLE
from cards.models import Card, Change, Library
from cards.store.refitting import propose
from cards.store.releases import make_release
from tests.card_strategies import with_bytes_damaged, with_one_value_replaced
from tests.rulebooks import FLURRY, RULES, STUDY, adopt, games, rulebook
from tests.samples import add_cards, card, edit, effect, file_of, library, upgrade

pytestmark = pytest.mark.django_db


def declared():
    return Library.current().rulebook.to_json()


def changed_lines(old, new):
    return [line for line in difflib.ndiff(old.splitlines(), new.splitlines()) if line[0] in "+-"]


def test_a_file_with_new_things_is_refused_and_the_refusal_names_learn(run, write):
    add_cards(card(lore="Old."))
    refused = run("cards", "import", write(card(), STUDY, FLURRY))
    assert refused.code == 1
    assert "(study) exhaust: unknown key" in refused.err
    assert (
        "--learn adds this to the rulebook (2 new fields, 2 new effect types, 1 new parameter, 1 new rarity)"
        in refused.err
    )


def test_learning_is_shown_first_done_whole_and_undone_whole(run, write):
    add_cards(card())
    path = write(card(), STUDY, FLURRY)
    dry = run("cards", "import", path, "--learn", "--dry-run")
    assert "new field tags: a list of texts, on 1 card" in dry.out
    assert (library(), declared()) == ([card()], {"extends": "base"})

    assert run("cards", "import", path, "--learn").code == 0
    assert json.loads(run("cards", "export", "-").out) == json.loads(path.read_bytes())
    assert declared() == {
        "extends": "base",
        "rarities": ["BASIC"],
        "fields": [{"key": "exhaust", "kind": "flag"}, {"key": "tags", "kind": "list"}],
        "effects": [
            {
                "type": "DRAW",
                "helpful": True,
                "text": "Draw {value} {value:card|cards}.",
                "script": "draw(value)",
                "nouns": ["draw"],
                "verbs": ["draws"],
                "guess": True,
            },
            {"type": "FLURRY", "params": [{"key": "times", "kind": "number"}]},
        ],
    }
    assert run("cards", "undo", "--no-input").code == 0
    assert (library(), declared()) == ([card()], {"extends": "base"})


def test_an_export_names_learn_and_a_merge_then_keeps_both_sides(run, write):
    path = write(card(), card("cut"))
    run("cards", "import", path)
    edit("jab", cost=2)
    write(card(exhaust=True), card("cut"), STUDY)
    refused = run("cards", "export", path)
    assert (refused.code, "--merge --learn" in refused.err, "--force" in refused.err) == (1, True, False)
    assert run("cards", "import", path, "--merge", "--learn").code == 0
    assert run("cards", "export", path).code == 0
    assert json.loads(path.read_bytes())["cards"] == [card(cost=2, exhaust=True), card("cut"), STUDY]


def test_a_field_that_the_designers_dropped_leaves_the_file_and_nothing_else_does(run, tmp_path):
    text = json.dumps({"version": 3, "cards": [card(exhaust=True) | {"tags": ["a"]}]}, indent="\t")
    (path := tmp_path / "cards.json").write_text(text)
    run("cards", "import", path, "--learn")
    edit("jab", fields={"tags": ["a"]})
    adopt({"extends": "base", "fields": [{"key": "tags", "kind": "list"}]})
    assert run("cards", "export", path).code == 0
    assert changed_lines(text, path.read_text()) == ['- \t\t\t"exhaust": true,']


@pytest.mark.parametrize("learning", [False, True])
def test_a_renamed_field_is_no_edit_of_the_files(learning, run, write):
    path = write(card(exhaust=True), card("cut"))
    run("cards", "import", path, "--learn")
    burning = read_rulebook({"extends": "base", "fields": [{"key": "burns", "kind": "flag"}]})
    with store.change() as change:
        change.apply(propose(burning, {key_term("exhaust"): "burns"}).plan)
    new = {"tags": ["a"]} if learning else {}
    write(card(exhaust=True, cost=3), card("cut", exhaust=False, **new))
    assert run("cards", "export", path).code == 1
    assert run("cards", "import", path, "--merge", *(["--learn"] if learning else [])).code == 0
    assert [field["key"] for field in declared()["fields"]] == ["burns", *new]
    assert run("cards", "export", path).code == 0
    assert json.loads(path.read_bytes())["cards"] == [card(burns=True, cost=3), card("cut", burns=False, **new)]


GUESSES = [
    ([True, None], {"kind": "flag"}),
    ([3, -1], {"kind": "number"}),
    (["Some words", "3"], {"kind": "text"}),
    (["FIRE", "ICE", "FIRE"], {"kind": "choice", "choices": ["FIRE", "ICE"]}),
    ([["a"], []], {"kind": "list"}),
    ([0.5, 1], {"kind": "json"}),
    ([1.0], {"kind": "json"}),
    ([2**40], {"kind": "json"}),
    ([True, 1], {"kind": "json"}),
    ([[1, 2]], {"kind": "json"}),
    (["c1", "c0"], {"kind": "text"}),
]


@pytest.mark.parametrize(("values", "expected"), GUESSES)
def test_a_fields_kind_is_guessed_from_its_values(values, expected):
    data = file_of(*(card(f"c{n}", sound=value) for n, value in enumerate(values)))
    assert read_learning("a.json", data, rulebook_for("base"))[1].rulebook.to_json()["fields"] == [
        {"key": "sound"} | expected
    ]


def test_a_key_that_speaks_of_a_card_and_holds_ids_names_a_card():
    learnt = learn([card("a", tokenId="b"), card("b")], rulebook_for("base"))
    assert learnt.rulebook.to_json()["fields"] == [{"key": "tokenId", "kind": "card"}]


LOOSER = [
    (card(cost=-1), "allow", ["negative_cost"]),
    (card(effects=[]), "allow", ["no_effects"]),
    (card(effects=[effect(), effect("BLOCK")]), "allow", ["mixed_targets"]),
    (card(effects=[effect(), effect("BLOCK") | {"target": "SELF"}]), "allow", ["effect_targets"]),
    (card(upgrade={"cost": 0}), "allow", ["partial_upgrades"]),
    (card(upgrade=upgrade(exhaust=False)), "allow", ["partial_upgrades"]),
    (card(type="RELIC"), "types", ["RELIC"]),
]


@pytest.mark.parametrize(("data", "key", "expected"), LOOSER)
def test_no_more_is_learnt_than_the_file_needs(data, key, expected):
    assert learn([data], rulebook()).rulebook.to_json() == RULES | {key: expected}


def test_a_misspelling_is_pointed_out():
    [lesson] = learn([card(exhuast=True)], rulebook()).lessons
    assert str(lesson) == "new field exhuast: yes or no, on 1 card. Is it a misspelling of exhaust?"


def test_a_name_that_no_rulebook_can_have_is_refused_by_place(run, write):
    refused = run("cards", "import", write(card(effects=[effect("DRAW A CARD")])), "--learn")
    assert (refused.code, "effects[0].type: must be letters" in refused.err) == (1, True)
    assert not Change.objects.exists()


@settings(max_examples=60)
@given(games, st.sampled_from(["base", "extended"]))
def test_whatever_a_game_has_is_learnt_and_comes_back_the_same(game, start):
    cards = game[1]
    file, learnt = read_learning("cards.json", file_of(*cards), rulebook_for(start))
    refuse_errors(file.problems(learnt.rulebook))
    assert same_json(json.loads(dump_cards(file.cards))["cards"], cards)
    assert read_learning("cards.json", file_of(*cards), learnt.rulebook)[1].lessons == ()


@settings(max_examples=200)
@given(with_one_value_replaced(STUDY | {"upgrade": upgrade()}).map(file_of) | with_bytes_damaged(file_of(FLURRY)))
def test_learning_from_a_damaged_file_refuses_it_or_keeps_it(data):
    try:
        file, learnt = read_learning("cards.json", data, rulebook())
        refuse_errors(file.problems(learnt.rulebook))
    except CardLoadError as error:
        assert all(str(problem).encode() for problem in error.problems)
    else:
        written = write_file("cards.json", file.cards, BATTLE, learnt.rulebook)
        assert read_learning("cards.json", written, learnt.rulebook)[0].cards == file.cards


@settings(max_examples=40)
@given(games, st.sampled_from([2, 4, "\t"]))
def test_under_any_rulebook_an_edit_changes_only_its_own_line(game, indent):
    rules, cards = read_rulebook(game[0]), game[1]
    text = json.dumps({"cards": cards}, indent=indent, sort_keys=True)
    edited = copy.deepcopy(cards)
    edited[-1]["cost"] = 77
    file, new = (read_learning("a.json", data, rules)[0] for data in (text.encode(), file_of(*edited)))
    written = edit_cards(text.encode(), file, new.cards, rules, {}).decode()
    assert written == json.dumps({"cards": edited}, indent=indent, sort_keys=True)


def test_private_fields_reach_spreadsheets_and_nothing_that_the_game_gets(run, write, tmp_path, client):
    adopt(RULES, STUDY | {"notes": "Too strong?"})
    run("cards", "release", "1.0")
    for name in ("cards.json", "cards.csv"):
        assert run("cards", "export", name).code == 0
    assert "Too strong?" in (tmp_path / "cards.csv").read_text("utf-8-sig")
    routes = ["cards.json", "cards/", "cards/study/", "cards.schema.json", "rulebook.json"]
    routes += ["releases/1.0/cards.json", "releases/1.0/rulebook.json"]
    served = [client.get(f"/api/v1/{route}") for route in routes]
    assert {reply.status_code for reply in served} == {200}
    texts = [reply.text for reply in served] + [(tmp_path / "cards.json").read_text(), run("cards", "diff", "1.0").out]
    texts.append(client.get("/api/v1/releases/1.0/").json()["notes"])
    assert [text for text in texts if "notes" in text or "Too strong" in text] == []
    assert client.get("/api/v1/cards/?search=strong").json()["count"] == 0

    for words in ([], ["--merge"]):
        assert run("cards", "import", write(STUDY | {"cost": 2 + len(words)}), *words).code == 0
    assert run("cards", "import", "--release", "1.0").code == 0
    assert (library(), declared()) == ([STUDY | {"notes": "Too strong?"}], RULES)
    assert "already holds" in run("cards", "export", "cards.csv").out


def test_the_api_filters_and_sorts_by_the_rulebook(client):
    assert client.get("/api/v1/schema/").status_code == 200  # Which builds each filter's field for the base format.
    adopt(RULES, FLURRY, STUDY)

    def found(query):
        return [each["id"] for each in client.get(f"/api/v1/cards/?{query}").json()["results"]]

    assert (found("rarity=BASIC"), found("effect=FLURRY")) == (["study"], ["flurry"])
    assert found("ordering=rarity") == ["study", "flurry"]


def test_a_release_freezes_the_rulebook_tells_of_it_and_brings_it_back(run, client):
    add_cards(card(lore="Old."))
    make_release("1")
    adopt(RULES, STUDY)
    edit("jab", fields={"exhaust": True})
    notes = make_release("2").notes
    assert "Added field exhaust: kind flag" in notes
    assert "exhaust" in next(line for line in notes.splitlines() if line.startswith("- Jab"))
    assert client.get("/api/v1/releases/1/rulebook.json").json() == {"extends": "extended"}
    assert client.get("/api/v1/releases/2/rulebook.json").json() == rulebook().public.to_json()
    assert run("cards", "import", "--release", "1").code == 0
    assert Library.current().rulebook.public == rulebook_for("extended")
    assert run("cards", "import", "--release", "2").code == 0
    assert Card.objects.get(game_id="study").fields == {"exhaust": True, "tags": ["wits", "calm"]}


def test_the_rulebook_goes_to_a_file_and_comes_back(run, tmp_path):
    adopt(RULES, STUDY)
    path = tmp_path / "rulebook.json"
    assert run("cards", "rulebook", "export", path).code == 0
    assert json.loads(path.read_bytes()) == json.loads(run("cards", "rulebook", "export", "-").out) == RULES

    path.write_text(json.dumps(RULES | {"types": ["RELIC"]}))
    refused = run("cards", "rulebook", "export", path)
    assert (refused.code, "RELIC" in refused.err) == (1, True)
    assert "types (none) → RELIC" in run("cards", "rulebook", "import", path, "--dry-run").out
    assert declared() == RULES
    assert run("cards", "rulebook", "import", path).code == 0
    assert declared()["types"] == ["RELIC"]
    assert run("cards", "undo", "--no-input").code == 0
    assert run("cards", "rulebook", "export", path).code == 0
    assert json.loads(path.read_bytes()) == RULES


def test_an_effect_type_that_loses_its_only_setting_is_said_to_have_the_defaults():
    helpful, plain = ({"effects": [{"type": "SCRY", **settings}]} for settings in ({"helpful": True}, {}))
    assert list(map(str, rulebook_differences(helpful, plain))) == ["effect type SCRY helpful → default settings"]


def test_an_export_warns_while_the_rulebook_beside_it_is_out_of_date(run, tmp_path):
    adopt(RULES, STUDY)
    cards, beside = tmp_path / "cards.json", tmp_path / "rulebook.json"
    assert "rulebook.json" not in run("cards", "export", cards).err
    beside.write_text('{"extends": "extended"}')
    assert "rulebook.json: differs from the library's rulebook" in run("cards", "export", cards).err
    assert "rulebook.json" not in run("cards", "export", tmp_path / "cards.csv").err
    run("cards", "rulebook", "export", beside)
    assert "rulebook.json" not in run("cards", "export", cards).err


def test_a_missing_rulebook_is_no_verdict_on_the_cards(run, tmp_path):
    (tmp_path / "cards.json").write_bytes(file_of(card()))
    result = run("cards", "check", tmp_path / "cards.json", "--rulebook", tmp_path / "none.json")
    assert (result.code, "was not checked" in result.out) == (1, True)


@pytest.mark.parametrize(
    ("rules", "words"),
    [
        (RULES | {"fields": RULES["fields"] * 2}, 'rulebook.json fields[3].key: "exhaust" is declared twice'),
        ({"extends": "extended"}, "card study rarity: unknown value"),
    ],
)
def test_a_rulebook_that_is_broken_or_unfit_changes_nothing(rules, words, run, tmp_path):
    adopt(RULES, STUDY)
    (tmp_path / "rulebook.json").write_text(json.dumps(rules))
    refused = run("cards", "rulebook", "import", "rulebook.json")
    assert (refused.code, words in refused.err, declared()) == (1, True, RULES)


def test_a_games_ci_checks_against_the_rulebook_without_a_database(new_site, write, tmp_path):
    path = write(STUDY, FLURRY)
    assert new_site.run("cards", "check", path).returncode == 1
    (tmp_path / "rulebook.json").write_text(json.dumps(RULES))
    checked = new_site.run("cards", "check", path)
    assert (checked.returncode, checked.stderr) == (0, "")
    assert "2 valid cards under" in checked.stdout
    (tmp_path / "rulebook.json").rename(tmp_path / "rules.json")
    broken = new_site.run("cards", "check", write(STUDY | {"exhaust": 1}), "--rulebook", "rules.json")
    assert (broken.returncode, "exhaust: must be true or false" in broken.stderr) == (1, True)
    assert not (tmp_path / "home").exists()


def test_setup_names_learn_and_then_learns(run, write, settings, tmp_path):
    settings.CARDSITE_HOME = tmp_path / "home"
    path = write(card(), STUDY)
    assert "--learn" in run("setup", "--cards", path).err
    assert "Learnt 2 new fields" in run("setup", "--cards", path, "--learn").out
    assert library() == [card(), STUDY]


def test_setup_takes_a_timed_heal_for_the_extended_format(run, write, settings, tmp_path):
    settings.CARDSITE_HOME = tmp_path / "home"
    path = write(card(), card("mend", target="SELF", effects=[effect("HEAL", 2, 3)]))
    assert "in the extended format" in run("setup", "--cards", path).out


@pytest.mark.parametrize(("answer", "is_simulated"), [("", True), ("harmful", False)])
def test_a_familiar_effect_gets_a_guessed_script_unless_that_is_corrected(answer, is_simulated):
    data = file_of(card(effects=[effect("DAMAGE", 3), effect("WEAK", 2)]))
    corrections = Corrections(guesses={lesson_key(Topic.EFFECT, "WEAK"): answer})
    file, learnt = read_learning("cards.json", data, rulebook_for("base"), corrections=corrections)
    assert not any(problem.is_error for problem in file.problems(learnt.rulebook))
    assert learnt.rulebook.simulates(file.cards[0].effects[1]) == ("WEAK" in learnt.rulebook.statuses) == is_simulated
