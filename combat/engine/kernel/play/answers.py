"""Listing the legal answers, and playing one. An answer is one number, made of a verb, a card and a target."""

from ...battle.scripted.machine import MOST_INSTRUCTIONS
from .. import codes
from ..codes import DRAW_PILE, HAND, NOTHING, PLAYER
from ..layout import World
from ..native.hints import inlined, not_inlined
from ..tables import Effect
from . import cards, doses, effort, enemies, fighting, limits, lists, machine, piles, rounds, snapshots


def answer_of(verb: int, card: int, target: int) -> int:
    """For CHOOSE, `card` is a place among the cards offered."""
    return card << 8 | target << 4 | verb


def verb_of(answer: int) -> int:
    return answer & 15


def target_of(answer: int) -> int:
    return answer >> 4 & 15


def card_of(answer: int) -> int:
    return answer >> 8


def take(world: World, step: int) -> None:
    """Plays a step. One that has to wait for a choice stays halfway, with `world.stopped` at WAITING."""
    world.budget, world.choices_made = MOST_INSTRUCTIONS, 0
    try:
        _take(world, verb_of(step), card_of(step), target_of(step))
    except Exception:
        _give_up(world)
    world.effort += effort.STEP + MOST_INSTRUCTIONS - world.budget + world.copy_count + world.dose_count


def _give_up(world: World) -> None:
    limits.expect_stop(world)
    if world.stopped == codes.ENDLESS:
        world.result = codes.TIMEOUT


def _take(world: World, verb: int, card: int, target: int) -> None:
    if verb == codes.PLAY:
        rounds.play(world, card, target)
    elif verb in (codes.END_TURN, codes.END_TURNS, codes.END_TURNS_WITH_HAND):
        rounds.end_turns(world, verb != codes.END_TURNS or world.settings.uses_piles)
        if verb == codes.END_TURN and not world.result:
            rounds.next_round(world)
    elif verb == codes.NEXT_ROUND:
        rounds.next_round(world)
    elif verb == codes.NEW_HAND:
        rounds.new_hand(world)
    elif verb == codes.PICK:
        piles.put(world, card, HAND, 0)
        world.picks -= 1
    elif verb == codes.DEAL:
        rounds.deal(world)
    else:
        rounds.choose_moves(world)
        rounds.settle(world)
    world.choices_given = world.determinize_after = 0
    if world.fighter_count > codes.FIRST_ENEMY + world.enemy_count:
        enemies.close_ranks(world)


def give(world: World, answer: int) -> None:
    """Plays an answer in the real fight. After a choice, the step is played again from its start, in snapshot 0."""
    if verb_of(answer) == codes.CHOOSE:
        rewind(world, card_of(answer))
    elif world.settings.chooses:
        world.step, world.snapshots_top = answer, 0
        snapshots.save(world)
    take(world, world.step if verb_of(answer) == codes.CHOOSE else answer)


def rewind(world: World, choice: int) -> None:
    """Goes back to before the step that waits, with one more choice to replay. Later snapshots stay."""
    given, top = world.choices_given, world.snapshots_top
    snapshots.restore(world, 0)
    world.choices[given], world.choices_given, world.snapshots_top = choice, given + 1, top


def list_options(world: World) -> int:
    """Adds the legal answers to `world.options`, in the plain engine's order, and returns where they start."""
    start, world.budget = world.options_top, MOST_INSTRUCTIONS
    if world.result:
        return start
    if world.stopped == codes.WAITING or world.picks:
        _list_cards(world, start)
        world.effort += (world.options_top - start) * world.copy_count
        return start
    try:
        _list_plays(world)
    except Exception:
        _give_up(world)
        world.options_top = start
    world.effort += MOST_INSTRUCTIONS - world.budget + (world.options_top - start) * world.piles[HAND].size
    return start


def _add(world: World, answer: int, cost: int) -> None:
    option = world.options[world.options_top]
    option.answer, option.cost = answer, cost
    world.options_top += 1


def are_alike(world: World, a: int, b: int) -> bool:
    one, other = world.copies[a], world.copies[b]
    return one.kind == other.kind and one.cost == other.cost and one.counter == other.counter


def card_meant(world: World, answer: int) -> int:
    if verb_of(answer) == codes.CHOOSE:
        return world.gathered[world.offered + card_of(answer)]
    return card_of(answer)


@not_inlined
def _list_cards(world: World, start: int) -> None:
    """Those to choose or pick from, by id."""
    if world.stopped == codes.WAITING:
        for place in range(world.gathered_top - world.offered):
            _insert(world, start, answer_of(codes.CHOOSE, place, NOTHING))
        return
    card = world.piles[DRAW_PILE].first
    while card:
        _insert(world, start, answer_of(codes.PICK, card, NOTHING))
        card = world.copies[card].next


def _insert(world: World, start: int, answer: int) -> None:
    card, place = card_meant(world, answer), start
    for at in range(start, world.options_top):
        listed = card_meant(world, world.options[at].answer)
        if are_alike(world, card, listed):
            return
        place += world.copies[listed].kind <= world.copies[card].kind
    _add(world, answer, 0)
    for at in range(world.options_top - 1, place, -1):
        world.options[at].answer = world.options[at - 1].answer
    world.options[place].answer = answer


def _list_plays(world: World) -> None:
    card = world.piles[HAND].first
    kinds_seen = 0  # A bit for each, shared by every 64th kind.
    while card:
        bit = 1 << (world.copies[card].kind & 63)
        if not (kinds_seen & bit and _has_earlier_twin(world, card)):
            _list_aims(world, card)
        kinds_seen, card = kinds_seen | bit, world.copies[card].next
    has_cards = world.piles[HAND].size + world.piles[DRAW_PILE].size > 0
    if world.settings.cools_down and world.fighters[PLAYER].energy and has_cards:
        _add(world, codes.NEW_HAND, 1)
    _add(world, codes.END_TURN, 0)


def _has_earlier_twin(world: World, card: int) -> bool:
    earlier = world.piles[HAND].first
    while not are_alike(world, earlier, card):
        earlier = world.copies[earlier].next
    return earlier != card


def list_card(world: World, card: int) -> bool:
    """Adds each legal way to play one card, and returns whether there is any."""
    start, world.budget = world.options_top, MOST_INSTRUCTIONS
    try:
        _list_aims(world, card)
    except Exception:
        _give_up(world)
        world.options_top = start
    return world.options_top > start


@inlined
def _list_aims(world: World, card: int) -> None:
    cost, kind = cards.cost_of(world, card), world.kinds[world.copies[card].kind]
    if cost > world.fighters[PLAYER].energy or cards.has(world, card, codes.UNPLAYABLE):
        return
    if fighting.has_hook(world, PLAYER, codes.FORBIDS) and _is_forbidden(world, card):
        return
    world.spent = cost
    for place in range(world.enemy_count if kind.aimed else 1):
        aim = world.lineup[place] if kind.aimed else NOTHING
        if (not aim or world.fighters[aim].health) and (not kind.has_requirement or _is_allowed(world, card, aim)):
            _add(world, answer_of(codes.PLAY, card, aim), cost)
    world.spent = 0


@not_inlined
def _is_forbidden(world: World, card: int) -> bool:
    at = world.fighters[PLAYER].doses
    while at:
        script = world.statuses[world.doses[at].status].forbids
        if script and machine.run(world, script, PLAYER, NOTHING, card, doses.stacks_from(world, at), 0):
            return True
        at = doses.next_status(world, at)
    return False


@not_inlined
def _is_allowed(world: World, card: int, aim: int) -> bool:
    kind = world.kinds[world.copies[card].kind]
    for index in range(kind.first_effect, kind.end_of_effects):
        if world.effects[index].requires and not _is_met(world, world.effects[index], card, aim):
            return False
    return True


def _is_met(world: World, effect: Effect, card: int, aim: int) -> bool:
    """Whether the effect's `requires` holds for at least one of its targets."""
    for index in range(lists.count_living(world) if effect.target == codes.ALL_ENEMIES else 1):
        target = PLAYER if effect.target == codes.SELF else aim
        if effect.target == codes.ALL_ENEMIES:
            target = lists.living_at(world, index)
        if target and machine.run(world, effect.requires, PLAYER, target, card, effect.parameters, 0):
            return True
    return False
