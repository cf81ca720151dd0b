"""Planted cards get the verdicts that they deserve."""

from dataclasses import replace

import pytest

from cards.library import CardLibrary, EffectDefinition
from cards.library.definitions import UpgradeDefinition
from cards.library.duel import DuelDefinition
from cards.library.gwent import GwentDefinition
from combat.balance.benches import BENCHES, TRIAL
from combat.balance.edits import Revision, changes_between, compare_quickly, turned_fight, weigh_changes
from combat.balance.lab import Trial
from combat.balance.simulation import simulate
from combat.balance.worth import Entry, Peers, forms_of, weigh
from combat.engine import RULESETS, Fight
from combat.engine.battle import BattleSetup
from combat.engine.matches import MatchSetup
from combat.reports.wording import caveat_notes
from tests.combat.balance.arenas import BRAWL, DAGGER, DECK, DEFEND, STRIKE, card, enemy, lab

BATTLE = BENCHES["battle"]
PEERS = [card(f"hit{value}", ("DAMAGE", value)) for value in (8, 9, 10)]
PLANTED = [
    card("fivefold", ("DAMAGE", 30)),
    card("feather", ("DAMAGE", 1)),
    card("dear", ("DAMAGE", 99), cost=4),
    card("own_goal", ("DAMAGE", 5), target="SELF"),
]
UNITS = tuple(GwentDefinition(f"u{n}", f"Unit {n}", "MELEE", 3 + n % 5) for n in range(25))
SPIRITS = tuple(DuelDefinition(f"s{n}", f"Spirit {n}", 1 + (n > 13), ("AIR",)) for n in range(20))


def stronger(definition, value):
    return replace(definition, effects=(replace(definition.effects[0], value=value), *definition.effects[1:]))


@pytest.fixture(scope="module")
def planted():
    return {row["id"]: row for row in weigh(lab(games=250), CardLibrary([STRIKE, *PEERS, *PLANTED]))["cards"]}


def test_five_times_the_damage_is_strong_and_confirmed_on_other_seeds(planted):
    row = planted["fivefold"]
    assert row["verdict"] == "strong"
    assert row["low"] > planted["hit10"]["high"]
    assert row["confirmation"]["low"] > 0
    assert row["confirmation"]["delta"] != row["delta"]


def test_useless_cards_are_weak_or_unplayed(planted):
    assert [planted[each]["verdict"] for each in ("feather", "dear", "own_goal")] == ["weak", "unplayed", "unplayed"]


def verdicts_in(result):
    return {row["id"]: (row["verdict"], row.get("caveat")) for row in result["cards"]}


def test_among_cards_that_do_next_to_nothing_the_reference_card_says_what_is_fair():
    idle = [card(f"nod{n}", ("BLOCK", 1), target="SELF") for n in range(3)]
    short_of_attacks = replace(BRAWL, deck=(STRIKE,) * 3 + (idle[0],) * 7, enemies=(enemy(60, ("DAMAGE", 8)),))
    result = weigh(lab(short_of_attacks, games=250), CardLibrary([STRIKE, *idle]))
    weak = {each.id: ("weak", "by reference") for each in idle}
    assert verdicts_in(result) == {"strike": ("fair", "by reference"), **weak}
    [note] = caveat_notes(result)
    assert note.startswith("Strike, Nod0, Nod1, Nod2: judged by the reference card")


def test_a_verdict_among_ordinary_peers_has_no_caveat_unless_there_is_only_one(planted):
    assert caveat_notes({"cards": list(planted.values())}) == []
    pair = verdicts_in(weigh(lab(games=250), CardLibrary(PEERS[:2])))
    assert {caveat for _, caveat in pair.values()} == {"one peer"}


def test_a_deck_that_cannot_win_by_itself_is_pointed_out():
    peaceful = replace(BRAWL, deck=(DEFEND,) * 8, enemies=(enemy(12, ("DAMAGE", 16)),))
    result = weigh(lab(peaceful), CardLibrary([DEFEND, *PEERS]))
    assert result["encounters"][0]["wins"] > 0  # With the reference card.
    assert {caveat for _, caveat in verdicts_in(result).values()} == {"no wins"}


def test_a_game_for_two_keeps_peers_that_do_next_to_nothing_and_says_so():
    scraps = [GwentDefinition(f"scrap{n}", "Scrap", "MELEE", 1) for n in range(3)]
    result = weigh(lab(MatchSetup((UNITS, UNITS)), ruleset="gwent"), CardLibrary(scraps))
    assert {caveat for _, caveat in verdicts_in(result).values()} == {"idle peers"}


def test_the_reference_cards_twin_scores_exactly_0(planted):
    assert [planted["strike"][key] for key in ("delta", "low", "high")] == [0, 0, 0]


@pytest.mark.parametrize("bot", ["random", "greedy"])
@pytest.mark.parametrize(
    ("ruleset", "setup", "subject"),
    [
        ("battle", BRAWL, DAGGER),
        ("gwent", MatchSetup((UNITS, UNITS)), UNITS[0]),
        ("duel", MatchSetup((SPIRITS, SPIRITS)), SPIRITS[0]),
    ],
)
def test_a_card_against_itself_differs_in_no_pair(ruleset, setup, subject, bot):
    twin = replace(subject, id="zzz", name="Twin")
    (found,) = lab(setup, ruleset=ruleset, bot=bot, games=20).compare("Measuring", [Trial(subject, [twin])])
    (record,) = found.records
    assert found.played
    assert (record.health_saved.nonzero, record.points_gained.nonzero, found.delta.value) == (0, 0, 0)


def test_both_fights_of_a_pair_draw_the_same_hands_after_a_reshuffle():
    setup = BattleSetup(DECK, (enemy(999),))
    idle, busy = (Fight.start(RULESETS["battle"], setup, 7) for _ in range(2))
    for _ in range(8):
        assert idle.game.hand == busy.game.hand
        busy.answer(busy.pending.answers[-2])
        busy.answer(["end_turn"])
        idle.answer(["end_turn"])


def test_one_card_gets_the_row_that_it_has_among_all():
    library = CardLibrary([*PEERS, PLANTED[0], replace(DEFEND, rarity="RARE")])
    everything = weigh(lab(games=20), library)["cards"]
    assert weigh(lab(games=20), library, forms_of(PLANTED[0], library))["cards"] == everything[:1]


def test_an_upgrade_is_weighed_too_and_compared_with_upgrades():
    upgrade = UpgradeDefinition("Better", "Text.", 1, "COMMON", (EffectDefinition("DAMAGE", 20),))
    library = CardLibrary([replace(STRIKE, upgrade=upgrade), replace(DAGGER, upgrade=upgrade), PEERS[0]])
    rows = {row["id"]: row for row in weigh(lab(games=20), library)["cards"]}
    assert (rows["strike+"]["card"], rows["strike+"]["upgrade"]) == ("strike", True)
    assert rows["strike+"]["low"] > 0
    assert rows["strike+"]["fair"]["typical"] == rows["dagger+"]["delta"]


def test_peers_share_a_rarity_unless_the_card_is_alone_in_its_own():
    entries = [Entry(each, each.id) for each in (*PEERS, replace(STRIKE, rarity="RARE"))]
    assert sorted(Peers(BATTLE, entries).of(entries[0])) == ["hit10", "hit9"]
    assert sorted(Peers(BATTLE, entries).of(entries[3])) == ["hit10", "hit8", "hit9"]


def test_a_duel_card_is_compared_with_its_own_level():
    entries = [Entry(each, each.id) for each in SPIRITS]
    assert sorted(Peers(BENCHES["duel"], entries).of(entries[14])) == [f"s{n}" for n in range(15, 20)]


def test_in_a_match_the_card_takes_one_place_and_is_judged_by_win_rate():
    giant, setup = GwentDefinition("giant", "Giant", "SIEGE", 40), MatchSetup((UNITS, UNITS))
    deck, other = BENCHES["gwent"].with_card(setup, giant, None).decks
    assert ([each.id for each in deck].count(TRIAL), len(deck), other) == (1, 25, UNITS)
    result = weigh(
        lab(setup, ruleset="gwent", games=300), CardLibrary([UNITS[0], replace(UNITS[1], strength=1), giant])
    )
    assert (result["measure"], result["cards"][0]["id"], result["cards"][0]["verdict"]) == (
        "win_rate",
        "giant",
        "strong",
    )


def test_two_decks_swap_seats_and_keep_their_bots(monkeypatch):
    giants = tuple(replace(unit, id=f"g{unit.id}", strength=90) for unit in UNITS)
    seats, seated = [], BENCHES["gwent"].seated
    monkeypatch.setattr(BENCHES["gwent"], "seated", lambda setup, seat: seats.append(seat) or seated(setup, seat))
    assert simulate(lab(MatchSetup((giants, UNITS)), ruleset="gwent", games=10))["wins"] == 10
    assert seats == [0, 1] * 5
    assert simulate(lab(MatchSetup((UNITS, UNITS)), ruleset="gwent", opponent="random"))["win_rate"]["low"] > 0.5


def test_a_simulation_counts_timeouts_and_the_cards_played_when_held():
    result = simulate(lab(BattleSetup((STRIKE, DEFEND, PLANTED[2]), (enemy(9999),)), games=2))
    assert (result["wins"], result["timeouts"], result["rounds"]["mean"]) == (0, 2, 100)
    assert [(row["held"], row["played"]) for row in result["cards"]] == [(200, 200), (200, 0), (200, 0)]


@pytest.mark.parametrize(
    ("foe", "words"),
    [(enemy(5), "hardly a scratch"), (enemy(60, ("DAMAGE", 15)), "by win rate"), (enemy(99, ("DAMAGE", 99)), "hard")],
)
def test_an_encounter_that_cannot_tell_cards_apart_says_so(foe, words):
    assert words in simulate(lab(BattleSetup(DECK, (foe,))))["encounters"][0]["note"]


def test_an_edit_replaces_every_copy_or_adds_one():
    assert [each.id for each in BATTLE.with_card(BRAWL, STRIKE, "strike").deck].count(TRIAL) == 4
    assert [each.id for each in BATTLE.with_card(BRAWL, PEERS[0], "hit8").deck][11:] == [TRIAL]


def test_new_words_are_no_change_to_a_bot():
    reworded = replace(STRIKE, name="Blow", description="Ouch.", rarity="RARE")
    assert list(changes_between(BATTLE, STRIKE, reworded, CardLibrary([STRIKE]))) == []


def test_a_quick_comparison_repeats_and_finds_a_fight_that_the_edit_turned(monkeypatch):
    monkeypatch.setattr("combat.balance.edits.QUICK_SECONDS", 600)
    change = Revision(STRIKE, Entry(stronger(STRIKE, 9), "strike"))
    found = compare_quickly(lab(), change, share=0.1)
    assert found.delta.low > 0
    assert found == compare_quickly(lab(), change, share=0.1)
    _, seed = turned_fight(found)
    old, new = (lab().matchup.play(BATTLE.with_card(BRAWL, each, "strike"), seed) for each in (STRIKE, change.new.card))
    assert new.health_lost < old.health_lost


def test_changes_are_stronger_weaker_or_unplayed():
    pairs = [(STRIKE, 12), (DEFEND, 1), (PLANTED[2], 1)]
    changes = [Revision(old, Entry(stronger(old, value), old.id)) for old, value in pairs]
    verdicts = {row["id"]: row["verdict"] for row in weigh_changes(lab(), changes)["cards"]}
    assert verdicts == {"strike": "stronger", "defend": "weaker", "dear": "unplayed"}
