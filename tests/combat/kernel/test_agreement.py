"""The kernel and the plain engine are in the same state after every answer. Every index in the kernel is checked."""

from dataclasses import replace
from random import Random

import pytest

from cards.library.scripts import vocabulary
from combat.engine import Fight
from combat.engine.battle.scripted import ScriptedBattle
from combat.engine.kernel import codes, entries, positions
from combat.engine.kernel.driver import Kernel
from tests.combat.golden import record
from tests.combat.kernel.games import example_setups, setup_with
from tests.combat.setups.rulebooks import random_setup

NUMBERS = ("health", "max_health", "block", "armour", "strength", "energy", "max_energy", "intent", "chosen", "streak")


def linked(rows, at):
    while at:
        yield rows[at]
        at = rows[at].next


def kernel_state(kernel):
    world, statuses = kernel.world, ["", *kernel.packed.mechanics.statuses]
    fighters = [world.fighters[who] for who in (codes.PLAYER, *world.lineup[: world.enemy_count])]
    return {
        "counts": (codes.RESULTS[world.result] or None, world.round, world.played, world.picks, world.arrivals),
        "shuffles": world.shuffles.state % 2**64,
        "fighters": [[getattr(fighter, name) for name in NUMBERS] for fighter in fighters],
        "doses": [[(statuses[d.status], d.stacks, d.turns) for d in linked(world.doses, f.doses)] for f in fighters],
        "piles": {
            name: [(kernel.packed.ids[c.kind], c.cost, c.counter, c.due) for c in linked(world.copies, pile.first)]
            for name, pile in zip(codes.PILES[1:], world.piles[1:], strict=True)
        },
    }


def plain_state(world):
    fighters, statuses = (world.player, *world.enemies), world.mechanics.statuses
    return {
        "counts": (world.result, world.round, world.played, world.picks, world.arrivals),
        "shuffles": world.shuffles.state,
        "fighters": [[getattr(fighter, name) for name in NUMBERS] for fighter in fighters],
        "doses": [[(name, *dose) for name in statuses for dose in f.doses.get(name, ())] for f in fighters],
        "piles": {name: [(c.id, c.cost, c.counter, c.due) for c in pile] for name, pile in world.piles.items()},
    }


def play_both(setup, seed, most_answers=60):
    """Gives both engines the same random answers. Returns the plain game."""
    fight, kernel, chance = Fight(ScriptedBattle.start(setup, seed)), Kernel.holding(setup), Random(seed)
    count = kernel.call(entries.start, seed)
    while True:
        ours, theirs = kernel_state(kernel), plain_state(fight.game.world)
        if kernel.world.stopped == codes.ENDLESS:  # The plain engine then tidies away the card in play.
            del ours["piles"], theirs["piles"]
        assert ours == theirs, fight.answers
        options = {positions.named(kernel, fight.game, o.answer): o.answer for o in kernel.world.options[:count]}
        assert list(options) == list(fight.pending.answers if fight.pending else ())
        if not options or len(fight.answers) == most_answers:
            return fight.game
        answer = chance.choice([*options, *list(options)[:-1]])
        fight.answer(answer)
        count = kernel.call(entries.answer, options[answer])


@pytest.mark.parametrize("first", range(0, 150, 30))
def test_under_random_rulebooks(first):
    for seed in range(first, first + 30):
        play_both(random_setup(seed), seed)


def test_in_the_golden_fights():
    for seed in range(0, record.FIGHTS, 3):
        play_both(record.setup_for(seed), seed * 10**15)


def test_with_every_card_of_the_example_game(db, run):
    setups, cards = example_setups(run)
    for seed, setup in enumerate(setups * 4):
        deck = tuple(Random(seed).sample(cards, 14))
        play_both(replace(setup, deck=deck, extras=tuple(cards)), seed)


@pytest.mark.parametrize(
    "script",
    [
        "resolve(card)",
        "for _ in range(2000000000): me.armour += 1",
        "for _ in range(6000): add(card, draw_pile)",
        "for _ in range(6000): apply(target, POISON, 1, 2)",
        "for _ in range(6000): x = target.attacking",
        "for _ in range(6000): choose(hand)",
        "apply(me, LOOP, 1); block(me, 1)",
    ],
)
def test_at_the_limits_on_loops(script):
    setup = setup_with(script, {"id": "LOOP", "on": {"block_gained": "block(me, 1)"}})
    assert play_both(setup, 1, most_answers=200).result == "timeout"
    assert Kernel.holding(setup).play("random", range(1, 2)).endless == [1]


@pytest.mark.parametrize(
    "script",
    [
        "me.strength = -9\nfor _ in range(9): me.strength *= me.strength - 1",
        "card.counter = -7 // 2 * 100 + -7 % 3 * 10 + 7 % -3 + 5 // 0 + 5 % 0",
        "me.armour = (1 < round <= 2) + 2 * (round != 3) + 4 * (round >= 2 > 1) + 8 * (round == 1)",
        "me.armour += (card.type in ('SKILL', 'ATTACK')) + 2 * (card.id == 'it') + 4 * (card.rarity not in ['RARE'])",
        "me.armour += ('t' in card.id) + 2 * ('x' in card.id) + 4 * ('OMM' not in card.rarity)",
        "if exhaust_pile or not enemies: me.armour += 1\nelif hand and target: exhaust(top(hand))",
        "x = top(exhaust_pile)\nme.armour += x.cost + (x.id == '') + min(3, spent, 2) + max(random(2, 9), 4)",
        "discard(choose(c for c in hand if choose(d for d in hand if d.cost)))",
        "apply(me, A, 1999999999); apply(me, B, 77); apply(target, B, 3); me.strength = 999999999; attack(target, 7)",
        "for _ in range(9): summon('pup'); hurt(random(enemies), 3)",
    ],
)
def test_in_the_corners_of_the_language(script):
    percent = {"percent": "stacks"}
    statuses = [{"id": name, "modify": {"attack_dealt": percent, "attack_taken": percent}} for name in "AB"]
    play_both(setup_with(script, *statuses), 2, most_answers=20)


def test_the_kernels_numbers_follow_the_languages_names():
    for names in (codes.ATTRIBUTES, vocabulary.CARD_TRIGGERS, vocabulary.TRIGGERS):
        assert [getattr(codes, name.upper()) for name in names] == list(range(len(names)))


def test_an_index_out_of_bounds_raises():
    kernel = Kernel.holding(setup_with("pass"))
    kernel.call(entries.start, 0)
    with pytest.raises(IndexError):
        kernel.call(entries.answer, 10**9 << 8 | codes.PLAY)
