"""What holds for every fight of every ruleset. Random setups come from `setups/<ruleset>.py`."""

import json
import pickle
from collections import Counter
from importlib import import_module
from itertools import chain

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from combat.engine import RULESETS, Fight, Refusal, Stream
from combat.engine.records import as_position, as_scenario, dump_setup, load_setup, readable_json
from combat.engine.scenarios import read_scenarios

MOST_ANSWERS = 20_000


def over_random_fights(test):
    """Runs `test(ruleset, setup, seed)` on seeded random setups of each ruleset."""

    @pytest.mark.parametrize("name", RULESETS)
    @settings(max_examples=25, deadline=None, derandomize=True, suppress_health_check=list(HealthCheck))
    @given(data=st.data(), seed=st.integers(0, 2**40))
    def run(name, data, seed):
        test(RULESETS[name], data.draw(import_module(f"tests.combat.setups.{name}").setups()), seed)

    return run


def steps(fight, seed, most=MOST_ANSWERS):
    """Plays at random, pausing at each request with the answer that it is about to give."""
    stream = Stream.seeded(seed, "test")
    while fight.pending and len(fight.answers) < most:
        answer = stream.choice(fight.pending.answers)
        yield answer
        fight.answer(answer)


def played(ruleset, setup, seed, most=MOST_ANSWERS, listeners=()):
    fight = Fight.start(ruleset, setup, seed, listeners=listeners)
    list(steps(fight, seed, most))
    return fight


def through_json(value):
    return json.loads(json.dumps(value))


@over_random_fights
def test_fights_end_and_no_card_is_lost_or_doubled(ruleset, setup, seed):
    fight = Fight.start(ruleset, setup, seed)
    dealt = Counter(chain(*fight.game.zones().values()))
    for _ in chain(steps(fight, seed), ["the end"]):
        assert Counter(chain(*fight.game.zones().values())) == dealt
    assert set(dealt) == set(setup.cards)
    assert fight.game.result in ("win", "loss", "draw", "timeout")


@over_random_fights
def test_every_offered_answer_applies(ruleset, setup, seed):
    fight = Fight.start(ruleset, setup, seed)
    for _ in steps(fight, seed, 25):
        saved, offered = fight.game.save(), fight.pending.answers
        assert len(set(offered)) == len(offered) > 0
        for answer in offered:
            branch = Fight(ruleset.resume(setup, saved))
            branch.answer(through_json(answer))
            assert branch.game.save() != saved


@over_random_fights
def test_a_refused_answer_changes_nothing(ruleset, setup, seed):
    fight = Fight.start(ruleset, setup, seed)
    for verb, *rest in steps(fight, seed, 25):
        saved = fight.game.save()
        for wrong in (None, [], ["dance"], [verb, "no such card"], [verb, ["x"], 7], [verb, *rest, 1, 2], [verb, {}]):
            with pytest.raises(Refusal):
                fight.answer(wrong)
        assert fight.game.save() == saved


@over_random_fights
def test_replay_gives_the_same_fight_whoever_listens(ruleset, setup, seed):
    first, events = played(ruleset, setup, seed), []
    copy = load_setup(ruleset, through_json(dump_setup(ruleset, setup)))
    again = Fight.start(ruleset, copy, seed, through_json(first.answers), [events.append])
    assert again.game.save() == first.game.save()
    assert [event.kind for event in events].count("match_over") == 1


@over_random_fights
def test_saving_and_resuming_after_every_answer_gives_the_same_fight(ruleset, setup, seed):
    straight = played(ruleset, setup, seed, 150)
    game = ruleset.start(setup, seed, ())
    for answer in straight.answers:
        Fight(game).answer(answer)
        game = ruleset.resume(setup, through_json(game.save()))
    assert game.save() == straight.game.save()


@over_random_fights
def test_a_fight_saved_as_a_scenario_passes(ruleset, setup, seed):
    fight = played(ruleset, setup, seed, seed % 40)
    for seat in range(ruleset.seats):
        file = readable_json(as_scenario(ruleset, setup, seed, fight, "Saved", seat))
        [scenario], _ = read_scenarios(file, library=None)
        assert "result" in scenario.expect
        assert scenario.run() == []
        json.dumps(fight.game.table(seat))
        if ruleset.hides_seed(fight.game.result):
            file = readable_json(as_position(ruleset, setup, fight.game, "Saved", seat))
            [scenario], _ = read_scenarios(file, library=None)
            assert scenario.run() == []
            assert scenario.begin().request() == fight.pending or fight.pending.seat != seat


@over_random_fights
def test_every_bot_finishes_and_repeats_itself_on_a_pickled_setup(ruleset, setup, seed):
    def play(bot, setup):
        fight = Fight.start(ruleset, setup, seed)
        assert fight.run({seat: ruleset.bot(bot, setup, seed, seat) for seat in range(ruleset.seats)}) is None
        return fight.answers

    for bot in ruleset.bots:
        assert play(bot, setup) == play(bot, pickle.loads(pickle.dumps(setup)))


def with_other_secrets(ruleset, setup, game, seat, stream):
    """The same fight, but with the seat's own deck in another order, and any cards in the other's hand and deck."""
    twin = ruleset.resume(setup, game.save())
    for zone, pile in twin.zones().items():
        if zone in ("draw_pile", f"deck {seat}"):
            stream.shuffle(pile)
        elif zone in (f"hand {1 - seat}", f"deck {1 - seat}"):
            pile[:] = [stream.choice(list(setup.cards)) for _ in pile]
    return twin


@over_random_fights
def test_changing_hidden_cards_does_not_change_what_a_seat_sees_or_hears(ruleset, setup, seed):
    def after(game, answer, seat):
        events = []
        game.listeners = [events.append]
        game.apply(answer)
        return game.view(seat), [event for event in events if event.visible_to(seat)]

    fight, stream = Fight.start(ruleset, setup, seed), Stream.seeded(seed, "secrets")
    for answer in steps(fight, seed, 40):
        for seat in range(ruleset.seats):
            game = ruleset.resume(setup, fight.game.save())
            twin = with_other_secrets(ruleset, setup, game, seat, stream)
            assert (twin.view(seat), twin.table(seat)) == (game.view(seat), game.table(seat))
            assert twin.known_cards(seat) == game.known_cards(seat)
            assert twin.request() == fight.pending or fight.pending.seat != seat
            if answer in twin.request().answers:
                (view, events), (twin_view, twin_events) = after(game, answer, seat), after(twin, answer, seat)
                # A move may turn a hidden card over. Unless it does, it must sound the same.
                assert events == twin_events or view != twin_view
