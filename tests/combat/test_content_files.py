"""`combat import`, `combat export` and the starter content."""

import json

import pytest
from django.conf import settings

from cards import store
from cards.library.problems import Refused
from cards.models import Card
from combat import sessions
from combat.models import Deck, Encounter, Enemy
from combat.starter import load_starter_content
from tests.samples import add_cards, card, effect, upgrade

RAT = {"id": "rat", "health": 9, "moves": [effect()]}
DECK = {"id": "mine", "cards": [{"id": "strike", "count": 5}]}
CELLAR = {"id": "cellar", "deck": "mine", "enemies": ["rat", "rat"]}


@pytest.fixture
def load(run, tmp_path):
    def load(document, *options):
        (tmp_path / "in.json").write_text(document if isinstance(document, str) else json.dumps(document))
        return run("combat", "import", "in.json", *options)

    return load


def game_enemy(id, behaviour, **changes):
    return {"id": id, "name": id.title(), "health": 30, "baseAttack": 7, "behaviour": behaviour} | changes


def test_the_starter_content_exports_as_its_file_and_loads_once(content, run):
    assert run("combat", "export", "-").out == (settings.CARDSITE_FIXTURES / "combat.json").read_text()
    assert not load_starter_content("battle")


def test_a_site_with_its_own_cards_gets_a_deck_of_them(admin_user):
    assert not load_starter_content("battle")
    add_cards(card("wall", target="SELF", effects=[effect("BLOCK")]), card("nova", cost=9), card("jab"))
    assert load_starter_content("battle")
    assert Deck.objects.get().to_json()["cards"] == [{"id": "jab", "count": 6}, {"id": "wall", "count": 5}]
    assert sessions.start(admin_user).title == "The Ditch"


def test_import_adds_and_updates_by_id(starter_cards, load):
    file = {"enemies": [RAT], "decks": [DECK], "encounters": [CELLAR]}
    assert "dry run" in load(file, "--dry-run").out
    assert load(file).out == "Enemies: 1 added (rat).\nDecks: 1 added (mine).\nEncounters: 1 added (cellar).\n"
    again = load(file | {"enemies": [RAT | {"health": 12}]}, "--hand-rule", "cooldown")
    assert again.out == "Enemies: 1 changed (rat).\nDecks: 1 unchanged.\nEncounters: 1 changed (cellar).\n"
    setup, *_ = sessions.prepare("battle", Encounter.objects.get())
    assert (setup.enemy_names, setup.enemies[1].health, setup.hand_rule) == (("rat A", "rat B"), 12, "cooldown")


def test_a_deck_can_hold_a_card_and_its_upgrade(db, load):
    add_cards(card(upgrade=upgrade()))
    load({"decks": [{"id": "d", "cards": [{"id": "jab"}, {"id": "jab", "count": 2, "upgraded": True}]}]})
    assert [(each.id, each.effects[0].value) for each in Deck.objects.get().cards()] == [("jab", 6), *[("jab+", 9)] * 2]


def test_import_forgives_what_has_one_meaning(db, load):
    done = load('{"Enemies": [{"id": "rat", "health": "9", "moves": [{"type": "damage", "value": 2.0},]}]} // ok')
    assert (done.code, done.err.count("warning:")) == (0, 6)
    assert Enemy.objects.get().to_json()["moves"] == [effect(value=2)]


@pytest.mark.parametrize(
    ("changes", "error"),
    [
        ({"enemies": [RAT | {"health": 0}]}, "enemies[0].health: must be 1 or more"),
        ({"enemies": [RAT | {"name": "a\0"}]}, "enemies[0].name: contains a NUL"),
        ({"enemies": [RAT | {"armor": 1}]}, "enemies[0].armor: unknown key. Did you mean armour?"),
        ({"enemies": [RAT, RAT]}, 'enemies[1].id: "rat" is already the id of enemies[0]'),
        ({"enemies": [RAT | {"moves": [effect("POISON")]}]}, "enemies[0].moves[0].duration: POISON needs"),
        ({"decks": [DECK | {"cards": [{"id": "nope"}]}]}, "decks[0].cards[0].id: the library has no battle card"),
        ({"decks": [DECK | {"cards": [{"id": "strike", "count": 600}] * 2}]}, "decks[0].cards: a deck needs 1 to"),
        ({"decks": [DECK | {"cards": ["strike"]}]}, "decks[0].cards[0]: must be an object"),
        ({"encounters": [CELLAR | {"enemies": ["rot"]}]}, "encounters[0].enemies[0]: there is no enemy"),
        ({"encounters": [CELLAR | {"enemies": [[]]}]}, "encounters[0].enemies[0]: must be text"),
        ({"encounters": [CELLAR | {"enemies": []}]}, "encounters[0].enemies: needs at least one"),
        ({"encounters": [CELLAR | {"opponent_deck": "mine"}]}, "opponent_deck: a battle encounter does not have this"),
        ({"encounters": [CELLAR | {"ruleset": "duel"}]}, "encounters[0].deck: must be a duel deck"),
    ],
)
def test_a_bad_file_names_the_place_and_changes_nothing(starter_cards, load, changes, error):
    done = load({"enemies": [RAT], "decks": [DECK], "encounters": [CELLAR]} | changes)
    assert (done.code, Enemy.objects.count(), Deck.objects.count()) == (1, 0, 0)
    assert error in done.err


def test_a_file_of_another_kind_is_neither_imported_nor_overwritten(content, load, run):
    assert "use `cards import`" in load({"cards": [card()]}).err
    assert "--force" in run("combat", "export", "in.json").err
    assert run("combat", "export", "in.json", "--force").code == run("combat", "export", "in.json").code == 0


def test_the_games_behaviours_become_moves(starter_cards, load):
    behaviours = ["cycle_attack_defend", "defensive_stance", "erratic", "boss"]
    done = load({"enemies": [game_enemy(name, name, renderScale=1.5) for name in behaviours]})
    assert (done.err, done.out.splitlines()[-1].endswith(": boss.")) == ("", True)
    assert [[(str(move), move.weight) for move in enemy.moves.all()] for enemy in Enemy.objects.all()] == [
        [("DAMAGE 7", 1), ("FORTIFY 2", 1)],
        [("FORTIFY 5", 1), ("DAMAGE 7", 1), ("FORTIFY 5", 1), ("FORTIFY 5", 1)],
        [("DAMAGE 7", 60), ("FORTIFY 3", 40)],
        [("Attack", 1), ("Defend", 1), ("Silence", 1), ("Card damage", 1)],
    ]
    boss = Encounter.objects.get(key="boss")
    assert (boss.against, boss.deck.key, boss.hand_rule) == ("Boss (approximate)", "starter", "draw")


def test_an_extended_library_fights_the_games_enemies_by_cooldown_and_keeps_its_edits(db, load):
    file = {"enemies": [game_enemy("imp", "erratic")]}
    assert "need a battle deck" in load(file).err
    add_cards(card(upgrade=upgrade()))
    load(file)
    Encounter.objects.update(health=40)
    load(file)
    assert list(Encounter.objects.values_list("hand_rule", "health")) == [("cooldown", 40)]


def test_the_real_games_enemies_import(content, game_files, run):
    done = run("combat", "import", game_files / "enemies.json")
    assert (done.code, done.err) == (0, "")
    assert (Encounter.objects.count(), Enemy.objects.filter(approximate=True).count()) == (5 + 6, 2)
    done = run("combat", "import", game_files / "encounters.json")
    assert (done.code, done.err, Encounter.objects.count()) == (0, "", 5 + 6 + 10)


def test_a_card_in_a_deck_cannot_be_pruned(content):
    current = Card.objects.stored()
    with pytest.raises(Refused, match="Starter deck"), store.change() as change:
        change.apply(store.Plan.between("battle", current, current[1:]))
