"""Enemies, decks and encounters go through the store, alone or in one change with cards."""

import json
from dataclasses import replace

import pytest

from cards import store
from cards.library.problems import Refused
from cards.models import KINDS, Card, Change, Edit, Snapshot, Source, Stored
from cards.store.history import plan_restore, plan_undo, versions
from combat.content import export_content, import_content
from combat.models import Deck, DeckEntry, Encounter, Enemy, EnemyMove
from tests.samples import add_cards, card, definition, edit, effect, library

RAT = {"id": "rat", "health": 9, "moves": [effect()]}
DECK = {"id": "mine", "cards": [{"id": "jab", "count": 5}, {"id": "hook", "count": 2}]}
CELLAR = {"id": "cellar", "deck": "mine", "enemies": ["rat", "rat"]}


def load(**document):
    return import_content(json.dumps(document).encode()).change


def apply(plan, source=Source.BULK, undoes=None):
    with store.change(source=source) as writer:
        return writer.apply(plan, undoes=undoes)


def removal(*kinds):
    return store.Plan.together(*(store.Plan.between(kind, KINDS[kind].stored(), []) for kind in kinds))


def first_version(model):
    return Snapshot.objects.filter(kind=model._meta.model_name).last()


@pytest.fixture
def cellar(db):
    add_cards(card("jab"), card("hook"))
    return load(enemies=[RAT], decks=[DECK], encounters=[CELLAR])


def test_an_import_is_one_change_that_undo_takes_back(cellar, run):
    before = export_content()
    change = load(enemies=[RAT | {"health": 3}, RAT | {"id": "bat"}], encounters=[CELLAR | {"enemies": ["bat"]}])
    assert change.summary == "1 enemy added, 1 enemy changed, 1 encounter changed"
    assert "changed rat: health 3 → 9" in run("cards", "undo").out
    assert export_content() == before
    run("cards", "undo")
    assert (Enemy.objects.count(), Deck.objects.count(), Encounter.objects.count(), len(library())) == (0, 0, 0, 2)


def test_an_import_that_changes_nothing_leaves_no_history(cellar):
    assert load(enemies=[RAT], decks=[DECK], encounters=[CELLAR]) is None


def test_an_undo_refuses_to_lose_a_later_edit(cellar):
    with store.change():
        DeckEntry.objects.update(count=1)
    with pytest.raises(Refused, match="deck mine: was edited since"):
        plan_undo(cellar)


def test_cards_and_all_that_uses_them_go_and_come_back_together(cellar):
    before = export_content(), library()
    with pytest.raises(Refused, match="deck mine: cannot be removed while it is used"):
        apply(removal("battle", "deck"))
    change = apply(removal("encounter", "battle", "deck", "enemy"))
    assert change.summary == "2 cards removed, 1 enemy removed, 1 deck removed, 1 encounter removed"
    apply(plan_undo(change), Source.UNDO, change)
    assert (export_content(), library()) == before


def test_a_deck_can_swap_a_removed_card_for_a_new_one_with_its_id(cellar):
    [jab, _], [deck] = Card.objects.stored(), KINDS["deck"].stored()
    new_deck = replace(deck, card=Deck.document.from_entry(deck.card.to_entry()))
    cards = store.Plan("battle", [Edit(jab, None), Edit(None, Stored(definition(card("jab", cost=3)), position=9))])
    change = apply(store.Plan.together(store.Plan("deck", [Edit(deck, new_deck)]), cards))
    assert Deck.objects.get().cards()[0].cost == 3
    apply(plan_undo(change), Source.UNDO, change)
    assert Deck.objects.get().entries.first().card_id == jab.pk


def test_a_version_follows_renames(cellar):
    load(decks=[DECK | {"cards": [{"id": "hook"}]}], encounters=[CELLAR | {"enemies": ["rat"]}])
    edit("jab", game_id="poke")
    edit("hook", game_id="jab")
    with store.change():
        Enemy.objects.update(key="mouse")
        Deck.objects.update(key="ours")
    plan = plan_restore(first_version(Deck))
    assert [str(found) for found in plan.edits[0].differences] == [
        "id ours → mine",
        "copies of jab 1 → 2",
        "copies of poke 0 → 5",
    ]
    apply(plan)
    apply(plan_restore(first_version(Encounter)))
    assert Deck.objects.get().to_json()["cards"] == [{"id": "poke", "count": 5}, {"id": "jab", "count": 2}]
    assert Encounter.objects.get().to_json()["enemies"] == ["mouse", "mouse"]


def test_renaming_a_card_does_not_stop_an_undo(cellar):
    edit("jab", game_id="poke")
    apply(plan_undo(cellar), Source.UNDO, cellar)
    assert not Deck.objects.exists()


def test_a_restore_whose_card_is_gone_is_refused_by_name(cellar):
    load(decks=[DECK | {"cards": [{"id": "hook"}]}])
    with store.change():
        Card.objects.filter(game_id="jab").delete()
    with pytest.raises(Refused, match="deck mine: needs the battle card jab, which is deleted"):
        apply(plan_restore(first_version(Deck)))


def test_content_from_before_history_can_be_edited_and_brought_back(cellar):
    Change.objects.all().delete()
    before = export_content()
    change = load(enemies=[RAT | {"moves": []}])
    apply(plan_undo(change), Source.UNDO, change)
    assert export_content() == before


def test_a_block_that_touches_several_kinds_is_one_change(cellar):
    with store.change():
        Card.objects.filter(game_id="jab").update(cost=2)
        EnemyMove.objects.bulk_create([EnemyMove(enemy=Enemy.objects.get(), type="BLOCK", value=2)])
        Encounter.objects.get().lineup.first().delete()
    assert Change.objects.first().summary == "1 card changed, 1 enemy changed, 1 encounter changed"
    assert str(versions("enemy", Enemy.objects.get().pk).first().edit.differences[0]) == "move 2 (none) → BLOCK 2"


@pytest.mark.parametrize(
    ("write", "error"),
    [
        (lambda: DeckEntry.objects.all().delete(), "deck mine cards: a deck needs 1 to"),
        (lambda: EnemyMove.objects.update(type="POISON"), r"enemy rat moves\[0\].duration: POISON needs"),
        (lambda: Encounter.objects.get().lineup.all().delete(), "a battle needs 1 to 5 enemies"),
        (lambda: Encounter.objects.update(ruleset="duel"), "deck: must be a duel deck"),
        (lambda: Enemy.objects.bulk_create([Enemy(key=" x", name="X", health=1)]), "whitespace"),
    ],
)
def test_a_block_that_leaves_invalid_content_is_rolled_back(cellar, write, error):
    before = export_content()
    with pytest.raises(Refused, match=error), store.change():
        write()
    assert export_content() == before


def test_the_history_pages_undo_a_change_of_several_kinds(cellar, admin_client):
    change = apply(removal("encounter", "battle", "deck", "enemy"))
    assert "cellar (encounter)" in admin_client.get(f"/admin/cards/change/{change.pk}/change/").text
    url = f"/admin/cards/change/{change.pk}/undo/"
    admin_client.post(url, {"confirm": admin_client.get(url).context["plan"].fingerprint})
    assert len(Encounter.objects.get().deck.cards()) == 7


@pytest.mark.parametrize(("words", "found"), [("hook", 1), ("ÉPÉE", 1), ("jab", 2), ("cellar rat", 1), ("owl", 0)])
def test_history_is_searched_by_the_names_and_ids_of_what_changed(cellar, admin_client, words, found):
    with store.change():
        Card.objects.filter(game_id="jab").update(name="Épée")
        Enemy.objects.update(health=2)
    assert admin_client.get("/admin/cards/change/", {"q": words}).context["cl"].result_count == found
