"""Scripted enemies in the library: files, history, releases and fights."""

import json

import pytest

from cards import store
from cards.library.problems import Refused
from cards.library.rulebook import Rulebook
from cards.library.rulebook.terms import Term
from cards.models import Card, Edit, Source, kind_of
from cards.store.references import removal_warnings
from cards.store.refitting import propose
from cards.store.releases import make_release
from cards.store.rulebook import plan_rulebook
from combat import sessions
from combat.content import export_content, import_content
from combat.models import Encounter, Enemy
from combat.reports.studies import Study
from tests.combat.scripted_content import HIVE, NEST, QUEEN, RULES, bring_in, stock
from tests.rulebooks import adopt
from tests.samples import card


@pytest.fixture
def hive(db):
    stock()


def queen():
    return Enemy.objects.get(key="queen")


def refusal(action, *args, **kwargs):
    with pytest.raises(Refused) as refused:
        action(*args, **kwargs)
    return str(refused.value)


def apply(plan):
    with store.change(source=Source.BULK) as change:
        change.apply(plan)


def test_all_that_a_file_gives_is_exported_again(hive):
    assert (queen().to_json(), Encounter.objects.get().to_json()["statuses"]) == (QUEEN, NEST["statuses"])
    assert import_content(export_content()).change is None


def test_the_ends_of_a_range_are_forgiven_as_other_numbers_are(hive):
    assert bring_in(enemies=[QUEEN | {"health": ["30", 34.0]}]).change is None


def test_a_playtest_has_the_statuses_and_what_scripts_name(hive, admin_user):
    session = sessions.start(admin_user, seed=1)
    sessions.act(session, 0, ["end_turn"])
    sitting = sessions.sit(session)
    assert [enemy.id for enemy in sitting.setup.summons] == ["drone", "grub"]
    assert [card.id for card in sitting.setup.extras] == ["wax"]
    assert sitting.setup.statuses == (("SPIKES", 2, 0),)
    assert "Drone joins the fight." in [event.text for event in sitting.events]
    assert sessions.edited_since(session, sitting) == []


def test_a_release_reports_on_its_own_enemies_and_tells_their_changes(hive, run):
    make_release("1")
    before = Study("battle", 2).arenas[0].setup
    moves = [QUEEN["moves"][0] | {"when": "round == 2"}, *QUEEN["moves"][1:]]
    bring_in(enemies=[QUEEN | {"health": [30, 50], "moves": moves}], encounters=[NEST | {"statuses": []}])
    assert Study("battle", 2, release="1").arenas[0].setup == before != Study("battle", 2).arenas[0].setup
    notes = make_release("2").notes
    assert all(words in notes for words in ("health 30 to 34 → 30 to 50", "round == 2", "spikes 2")), notes
    assert run("combat", "import", "--release", "1").code == 0
    assert queen().to_json() == QUEEN


def test_an_edit_is_spelled_in_history_and_undone(hive, run):
    change = bring_in(enemies=[QUEEN | {"statuses": [], "moves": QUEEN["moves"][:2]}]).change
    [snapshot] = change.snapshots.all()
    assert {each.field: each.before for each in snapshot.edit.differences} == {
        "move 3": "DAMAGE 4, weight 1 + streak",
        "statuses": "SPIKES 3",
    }
    assert run("cards", "undo").code == 0
    assert queen().to_json() == QUEEN


@pytest.mark.parametrize(
    ("changes", "fault"),
    [
        ({"moves": [{"name": "A", "script": ["pass", "apply(me, SPIKE, 1)"]}]}, "line 2, column 11"),
        ({"moves": [{"name": "A", "script": "summon('wasp')"}]}, 'no enemy with the id "wasp"'),
        ({"moves": [{"name": "A", "script": "pass", "when": "draw(1)"}]}, "moves[0].when"),
        ({"moves": [{"name": "A"}]}, 'either "effects" or "script"'),
        ({"moves": [{"name": "A", "effects": [{"type": "CLOG", "value": 1}]}]}, "token"),
        ({"statuses": [{"type": "RAGE"}]}, "statuses[0].type"),
        ({"health": [9, 3]}, "a range is [low, high], in whole numbers from 1, got [9, 3]"),
    ],
)
def test_a_bad_enemy_is_refused_at_its_place(hive, changes, fault):
    assert fault in refusal(bring_in, enemies=[QUEEN | changes])


def test_a_rulebook_that_breaks_an_enemy_or_an_encounter_is_refused_by_name(hive):
    said = refusal(apply, plan_rulebook(Rulebook.from_json(RULES | {"statuses": []})))
    assert ("enemy queen" in said, "encounter nest" in said) == (True, True)


def renamed(data, names):
    text = json.dumps(data)
    for old, new in names.items():
        text = text.replace(old, new)
    return json.loads(text)


def test_enemies_and_encounters_follow_renames_in_the_rulebook_and_their_undo(hive, run):
    names = {"SPIKES": "BARBS", "CLOG": "JAM"}
    renames = {Term("statuses", "SPIKES"): "BARBS", Term("effects", "CLOG"): "JAM"}
    apply(propose(Rulebook.from_json(renamed(RULES, names)), renames).plan)
    assert (queen().to_json(), Encounter.objects.get().statuses[0]["type"]) == (renamed(QUEEN, names), "BARBS")
    assert (run("cards", "undo").code, queen().to_json()) == (0, QUEEN)


def test_an_enemy_follows_a_cards_new_id_and_warns_of_its_removal(hive, run):
    moves = [*QUEEN["moves"], {"name": "Seal", "script": 'add("wax", hand)'}]
    bring_in(enemies=[QUEEN | {"moves": moves}])
    [wax] = Card.objects.filter(game_id="wax").stored()
    assert "named by the enemy Queen" in removal_warnings(store.Plan("battle", [Edit(wax, None)]))[0]
    with store.change(source=Source.BULK):
        Card.objects.filter(game_id="wax").update(game_id="resin")
    assert queen().to_json()["moves"] == renamed(moves, {"wax": "resin"})
    assert (run("cards", "undo").code, queen().to_json()["moves"]) == (0, moves)


def test_a_summoned_enemy_cannot_be_removed(hive):
    [grub] = kind_of(Enemy).stored([Enemy.objects.get(key="grub").pk])
    assert "summoned by the move “Lay” of the enemy “Drone”" in refusal(apply, store.Plan("enemy", [Edit(grub, None)]))


@pytest.mark.parametrize("when", [{}, {"when": "round == 1"}])
def test_an_enemy_gains_armour_under_a_rulebook_whose_cards_cannot(db, admin_user, when):
    adopt({"extends": "base", "fields": [{"key": "art", "kind": "text"}]}, card("jab"))
    turtle = {"id": "queen", "health": 9, "moves": [{"type": "FORTIFY", "value": 4} | when]}
    bring_in(enemies=[turtle], decks=[HIVE], encounters=[NEST | {"statuses": []}])
    session = sessions.start(admin_user, seed=1)
    sessions.act(session, 0, ["end_turn"])
    assert "4 armour" in json.dumps([event.text for event in sessions.sit(session).events]).lower()
