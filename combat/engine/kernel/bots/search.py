"""Finds the best few ways to play the turn, and plays each on into later rounds under several guesses at the cards."""

from .. import codes
from ..codes import HAND, PLAYER
from ..layout import LONGEST_LINE, MOST_LINES, MOST_SEEN, Line, World
from ..native.hints import not_inlined
from ..play import answers, effort, piles, snapshots, streams
from . import greedy, judging

#: The positions of a turn that it looks at.
_POSITIONS = 300
#: The guesses before each time that lines drop out, and the rounds that each is played on for.
_GUESSES, _ROUNDS = 3, 4
#: How much a line's value at the end of this round counts, beside how it goes on. It steadies so few guesses.
_PRIOR = 0.5
#: Ends a line that greedy play is to finish, since what comes next depends on chance.
_AND_SO_ON = -1


@not_inlined
def decide(world: World, start: int) -> int:
    """One of the options from `start` on. It keeps to its plan for as long as the fight does."""
    if world.picks or world.options_top == start + 1 or world.played >= greedy.LONGEST_TURN:
        return greedy.decide(world, start)
    plan, position = world.search.plan, fingerprint(world)
    for step in range(plan.length):
        if plan.positions[step] == position and plan.answers[step] != _AND_SO_ON:
            plan.positions[step] = 0
            for at in range(start, world.options_top):
                if world.options[at].answer == plan.answers[step]:
                    return plan.answers[step]
    _make_plan(world, start)
    plan.positions[0] = 0
    return plan.answers[0]


def fingerprint(world: World) -> int:
    """A hash of what the player sees. It is the same in whatever order the cards were played."""
    total, card = 0, world.piles[HAND].first
    while card:
        copy = world.copies[card]
        total += streams.quick_hash(streams.quick_hash(copy.kind, copy.cost << 20), copy.counter) >> 16
        card = copy.next
    for who in range(PLAYER, world.fighter_count):
        fighter = world.fighters[who]
        for number in (fighter.health, fighter.block, fighter.armour, fighter.strength, fighter.energy):
            total = streams.quick_hash(total, number)
        at = fighter.doses
        while at:
            dose = world.doses[at]
            total = streams.quick_hash(total, dose.stacks)
            total = streams.quick_hash(total, dose.turns << 12 | dose.status)
            at = dose.next
    return streams.quick_hash(total, world.round) | 1


def _copy(line: Line, to: Line) -> None:
    to.value, to.length = line.value, line.length
    for step in range(line.length):
        to.answers[step], to.positions[step] = line.answers[step], line.positions[step]


def _keep(world: World, length: int, last: int, value: float) -> None:
    """Keeps the line being tried if it is among the best. Of two that end alike, the shorter stays."""
    search = world.search
    line, place = search.trying, search.line_count
    line.answers[length], line.length, line.value = last, length + 1, value
    for at in range(search.line_count):
        if abs(search.lines[at].value - value) < greedy.EPSILON:
            if line.length < search.lines[at].length and search.lines[at].answers[search.lines[at].length - 1] == last:
                _copy(line, search.lines[at])
            return
    search.line_count = min(search.line_count + 1, MOST_LINES)
    while place and search.lines[place - 1].value < value:
        if place < search.line_count:
            _copy(search.lines[place - 1], search.lines[place])
        place -= 1
    if place < search.line_count:
        _copy(line, search.lines[place])


def _keep_open(world: World, length: int) -> None:
    greedy.finish_turn(world)
    _keep(world, length, _AND_SO_ON, _judge(world))


def _judge(world: World) -> float:
    """`judging.judge`, plus a tie-break on the hand where that is kept for the next turn."""
    return (greedy.tie_break(world) if world.settings.cools_down else 0.0) + judging.judge(world)


def _explore(world: World, depth: int, parent: float) -> None:
    """Tries every order of cards and targets from here, up to the first that depends on chance."""
    search, position = world.search, fingerprint(world)
    slot = (position >> 1) & (MOST_SEEN - 1)
    if search.seen[slot] == position ^ search.plans or search.positions_left <= 0:
        return
    search.seen[slot] = position ^ search.plans
    search.positions_left -= 1
    search.trying.positions[depth] = position
    if world.chanced or world.picks or depth == LONGEST_LINE:
        search.positions_left -= 10
        _keep_open(world, depth)
        return
    mark = snapshots.save(world)
    value = _judge(world)
    if value > parent + greedy.EPSILON:
        _keep(world, depth, codes.END_TURN, value)
    snapshots.restore(world, mark)
    start = answers.list_options(world)
    for at in range(start, world.options_top):
        answer = world.options[at].answer
        if answer != codes.END_TURN and not effort.is_used_up(world):
            search.trying.answers[depth] = answer
            answers.take(world, answer)
            _explore(world, depth + 1, value)
            snapshots.restore(world, mark)
    world.options_top, world.snapshots_top = start, mark


def _make_plan(world: World, start: int) -> None:
    search, mark = world.search, snapshots.save(world)
    search.line_count, search.positions_left = 0, _POSITIONS
    search.plans += 2
    search.trying.answers[0] = first = greedy.decide(world, start)
    world.chanced = False
    _explore(world, 0, -1e30)
    snapshots.restore(world, mark)
    if first != codes.END_TURN:  # In a large hand, the positions may have run out before greedy's own.
        search.trying.answers[0] = first
        answers.take(world, first)
        _keep_open(world, 1)
        snapshots.restore(world, mark)
    count, hopeless = search.line_count, search.lines[0].value - 1.5 * abs(world.mind.usual_merit) - 1
    while search.lines[count - 1].value < hopeless:
        count -= 1
    wins_now = search.lines[0].value > judging.DECISIVE / 2
    best = 0 if wins_now else _race(world, mark, count)
    _copy(search.lines[best], search.plan)
    if effort.is_used_up(world):  # Its lines were cut short, and cannot be compared.
        search.plan.answers[0], search.plan.length = first, 1
    snapshots.go_back(world, mark)


def _race(world: World, mark: int, count: int) -> int:
    """The best line. Each meets the same guesses, and the weaker half drops out from time to time."""
    search, running = world.search, (1 << count) - 1
    for index in range(count):
        search.totals[index] = 0.0
    while count > 1:
        for _ in range(_GUESSES):
            snapshots.restore(world, mark)
            piles.determinize(world)
            guess = snapshots.save(world)
            for index in range(MOST_LINES):
                if running >> index & 1:
                    search.totals[index] += _play_on(world, search.lines[index]) + _PRIOR * search.lines[index].value
                    snapshots.restore(world, guess)
        for _ in range(count // 2):
            running ^= 1 << _worst(world, running)
            count -= 1
    return _worst(world, running)


def _worst(world: World, running: int) -> int:
    worst = -1
    for index in range(MOST_LINES):
        if running >> index & 1 and (worst < 0 or world.search.totals[index] <= world.search.totals[worst]):
            worst = index
    return worst


def _play_on(world: World, line: Line) -> float:
    for step in range(line.length - 1):
        if not world.result:
            answers.take(world, line.answers[step])
    if line.answers[line.length - 1] == _AND_SO_ON:
        greedy.finish_turn(world)
    for _ in range(_ROUNDS):
        if not world.result:
            answers.take(world, codes.END_TURN)
            greedy.finish_turn(world)
    if not world.result:
        answers.take(world, codes.END_TURNS)
    return judging.appraise(world)
