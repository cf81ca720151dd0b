"""What the table and the terminal say of a scripted battle."""

import pytest

from combat import sessions
from combat.engine.records import load_setup
from combat.engine.sitting import PERSON, PlaySession
from combat.tables import TABLES, Scene
from tests.rulebooks import adopt
from tests.samples import card, effect

from .test_scripted_battles import BATTLE, random_setup

TABLE = TABLES["battle"]


def sit(script="pass", moves=("attack(player, 3)",), statuses=(), starting=()):
    """One enemy for each move, against a deck of three cards with that script."""
    rulebook = {"extends": "extended", "effects": [{"type": "IT", "script": script}], "statuses": list(statuses)}
    start = {
        "deck": ["it"] * 3,
        "enemies": [{"health": 50, "moves": [{"name": "Move", "script": move}]} for move in moves],
        "statuses": [{"type": status} for status in starting],
    }
    cards = [card("it", name="It", description="Do it.", effects=[effect("IT", 1)])]
    return PlaySession(BATTLE, load_setup(BATTLE, {"rulebook": rulebook, "cards": cards, "start": start}), 1, [PERSON])


def screen(sitting):
    scene = Scene.of(sitting, 0)
    menu = (TABLE.describe(scene, answer) for answer in scene.request.answers)
    return "\n".join([*(event.text for event in scene.log), *TABLE.lines(scene), *menu])


def test_only_the_intents_from_the_first_chance_on_may_vary():
    sure = 'attack(player, 2); attack(player, 2); bury(add("it", hand))'
    text = screen(sit(moves=[sure, "attack(player, random(1, 9))"]))
    assert "next: Move: Attack 2 ×2 · Add It\n" in text
    assert text.count("(may vary)") == 1
    assert "End turn (you may lose" in text


def test_the_forecast_counts_what_the_deal_sets_off():
    toll = {"id": "TOLL", "on": {"turn_ready": "lose(me, 4)"}}
    sitting = sit(statuses=[toll], starting=["TOLL"])
    assert "Toll: Player loses 4 health." in screen(sitting)
    assert "lose 7 health" in screen(sitting)


def test_a_choice_says_who_asks_and_a_changed_copy_says_how():
    sitting = sit("c = choose(hand); c.cost = 0; c.counter = 2")
    sitting.answer(["play", "it", 0])
    assert "Choose a card from your hand, for It: “Do it.”" in screen(sitting)
    sitting.answer(["choose", "it"])
    assert "(0, usually 1) It: Do it.  [Counter 2.]" in screen(sitting)
    assert "Play It [cost 0, counter 2] on" in screen(sitting)


def test_a_stored_fight_keeps_the_scripts_that_it_began_with(db, admin_user):
    def rules(script):
        return {"extends": "extended", "effects": [{"type": "IT", "script": script}]}

    adopt(rules("lose(me, 1)"), card("it", effects=[effect("IT", 1)]))
    session = sessions.start(admin_user, card="it", seed=1)
    sessions.act(session, 0, ["play", "it", 0])
    adopt(rules("lose(me, 9)"))
    assert sessions.sit(session).fight.game.player.health == 99


@pytest.mark.parametrize("seed", range(40))
def test_a_forecast_that_names_no_chance_comes_true(seed):
    setup = random_setup(seed)
    fight, bot = PlaySession(BATTLE, setup, seed, [PERSON]).fight, BATTLE.bot("random", setup, seed)
    while fight.pending and len(fight.answers) < 15:
        answer, before = bot(fight.pending, None), fight.game.table(0)
        forecast = before["forecast"]
        fight.answer(answer)
        if answer == ("end_turn",) and not forecast["chance"]:
            assert forecast["incoming"] == max(before["player"]["health"] - fight.game.player.health, 0)
        plays = [play for option in forecast["hand"] for play in option["plays"] if play["action"] == answer]
        if plays and not plays[0]["chance"]:
            losses = (
                old["health"] - new.health for old, new in zip(before["enemies"], fight.game.enemies, strict=False)
            )
            assert [hit["damage"] for hit in plays[0]["hits"] if hit["damage"]] == [lost for lost in losses if lost > 0]
