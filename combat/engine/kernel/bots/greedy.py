"""Plays the card that gains most for its energy, counting a kill as one card. It does not look past the round."""

from ...battle.setup import MOST_ENEMIES
from .. import codes
from ..codes import DRAW_PILE, FIRST_ENEMY, HAND, NOTHING, PLAYER
from ..layout import Option, World
from ..native.hints import not_inlined
from ..play import answers, effort, piles, snapshots
from . import judging

#: A smaller gain is rounding.
EPSILON = 1e-4
#: What a free card is taken to cost, which puts it first.
_FREE = 0.1
#: A kill takes several cards, and the best single card could not be followed by as many that are as good.
_KILL = 1.4
#: A rate from here on wins the fight in this round, or saves the player from dying in it.
_WINNING = judging.DECISIVE / 1000
#: What a card drawn is worth beyond what the one guess at it shows, as a share of the usual merit.
_DRAWN = 0.25
#: After so many cards in a turn it no longer plays one just to draw, and after so many more it ends the turn.
_LONG_TURN, LONGEST_TURN = 15, 300
#: Under the cooldown rule: how often a picked card is played, for how many rounds that is counted, and what filling
#: a gap in the hand adds, as a share of a card's rate.
_PLAYS_A_ROUND, _FORESIGHT, _GAP_FILLED = 0.5, 6.0, 0.25
#: The share of a picked card's worth that is its use in this round, and what is left of it for each copy in use.
_RIGHT_NOW, _ANOTHER_COPY = 0.125, 0.7


def decide(world: World, start: int) -> int:
    """One of the options from `start` on. The fight must be determinized, and is left as it was."""
    if world.picks:
        return _best_pick(world, start)
    end = world.options_top - 1
    if end == start or world.played >= LONGEST_TURN:
        return codes.END_TURN
    mark, idle = snapshots.save(world), world.options[end]
    if world.options[end - 1].answer == codes.NEW_HAND:
        end -= 1
    end = _rate_all(world, mark, start, end, idle)
    best, best_rate, best_cost = codes.END_TURN, 0.0, 0
    for at in range(start, end):
        option = world.options[at]
        if option.rate > best_rate:
            best, best_rate, best_cost = option.answer, option.rate, option.cost
    if best_rate < _WINNING:
        best = _opener(world, start, end) or best
    for place in range(world.enemy_count):
        if _may_kill(world, place, start, end, idle):
            kill = _try_to_kill(world, place, start, end, idle)
            snapshots.restore(world, mark)
            if kill.rate > best_rate:
                best, best_rate, best_cost = kill.answer, kill.rate, kill.cost
    world.snapshots_top = mark
    if best_rate >= _WINNING:
        return _spare_heal(world, start, end, world.fighters[PLAYER].energy - best_cost) or best
    if best == codes.END_TURN and world.settings.cools_down and _wants_new_hand(world):
        return codes.NEW_HAND
    if world.settings.cools_down and best != codes.END_TURN and best_cost == 1 and world.fighters[PLAYER].energy == 1:
        return codes.NEW_HAND if _new_hand_gain(world, best_rate) > best_rate else best
    return best


def _rate_all(world: World, mark: int, start: int, end: int, idle: Option) -> int:
    """Returns where the rated options end, which is before `end` if its effort is used up."""
    _try(world, idle)
    snapshots.restore(world, mark)
    for at in range(start, end):
        _try(world, world.options[at])
        snapshots.restore(world, mark)
        if effort.is_used_up(world):
            end = at + 1
            break
    for at in range(start, end):
        option = world.options[at]
        gain, option.boost = option.value - idle.value, 0.0
        if option.affects_next and abs(gain) < judging.DECISIVE / 2 and not effort.is_used_up(world):
            option.boost = _gain_for_the_next(world, option, start, end, idle.value)
            snapshots.restore(world, mark)
        gain += option.boost
        option.rate = _rate(gain, option.cost, option.value, 1.0) if gain > EPSILON else 0.0
    return end


def _rate(gain: float, cost: int, value: float, weight: float) -> float:
    """The gain for the energy. Of two ways to win this round, the cheaper is better only if it costs no more health."""
    if min(gain, value) > judging.DECISIVE / 2:
        return gain - EPSILON * min(cost, 100)
    return weight * gain / max(cost, _FREE)


def _spare_heal(world: World, start: int, end: int, energy: int) -> int:
    """A card that heals for the energy which winning this turn leaves over, or 0."""
    for at in range(start, end):
        option = world.options[at]
        if option.heals and option.cost <= energy and not option.affects_next:
            return option.answer
    return 0


def _opener(world: World, start: int, end: int) -> int:
    """The best answer that helps the next card and that the energy would reach anyway, or 0."""
    best, best_rate = 0, 0.0
    for at in range(start, end):
        option = world.options[at]
        if option.boost > EPSILON and option.rate > best_rate:
            energy, card = world.fighters[PLAYER].energy - option.cost, world.piles[HAND].first
            while card:
                if card != answers.card_of(option.answer):
                    energy -= _cost_if_better(world, card, option.rate, start, end)
                card = world.copies[card].next
            if energy >= 0:
                best, best_rate = option.answer, option.rate
    return best


def _cost_if_better(world: World, card: int, rate: float, start: int, end: int) -> int:
    for at in range(start, end):
        option = world.options[at]
        if option.rate > rate and answers.are_alike(world, answers.card_of(option.answer), card):
            return option.cost
    return 0


def _try(world: World, option: Option) -> None:
    """Plays the option and judges it. One that asks for a card is tried with the best card and with the worst."""
    mark = snapshots.save(world) if world.settings.chooses else 0
    health = world.fighters[PLAYER].health
    if option.answer != codes.END_TURN:
        world.affects_next, world.choice_rule = False, codes.BEST
        answers.take(world, option.answer)
    option.affects_next, option.choice_rule, asked = world.affects_next, codes.BEST, world.choices_made > 0
    option.heals = world.fighters[PLAYER].health > health
    for place in range(MOST_ENEMIES):
        world.moved_with[place] = 0
    option.value = judging.judge(world)
    for place in range(world.enemy_count):
        enemy = world.fighters[FIRST_ENEMY + place]
        option.left[place] = world.moved_with[place] or (enemy.health + enemy.armour if enemy.health else 0)
    if asked and option.answer != codes.END_TURN:
        snapshots.restore(world, mark)
        world.choice_rule = codes.WORST
        answers.take(world, option.answer)
        value = judging.judge(world)
        if value > option.value:
            option.value, option.choice_rule = value, codes.WORST


def _gain_for_the_next(world: World, option: Option, start: int, end: int, idle: float) -> float:
    """How much better the next card is for having played this one first."""
    before, card = 0.0, answers.card_of(option.answer)
    for at in range(start, end):
        other = world.options[at]
        if answers.card_of(other.answer) != card and other.cost <= world.fighters[PLAYER].energy:
            before = max(before, other.value - idle)
    kept, world.choice_rule = world.piles[HAND].size - 1, option.choice_rule
    answers.take(world, option.answer)
    energy, drawn = world.fighters[PLAYER].energy, world.piles[HAND].size - kept
    gain = max(best_gain(world, option.value) - before, 0.0) * max(energy, 1)
    if drawn > 0 and energy and world.played < _LONG_TURN:
        gain += _DRAWN * max(world.mind.usual_merit, 0.1) * drawn
    return gain


def best_gain(world: World, idle: float) -> float:
    """The most that any one card gains here."""
    start, most = answers.list_options(world), 0.0
    mark = snapshots.save(world) if world.options_top > start + 1 else -1
    for at in range(start, world.options_top):
        if answers.verb_of(world.options[at].answer) == codes.PLAY and not effort.is_used_up(world):
            answers.take(world, world.options[at].answer)
            most = max(most, judging.judge(world) - idle)
            snapshots.restore(world, mark)
    world.options_top = start
    return most


def _harm_rate(option: Option, place: int, idle: Option) -> float:
    return (idle.left[place] - option.left[place]) / max(option.cost, _FREE)


def _may_kill(world: World, place: int, start: int, end: int, idle: Option) -> bool:
    """A quick and generous guess at whether several cards together could kill the enemy in that place."""
    most, energy = 0.0, world.fighters[PLAYER].energy
    for at in range(start, end):
        if world.options[at].left[place] <= 0:
            return False
        most = max(most, _harm_rate(world.options[at], place, idle))
    return 0 < idle.left[place] <= most * max(energy, 0.5) + 2 * world.fighters[FIRST_ENEMY + place].block


@not_inlined
def _try_to_kill(world: World, place: int, start: int, end: int, idle: Option) -> Option:
    """Plays the hardest hits first. Returns the first of them, with the cost and rate of all if they kill."""
    first, cost, who, left = 0, 0, FIRST_ENEMY + place, idle.left[place]
    while not world.result and world.fighters[who].health and left > 0 and world.played < LONGEST_TURN:
        listed = answers.list_options(world)
        best, best_rate, best_cost, best_harm = 0, -1.0, 0, 0.0
        for now in range(listed, world.options_top):
            for at in range(start, end):
                option = world.options[at]
                if _is_same_play(world, world.options[now].answer, option.answer):
                    rate = _harm_rate(option, place, idle)
                    if rate > best_rate and (rate > 0 or answers.target_of(option.answer) == who):
                        best, best_rate, best_cost = world.options[now].answer, rate, world.options[now].cost
                        best_harm = idle.left[place] - option.left[place]
        world.options_top = listed
        world.effort += (end - start) * (end - start)
        if not best or effort.is_used_up(world):
            break
        first, cost, left = first or best, cost + best_cost, left - best_harm
        answers.take(world, best)
    value = judging.judge(world) if first else idle.value
    kill = world.mind.kill
    kill.answer, kill.cost = first, cost
    kill.rate = 0.0 if world.fighters[who].health else _rate(value - idle.value, cost, value, _KILL)
    return kill


def _is_same_play(world: World, a: int, b: int) -> bool:
    same_verb_and_target = a & 255 == b & 255
    return same_verb_and_target and answers.are_alike(world, answers.card_of(a), answers.card_of(b))


def _rate_of(world: World, card: int) -> float:
    """What the card would gain for its energy, if it were in hand with all the turn's energy."""
    if effort.is_used_up(world):
        return 0.0
    mark, start, rate = snapshots.save(world), world.options_top, 0.0
    idle = judging.judge(world)
    snapshots.restore(world, mark)
    piles.lift(world, card)
    piles.link(world, card, HAND, NOTHING)
    world.picks, world.fighters[PLAYER].energy = 0, world.fighters[PLAYER].max_energy
    answers.list_card(world, card)
    ready = snapshots.save(world)
    for at in range(start, world.options_top):
        answers.take(world, world.options[at].answer)
        rate = max(rate, (judging.judge(world) - idle) / max(world.options[at].cost, 0.5))
        snapshots.restore(world, ready)
    world.options_top = start
    snapshots.go_back(world, mark)
    return rate + EPSILON * world.mind.merits[world.copies[card].kind] if rate else 0.0


@not_inlined
def _best_pick(world: World, start: int) -> int:
    best, best_rate = 0, 0.0
    for at in range(start, world.options_top):
        card = answers.card_of(world.options[at].answer)
        if world.copies[card].kind == world.settings.weighed:
            return world.options[at].answer
        rate = _rate_to_keep(world, card)
        if not best or rate > best_rate:
            best, best_rate = world.options[at].answer, rate
    return best


@not_inlined
def _wants_new_hand(world: World) -> bool:
    """Whether a new hand would bring in a better card than the hand's worst, or fill a gap with a useful one."""
    if not world.fighters[PLAYER].energy:
        return False
    room = min(world.settings.hand_size, world.settings.hand_limit) - world.piles[HAND].size
    worst = 0.0
    if room <= 0:
        worst, card = 1e30, world.piles[HAND].first
        while card:
            worst, card = min(worst, _rate_of(world, card)), world.copies[card].next
    card = world.piles[DRAW_PILE].first
    while card and _rate_of(world, card) <= worst + EPSILON:
        card = world.copies[card].next
    return card != NOTHING


@not_inlined
def _new_hand_gain(world: World, rate: float) -> float:
    """What the cards that a new hand would bring in gain in the rounds to come, beyond cards of this rate."""
    gain, room, card = 0.0, world.settings.hand_size, world.piles[DRAW_PILE].first
    while card and room:
        its_rate = _rate_to_keep(world, card)
        if rate < its_rate < _WINNING:
            gain, room = gain + (its_rate - rate) * max(world.copies[card].cost, 1), room - 1
        card = world.copies[card].next
    gaps = max(min(world.settings.hand_size - world.piles[HAND].size, world.piles[DRAW_PILE].size), 0)
    return (gain + _GAP_FILLED * rate * gaps) * min(world.mind.rounds_left, _FORESIGHT) * _PLAYS_A_ROUND


def _rate_to_keep(world: World, card: int) -> float:
    """A picked card stays for many rounds, so its usual merit counts for more than what it would do right now."""
    now, copy = _rate_of(world, card), world.copies[card]
    if now >= _WINNING:
        return now
    merit = world.mind.merits[copy.kind]
    rate = _RIGHT_NOW * now + (1 - _RIGHT_NOW) * max(merit, 0.0) / max(copy.cost, 0.5)
    for other in range(1, world.copy_count):
        twin = world.copies[other]
        if other != card and twin.pile in (HAND, codes.COOLING) and abs(world.mind.merits[twin.kind] - merit) < EPSILON:
            rate *= _ANOTHER_COPY
    return rate


def finish_turn(world: World) -> None:
    """Plays an imagined turn up to its end."""
    while not (world.result or effort.is_used_up(world)):
        start = answers.list_options(world)
        answer = codes.END_TURN if world.result else decide(world, start)
        world.options_top = start
        if answer == codes.END_TURN:
            return
        if answers.verb_of(answer) == codes.PLAY:
            world.choice_rule = _choice_rule_for(world, start, answer)
        answers.take(world, answer)


def _choice_rule_for(world: World, start: int, answer: int) -> int:
    """The choice rule of the option that was just decided on."""
    while world.options[start].answer != answer:
        start += 1
    return world.options[start].choice_rule


def tie_break(world: World) -> float:
    """A tiny bonus for the merit of the cards in hand."""
    total, card = 0.0, world.piles[HAND].first
    while card:
        total, card = total + world.mind.merits[world.copies[card].kind], world.copies[card].next
    return 10 * EPSILON * total
