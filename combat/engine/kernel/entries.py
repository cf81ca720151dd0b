"""The compiled functions that Python calls. Each takes the world and whole numbers, and returns one."""

from ..battle.scripted.machine import MOST_INSTRUCTIONS
from . import codes
from .bots import deciding
from .codes import HAND, NOTHING, PLAYER
from .layout import World
from .play import answers, machine, piles, rounds, snapshots, streams


def prepare(world: World) -> int:
    """For after the tables have changed. Works out the keywords that depend only on a card's kind."""
    settings = world.settings
    world.mind.studied, world.snapshots_top, world.options_top = False, 0, 0
    snapshots.clear(world)
    card = piles.new_copy(world, NOTHING, 0, 0)
    for keyword in range(codes.ALL_ENERGY + 1):
        if settings.keywords[keyword] and settings.fixed_keywords >> keyword & 1:
            for kind in range(1, settings.kinds + 1):
                world.copies[card].kind, world.budget = kind, MOST_INSTRUCTIONS
                if machine.run(world, settings.keywords[keyword], PLAYER, NOTHING, card, 0, 0):
                    world.kinds[kind].keywords |= 1 << keyword
    return 0


def start(world: World, seed: int) -> int:
    """Deals a new fight. Like `answer`, it returns how many legal answers `world.options` then holds."""
    world.snapshots_top = world.mind.turn = world.search.plan.length = 0
    rounds.set_up(world, seed, rounds.EVERY_ENEMY)
    streams.seed(world, world.mind.stream, streams.BOT, 0)
    return answer(world, codes.DEAL)


def answer(world: World, given: int) -> int:
    answers.give(world, given)
    return list_options(world)


def list_options(world: World) -> int:
    world.options_top = 0
    answers.list_options(world)
    return world.options_top


def decide(world: World, bot: int) -> int:
    """The bot's answer."""
    return deciding.decide(world, bot, 0)


def play_fights(world: World, bot: int, first_seed: int, step: int, count: int, allowed: int) -> int:
    """Fills `world.outcomes`, and returns how many fights ended. It pauses once `allowed` effort is spent."""
    outcomes, pause = world.outcomes, world.effort + allowed
    for kind in range(world.settings.kinds + 1):
        outcomes.held[kind] = outcomes.played[kind] = 0
    for fight in range(count):
        decisions, longest_turn, options = outcomes.unfinished, outcomes.unfinished_turn, world.options_top
        outcomes.unfinished = 0
        if not decisions:
            longest_turn, options = 0, start(world, first_seed + fight * step)
        while options:
            given = decide(world, bot)
            count_cards(world, given)
            decisions, options = decisions + 1, answer(world, given)
            longest_turn = max(longest_turn, world.played)
            if options and world.effort > pause:
                outcomes.unfinished, outcomes.unfinished_turn = decisions, longest_turn
                return fight
        outcomes.result[fight], outcomes.health[fight] = world.result, world.fighters[PLAYER].health
        outcomes.rounds[fight], outcomes.decisions[fight] = world.round, decisions
        outcomes.longest_turn[fight], outcomes.endless[fight] = longest_turn, int(world.stopped == codes.ENDLESS)
        if world.effort > pause:
            return fight + 1
    return count


def count_cards(world: World, given: int) -> int:
    """Notes the cards that have come into the hand since the last answer, and the one that this answer plays."""
    card = NOTHING if world.stopped else world.piles[HAND].first
    while card:
        copy = world.copies[card]
        if not copy.counted:
            world.outcomes.held[copy.kind] += 1
        copy.counted, card = True, copy.next
    if answers.verb_of(given) == codes.PLAY:
        world.outcomes.played[world.copies[answers.card_of(given)].kind] += 1
    return 0
