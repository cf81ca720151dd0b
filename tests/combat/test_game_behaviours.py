"""The Java game's enemies and encounters, played as they are imported."""

import json
from collections import Counter
from dataclasses import replace

import pytest

from cards.library.problems import Refused
from cards.models import Card, Library
from combat import sessions
from combat.content import export_content, import_content, is_content_file
from combat.engine.battle.scripted.machine import MOST_INSTRUCTIONS
from combat.engine.battle.scripted.rounds import Rounds
from combat.models import Encounter, Enemy
from tests.combat.scripted_content import bring_in
from tests.samples import add_cards, card, effect, file_of, set_format

ROOM = {"id": "two_foes", "roomType": "ELITE", "minProgression": 2, "weight": 8, "enemies": ["foe", "foe"]}


@pytest.fixture
def cards(db):
    add_cards(card("jab", cost=0, effects=[effect("DAMAGE", 1)]))


@pytest.fixture(params=["base", "extended"])
def fight(request, cards):
    set_format(request.param)
    return Fight


def foe(behaviour, **changes):
    return {"id": "foe", "health": 100, "baseAttack": 7, "behaviour": behaviour} | changes


class Fight:
    def __init__(self, behaviour, **changes):
        bring_in(enemies=[foe(behaviour, **changes)])
        setup, *_ = sessions.prepare("battle", Encounter.objects.get())
        self.world = Rounds(replace(setup, health=1000, hand_rule="draw"), 1)
        self.world.take(("deal",))
        self.player, [self.enemy] = self.world.player, self.world.enemies

    @property
    def intent(self):
        return self.world.shown_move(self.enemy).title

    def play(self, cards):
        for _ in range(cards):
            self.world.take(("play", 0, 0))

    def turns(self, count, block=0):
        """For each turn, the damage that the enemy dealt or, below 0, the armour that it gained."""
        results = []
        for _ in range(count):
            self.player.block = block
            health, armour = self.player.health, self.enemy.armour
            self.world.take(("end_turn",))
            lost = health - self.player.health
            results.append(lost + block if lost else armour - self.enemy.armour)
        return results


def test_the_fourth_stance_attacks_only_with_armour(fight):
    battle = fight("cycle_four_stance")
    assert battle.turns(6) == [7, -4, 7, 7, 7, -4]
    battle.enemy.armour = 0
    assert battle.turns(2) == [7, -4]


def test_attacks_double_below_half_health(fight):
    battle = fight("enrage_low_health")
    battle.enemy.health = 50
    assert battle.turns(3, block=1) == [7, -4, 7]
    battle.enemy.health = 49
    assert battle.turns(4, block=1) == [7, 14, -4, 14]
    assert not Enemy.objects.get().approximate


def test_attacks_double_after_three_turns_in_a_row_without_block(fight):
    battle = fight("enrage_low_health")
    assert battle.turns(4) + battle.turns(1, block=1) + battle.turns(2) == [7, -4, 7, 14, 14, -4, 7]


@pytest.mark.parametrize("name", ["armour_scaling", "armour_sacrifice"])
def test_armour_adds_to_the_hit_and_is_kept(fight, name):
    assert fight(name, armour=1).turns(4) == [-4, 12, -4, 16]
    assert Library.current().rulebook.is_format


def test_a_broken_shield_is_answered_and_mended(fight):
    battle = fight("shield_break_retaliation", armour=5)
    assert battle.turns(4) == [7, 7, 0, 7]
    battle.enemy.armour = 0
    assert battle.turns(4) == [7, 14, -5, 7]
    assert "taunt" in Enemy.objects.get(approximate=True).guesses


def test_the_boss_changes_phase_one_way_and_defends_and_chooses_by_it(fight):
    battle = fight("boss")
    phases = [(34, 4, (45, 55, 0, 0)), (1, 6, (65, 35, 20, 10)), (35, 8, (90, 10, 15, 25))]
    for damage, armour, weights in phases:
        battle.world.do_lose(battle.player, battle.enemy, damage)
        chosen = Counter()
        for _ in range(600):
            battle.world.budget = MOST_INSTRUCTIONS
            battle.world.choose_moves()
            chosen[battle.enemy.intent] += 1 / 600
        assert [chosen[move] for move in range(4)] == pytest.approx([w / sum(weights) for w in weights], abs=0.05)
        battle.world.do_intend(battle.enemy, battle.enemy, "Defend")
        assert battle.turns(1) == [-armour]
    battle.enemy.health = 100
    battle.world.do_lose(battle.player, battle.enemy, 1)
    assert battle.enemy.stacks["BOSS_PHASE"] == 3


def test_four_cards_force_a_silence_of_two_turns_and_a_cooldown_of_three(fight):
    battle = fight("boss")
    battle.play(4)
    battle.turns(1)
    assert battle.intent == "Silence"
    seen = []
    for _ in range(4):
        battle.world.played = 4
        battle.turns(1)
        seen.append(("BOSS_SILENCE" in battle.player.stacks, battle.intent == "Silence"))
    assert seen == [(True, False), (True, False), (False, False), (False, True)]


def test_a_silenced_player_can_only_end_the_turn(cards, admin_user):
    bring_in(enemies=[foe("boss")])
    session = sessions.start(admin_user, seed=1)
    for version, answer in enumerate([["play", "jab", 0]] * 4 + [["end_turn"]] * 2):
        sessions.act(session, version, answer)
    assert [list(answer) for answer in sessions.sit(session).fight.pending.answers] == [["end_turn"]]


def test_card_damage_is_three_a_card_for_three_turns(fight):
    battle = fight("boss")
    battle.world.do_intend(battle.enemy, battle.enemy, "Card damage")
    costs = []
    for _ in range(4):
        battle.turns(1)
        health = battle.player.health
        battle.play(2)
        costs.append(health - battle.player.health)
    assert costs == [6, 6, 6, 0]


def test_the_boss_brings_its_statuses_in_one_change_and_from_an_export_too(cards, run):
    assert len(bring_in(enemies=[foe("boss", tier="BOSS", description="Tall.")]).declared) == 4
    exported = export_content()
    assert bring_in(enemies=[foe("boss", tier="BOSS", description="Tall.")]).change is None
    assert run("cards", "undo").code == 0
    assert (Library.current().rulebook.is_format, Enemy.objects.count()) == (True, 0)
    import_content(exported)
    assert (export_content(), *Enemy.objects.values_list("tier", "description")) == (exported, ("BOSS", "Tall."))


def test_the_cards_roll_back_to_a_release_from_before_the_boss(cards, run):
    bring_in(enemies=[foe("erratic")])
    assert run("cards", "release", "before").code == 0
    bring_in(enemies=[foe("boss")])
    add_cards(card("later"))
    assert run("cards", "import", "--release", "before").code == 0
    assert [each.game_id for each in Card.objects.all()] == ["jab"]
    assert len(Library.current().rulebook.declared.statuses) == 4
    assert run("combat", "import", "--release", "before", "--with-cards").code == 0
    assert Library.current().rulebook.is_format


def test_the_boss_comes_back_from_a_release_with_its_statuses(cards, run):
    bring_in(enemies=[foe("boss")])
    assert run("cards", "release", "with-boss").code == run("cards", "undo").code == 0
    assert run("combat", "import", "--release", "with-boss").code == 0
    assert (len(Library.current().rulebook.declared.statuses), Enemy.objects.count()) == (4, 1)


def test_the_boss_does_not_stop_an_export_after_a_switch_of_format(cards, run, tmp_path):
    set_format("extended")
    bring_in(enemies=[foe("boss")])
    add_cards(card("ram", effects=[effect("PIERCE", 3)]))
    assert run("cards", "export", str(path := tmp_path / "cards.json")).code == 0
    (base := tmp_path / "base.json").write_bytes(file_of(card("jab")))
    assert run("cards", "import", str(base), "--prune", "--format", "base").code == 0
    assert run("cards", "export", str(path)).code == 0
    assert b"PIERCE" not in path.read_bytes()


def test_the_games_line_ups_import_and_keep_a_designers_edits(cards):
    with pytest.raises(Refused, match=r"import enemies\.json first"):
        bring_in(encounters=[ROOM])
    bring_in(enemies=[foe("erratic")])
    bring_in(encounters=[ROOM])
    rooms = Encounter.objects.filter(key="two_foes")
    assert (rooms.get().name, rooms.get().description) == ("Two foes", "Elite room, progression 2 and up, weight 8.")
    rooms.update(health=40)
    bring_in(encounters=[ROOM | {"maxProgression": 4, "enemies": ["foe"]}])
    assert (rooms.get().health, rooms.get().against, "2 to 4" in rooms.get().description) == (40, "foe", True)
    rooms.update(description="Mine.")
    assert bring_in(encounters=[ROOM | {"enemies": ["foe"]}]).change is None


def test_an_export_does_not_replace_the_games_encounters():
    assert not is_content_file(json.dumps({"encounters": [ROOM]}).encode())
