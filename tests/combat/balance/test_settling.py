"""Easy enemies are scaled, and cards in doubt play on."""

from dataclasses import replace

import pytest

from cards.library import CardLibrary
from combat.balance.difficulty import calibrated
from combat.balance.edits import Revision, weigh_changes
from combat.balance.scaling import hardest_hit, scaled
from combat.balance.worth import Entry, forms_of, weigh
from combat.engine.battle import BattleSetup, EnemyDefinition, Move
from combat.reports import wording
from tests.combat.balance.arenas import BRAWL, COOLING, DECK, DEFEND, STRIKE, card, enemy, lab

PEERS = [card(f"hit{value}", ("DAMAGE", value)) for value in (5, 7, 8)]
PUSHOVER = replace(COOLING, enemies=(enemy(24, ("DAMAGE", 6), ("DAMAGE", 7), ("FORTIFY", 3), order="weighted"),))


def test_scaling_multiplies_health_and_the_written_attacks_only():
    script = (
        "# Ünïcode 5",
        "attack(player, 2 * 10 + me.armour); hurt(me, 4); attack(player, 3)  # 3",
        "me.armour += 4",
    )
    foe = EnemyDefinition("Knight", 10, 2, (Move(None, name="Lunge", script=script),), most_health=12)
    setup = scaled(BattleSetup(DECK, (foe, enemy(9, ("DAMAGE", 5), ("FORTIFY", 3)))), 1.5)
    knight, wolf = setup.enemies
    assert (knight.health, knight.most_health, knight.armour, hardest_hit(knight, setup.rules)) == (15, 18, 2, 15)
    line = "attack(player, 2 * 15 + me.armour); hurt(me, 4); attack(player, 5)  # 3"
    assert knight.moves[0].script == (script[0], line, script[2])
    assert [move.effect.value for move in wolf.moves] == [8, 3]


def test_scaling_multiplies_both_ends_of_a_random_attack():
    foe = EnemyDefinition("Imp", 10, moves=(Move(None, name="Poke", script="attack(player, random(2, 6))"),))
    assert scaled(BattleSetup(DECK, (foe,)), 1.5).enemies[0].moves[0].script == "attack(player, random(3, 9))"


def test_a_pushover_is_scaled_until_it_tells_cards_apart():
    easy = lab(PUSHOVER, games=300)
    easy.arenas = calibrated(easy)
    planted = [card("venom", ("POISON", 15, 3)), card("dead", ("DAMAGE", 6), cost=9)]
    result = weigh(easy, CardLibrary([STRIKE, DEFEND, PEERS[1], *planted]))
    rows, (encounter,) = {row["id"]: row for row in result["cards"]}, result["encounters"]
    assert encounter["multiplier"] > 2
    assert 0.6 <= encounter["win_rate"]["mean"] <= 0.8
    assert rows["venom"]["verdict"] == "strong"
    assert rows["venom"]["delta"] > rows["defend"]["delta"] > rows["dead"]["delta"]
    assert f"Arena 0 ×{encounter['multiplier']:g}" in wording.scaling_note(result)[0]


def test_scaling_claims_no_total_since_its_length_is_not_known():
    easy, told = lab(PUSHOVER, games=10), []
    easy.progress = lambda doing, done, total: told.append((doing, total))
    calibrated(easy)
    assert told[-1] == ("Scaling enemies", 0)
    assert not any(total for _, total in told)
    easy.simulate()
    assert told[-1] == ("Playing", easy.fights)


def test_an_encounter_that_misses_the_range_is_named_with_its_win_rate():
    fen = {"name": "Fen", "multiplier": 1.9, "win_rate": {"mean": 0.54, "low": 0.52, "high": 0.57}}
    assert wording.scaling_note({"encounters": [fen]})[1].endswith("the deck wins 54% in Fen.")


def test_an_enemy_that_never_attacks_stays_as_it_is():
    passive = lab(BattleSetup(DECK, (enemy(30, ("FORTIFY", 1)),)))
    assert (calibrated(passive), passive.fights) == (passive.arenas, 0)


def test_only_cards_in_doubt_play_on_and_one_card_alone_gets_the_same_row():
    library = CardLibrary([*PEERS, card("huge", ("DAMAGE", 60))])
    rows = {row["id"]: row for row in weigh(lab(games=100, looks=3), library)["cards"]}
    assert (rows["huge"]["verdict"], rows["huge"]["games"]) == ("strong", 100)
    assert rows["hit7"]["games"] > 100
    assert weigh(lab(games=100, looks=3), library, forms_of(PEERS[1], library))["cards"] == [rows["hit7"]]


def test_intervals_allow_for_the_looks():
    change = [Revision(STRIKE, Entry(replace(STRIKE, effects=card("x", ("DAMAGE", 20)).effects), "strike"))]
    once, often = (weigh_changes(lab(looks=looks), change)["cards"][0] for looks in (1, 4))
    assert (often["delta"], often["games"]) == (once["delta"], 40)
    assert (often["high"] - often["low"]) / (once["high"] - once["low"]) == pytest.approx(2.498 / 1.96, abs=0.01)


def test_a_twin_of_the_reference_is_flagged_in_at_most_5_percent_of_seeds():
    library = CardLibrary([STRIKE, *PEERS])
    rows = [weigh(lab(BRAWL, games=15, looks=3, seed=seed), library, forms_of(STRIKE, library)) for seed in range(20)]
    assert sum(each["cards"][0]["verdict"] in ("strong", "weak") for each in rows) <= 1


@pytest.mark.parametrize(
    ("low", "confirmation", "words"),
    [(3, None, "the range is an estimate too"), (3, {"delta": 1}, "fresh seeds did not confirm"), (1, None, None)],
)
def test_a_line_outside_its_band_without_a_flag_has_a_reason(low, confirmation, words):
    row = {
        "verdict": "inconclusive",
        "low": low,
        "high": 4,
        "fair": {"low": 0, "high": 2},
        "confirmation": confirmation,
    }
    assert words in wording.doubt(row) if words else wording.doubt(row) is None
