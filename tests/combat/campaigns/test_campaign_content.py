"""A campaign in files, history, releases and its form."""

import json

import pytest

from cards import store
from cards.library.problems import Refused
from cards.library.rulebook.terms import Term
from cards.models import Card, Change, Library, Release
from cards.store.refitting import propose
from combat.content import export_content, import_content
from combat.models import Campaign, Encounter
from combat.tables.battle.campaigns import campaign_setup
from tests.forms import Form
from tests.rulebooks import adopt
from tests.samples import add_cards, card, edit

DITCH = {"encounters": [{"id": "ditch", "weight": 1}]}
SHORT = {"id": "short", "deck": "starter", "rewards": ["flick", "haymaker"], "floors": [DITCH | {"card": True}, DITCH]}


def load(document):
    return import_content(json.dumps(document).encode())


def add(**changes):
    load({"campaigns": [SHORT | changes]})
    return Campaign.find("short")


def form_of(client, campaign):
    return Form(client, f"/admin/combat/campaign/{campaign.pk}/change/")


def test_the_file_has_campaigns_only_while_the_site_has_and_an_import_can_be_undone(content, run):
    before = export_content()
    add()
    assert json.loads(export_content())["campaigns"][0].items() >= SHORT.items()
    assert import_content(export_content()).change is None
    run("cards", "undo")
    assert (export_content(), b"campaigns" in before) == (before, False)


@pytest.mark.parametrize(
    ("changes", "error"),
    [
        ({"deck": "nope"}, "deck: there is no deck"),
        ({"floors": []}, "floors: needs at least one"),
        ({"floors": [{"encounters": [{"id": "dich"}]}]}, "floors[0].encounters[0].id: there is no encounter"),
        ({"floors": [{"encounters": DITCH["encounters"] * 2}]}, '"ditch" is listed twice'),
        ({"floors": [DITCH | {"rest": 101}]}, "floors[0].rest: "),
        ({"floors": [DITCH | {"cards": True}]}, "Did you mean card?"),
        ({"rewards": [[]]}, "rewards[0]: must be text"),
        ({"odds": [{"rarity": "RARE", "weight": 0}]}, "odds[0].weight: must be 1 or more"),
    ],
)
def test_a_bad_campaign_is_refused_by_its_place(content, changes, error):
    with pytest.raises(Refused) as refusal:
        add(**changes)
    assert error in str(refusal.value)


def test_it_follows_new_ids_and_keeps_what_it_uses_from_being_deleted(content):
    campaign = add()
    edit("flick", game_id="flip")
    with store.change():
        Encounter.objects.filter(key="ditch").update(key="moat")
    entry = campaign.to_json()
    assert (entry["rewards"][0], entry["floors"][0]["encounters"][0]["id"]) == ("flip", "moat")
    cards = Card.objects.stored()
    with pytest.raises(Refused, match="among the rewards of the campaign"), store.change() as change:
        change.apply(store.Plan.between("battle", cards, [each for each in cards if each.card.id != "flip"]))


def test_its_odds_follow_a_renamed_rarity(content):
    adopt({"extends": "extended", "rarities": ["MYTHIC"]})
    add(odds=[{"rarity": "MYTHIC", "weight": 2}])
    renamed = Library.current().rulebook.changed(rarities=("FABLED",))
    with store.change() as change:
        change.apply(propose(renamed, {Term("rarities", "MYTHIC"): "FABLED"}).plan)
    assert Campaign.find().odds == [{"rarity": "FABLED", "weight": 2}]


def test_without_a_list_it_offers_no_draft_status_or_curse(campaign):
    add_cards(card("sketch"), draft=True)
    assert {row.game_id for row in Card.objects.all()} - {*campaign_setup(campaign).rewards} == {
        "sketch",
        "winded",
        "leaden_arm",
    }


def test_releases_hold_it_word_its_changes_and_roll_it_back(content, run):
    run("cards", "release", "1")
    add_cards(card("sketch"), draft=True)
    add(rewards=["flick", "sketch"])
    run("cards", "release", "2")
    assert json.loads(run("combat", "export", "-", "--release", "2").out)["campaigns"][0]["rewards"] == ["flick"]
    edit("flick", game_id="flip")
    add(rewards=["flip", "haymaker"], floors=[DITCH | {"rest": 20}, DITCH])
    run("cards", "release", "3")
    notes = Release.objects.get(name="3").notes
    assert "short: now offers Haymaker, floor 1 is The Ditch, then a rest of 20%\n" in notes
    run("combat", "import", "--release", "2")
    assert Campaign.find().to_json()["rewards"] == ["flip"]
    run("combat", "import", "--release", "1")
    assert not Campaign.objects.exists()


def test_a_rollback_is_refused_if_a_reward_has_been_deleted_since(content, run):
    add_cards(card("prize"))
    add(rewards=["prize"])
    run("cards", "release", "1")
    add(rewards=["flick"])
    with store.change():
        Card.objects.filter(game_id="prize").delete()
    assert "campaign short: its reward prize has been deleted since" in run("combat", "import", "--release", "1").err
    assert run("combat", "import", "--release", "1", "--with-cards").code == 0
    assert Campaign.find().to_json()["rewards"] == ["prize"]


def test_the_form_saves_nothing_untouched_records_an_edit_and_notices_a_stale_save(campaign, admin_client):
    changes, stale, form = Change.objects.count(), form_of(admin_client, campaign), form_of(admin_client, campaign)
    form.save()
    assert Change.objects.count() == changes
    floors = json.loads(form["floor_list"])
    floors[0]["rest"] = 10
    flick = Card.objects.get(game_id="flick").pk
    form.set(floor_list=json.dumps(floors), rewards=flick, **{"rarity_odds-RARE": ""}).save()
    told = stale.set(health=5).refused().text
    assert all(words in told for words in ("Someone else saved", "a rest of 10%", "odds of RARE", "flick"))
    assert Campaign.find().health == 100


@pytest.mark.parametrize(
    ("spoil", "error"),
    [
        (lambda floors: floors.clear(), "needs at least one floor"),
        (lambda floors: floors[1].update(rest=None), "Floor 2, rest: "),
        (lambda floors: floors[0]["encounters"][0].update(weight=0.5), "Floor 1, weight: "),
        (lambda floors: floors[0]["encounters"][0].update(id=0), "has been deleted"),
        (lambda floors: floors.append(7), "could not be read"),
    ],
)
def test_the_form_refuses_bad_floors_and_keeps_what_was_typed(campaign, admin_client, spoil, error):
    form = form_of(admin_client, campaign)
    spoil(floors := json.loads(form["floor_list"]))
    refused = form.set(floor_list=json.dumps(floors)).refused()
    assert (error in refused.text, json.loads(refused["floor_list"])) == (True, floors)


def test_the_games_files_make_a_campaign_and_a_second_import_keeps_its_edits(content):
    rooms = [
        {"id": "early", "roomType": "COMBAT", "maxProgression": 1, "weight": 8, "enemies": ["ditch_lurker"]},
        {"id": "late", "roomType": "COMBAT", "minProgression": 1, "enemies": ["fen_witch"]},
        {"id": "end", "roomType": "FINAL", "enemies": ["famine_king"]},
    ]
    with pytest.raises(Refused, match=r"import encounters\.json first"):
        load({"eligibleCardIds": ["flick"]})
    load({"encounters": rooms})
    load({"eligibleCardIds": ["flick"]})
    Campaign.objects.update(health=60)
    load({"encounters": rooms})
    setup = campaign_setup(Campaign.find("game"))
    pools = [{"early": 8}, {"early": 8, "late": 1}, {"late": 1}, {"end": 1}]
    assert ([floor.pool for floor in setup.floors], setup.rewards, setup.health) == (pools, ("flick",), 60)
    assert [floor.enemy_health for floor in setup.floors] == [100, 108, 116, 124]


def test_the_real_games_files_make_a_campaign(db, game_files, run):
    run("cards", "import", game_files / "cards-extended.json", "--format", "extended")
    for name in ("enemies.json", "encounters.json", "cardAcquisitionPool.json"):
        assert run("combat", "import", game_files / name).code == 0
    setup = campaign_setup(Campaign.find())
    assert (len(setup.floors), len(setup.rooms), len(setup.rewards)) == (9, 11, 26)
