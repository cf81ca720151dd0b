"""What lasting things are worth, found by playing a few rounds with and without them.

In a sparring match nobody's health changes, and the player plays whatever the energy allows. The matches have fixed
seeds, so a lesson depends on the setup alone, and is learnt the first time that it is needed.
"""

from .. import codes
from ..codes import FIRST_ENEMY, PLAYER
from ..layout import MOST_LESSONS, SPARRING_ROUNDS, Lesson, Score, World
from ..native.hints import inlined, not_inlined
from ..play import answers, doses, rounds, snapshots, streams
from ..play.rounds import EVERY_ENEMY
from ..tables import MOST_STATUSES

#: The matches in a lesson, and in one of those that serve only to find the cards' merits.
_MATCHES, _FIRST_MATCHES = 24, 6
_LONGEST_TURN = 12
#: A lesson that has cost this much makes do with the matches so far.
_MOST_EFFORT = 5_000_000
#: A trait is a status or one of these.
NO_TRAIT, STRENGTH, MAX_ENERGY = 0, MOST_STATUSES, MOST_STATUSES + 1
#: Matches are played with 1, 4, 16… of a trait, and with timers up to this long. The rest is interpolated.
_LARGEST_AMOUNT, _LONGEST_TIMER = 4**10, 3


def set_up_match(world: World, match: int, enemy: int) -> None:
    """Before the deal, with only the statuses that are always on, and a player with room to heal."""
    rounds.set_up(world, -1 - match, enemy)
    for who in range(PLAYER, world.fighter_count):
        at = world.fighters[who].doses
        while at:
            dose = world.doses[at]
            if not world.statuses[dose.status].always:
                dose.stacks = 0
            at = dose.next
        doses.sweep(world, who)
    player = world.fighters[PLAYER]
    player.health, world.choice_rule = player.max_health - player.max_health // 4, codes.BEST


def _preference(world: World, card: int, cost: int) -> float:
    """Merit for energy, times noise that is the same with the trait and without. So good cards are only likelier."""
    noise = (streams.quick_hash(streams.quick_hash(world.seed, card), world.round) & 1023) / 1024
    merit = world.mind.merits[world.copies[card].kind]
    return merit if merit < -0.5 else (max(merit, 0.0) / max(cost, 0.5) + 0.2) * noise * noise


def _play_turn(world: World) -> None:
    """Plays at the first enemy, and no card that does harm."""
    for _ in range(_LONGEST_TURN):
        start = answers.list_options(world)
        best, best_rate = 0, -1e-9
        for at in range(start, world.options_top):
            answer = world.options[at].answer
            if answers.verb_of(answer) == codes.PLAY and answers.target_of(answer) <= FIRST_ENEMY:
                rate = _preference(world, answers.card_of(answer), world.options[at].cost)
                if rate > best_rate:
                    best, best_rate = answer, rate
        world.options_top = start
        if not best:
            return
        answers.take(world, best)


def _add(total: Score, score: Score, share: float) -> None:
    total.dealt += share * score.dealt
    total.ticked += share * score.ticked
    total.lost += share * score.lost
    total.faced += share * score.faced


def _scale(score: Score, by: float) -> None:
    score.dealt *= by
    score.ticked *= by
    score.lost *= by
    score.faced *= by


def clear(score: Score) -> None:
    score.dealt = score.ticked = score.lost = score.faced = 0.0


@not_inlined
def _spar(world: World, lesson: Lesson, enemy: int, trait: int, amount: int, turns: int) -> None:
    """The trait is the enemy's if there is only that one, and else the player's."""
    mark, who = snapshots.save(world), PLAYER if enemy == EVERY_ENEMY else FIRST_ENEMY
    began = world.effort
    for played in range(SPARRING_ROUNDS + 1):
        clear(lesson.after[played])
    matches = _MATCHES if world.mind.studied else _FIRST_MATCHES
    for match in range(matches):
        set_up_match(world, match, enemy)
        if trait == STRENGTH:
            world.fighters[who].strength = amount
        elif trait == MAX_ENERGY:
            world.fighters[who].max_energy = max(world.fighters[who].max_energy + amount, 0)
        elif trait:
            doses.add_dose(world, who, trait, amount, turns)
        world.sparring = True
        clear(world.score)
        answers.take(world, codes.DEAL)
        for played in range(1, SPARRING_ROUNDS + 1):
            _play_turn(world)
            if not world.result:
                answers.take(world, codes.END_TURNS_WITH_HAND)
            _add(lesson.after[played], world.score, 1.0)
            if not world.result and played < SPARRING_ROUNDS:
                answers.take(world, codes.NEXT_ROUND)
        if world.effort - began > _MOST_EFFORT:
            matches = match + 1
            break
    for played in range(1, SPARRING_ROUNDS + 1):
        _scale(lesson.after[played], 1 / matches)
    world.mind.effort_limit += world.effort - began  # Or an answer would depend on what earlier fights had taught.
    snapshots.go_back(world, mark)


@inlined
def lesson_on(world: World, enemy: int, trait: int, amount: int, turns: int) -> int:
    """The place of the lesson. One on a trait holds what the trait adds to the scores."""
    key = ((amount << 12 | trait) << 10 | enemy + 1) << 3 | turns << 1 | 1
    first = streams.quick_hash(key, 0) & (MOST_LESSONS - 1) & ~7  # The lessons are a hash table with buckets of 8.
    place = first
    while world.mind.lessons[place].key != key:
        if not world.mind.lessons[place].key or place == first + 7:
            return _learn(world, place, key, enemy, trait, amount, turns)
        place += 1
    return place


@not_inlined
def _learn(world: World, place: int, key: int, enemy: int, trait: int, amount: int, turns: int) -> int:
    lesson = world.mind.lessons[place]
    _spar(world, lesson, enemy, trait, amount, turns)
    lesson.key = key
    plain = plain_lesson(world, enemy)
    for played in range(SPARRING_ROUNDS + 1):
        _add(lesson.after[played], plain.after[played], -1.0)
    return place


def plain_lesson(world: World, enemy: int) -> Lesson:
    """Sparring with no trait."""
    lesson = world.mind.plain_lessons[enemy + 1]
    if not lesson.key:
        _spar(world, lesson, enemy, NO_TRAIT, 0, 0)
        lesson.key = 1
    return lesson


def forget(world: World) -> None:
    for place in range(MOST_LESSONS):
        world.mind.lessons[place].key = 0
    for enemy in range(world.settings.roster + 1):
        world.mind.plain_lessons[enemy].key = 0


@inlined
def _add_lesson(world: World, lesson: Lesson, share: float, begin: float, end: float) -> None:
    """Past the match's end, things go on as in its second half."""
    weight = world.weight
    for moment in (end, begin):
        if moment >= SPARRING_ROUNDS:
            low, high = lesson.after[SPARRING_ROUNDS // 2], lesson.after[SPARRING_ROUNDS]
            part = 2 * moment / SPARRING_ROUNDS - 1
        else:
            low, high, part = lesson.after[int(moment)], lesson.after[int(moment) + 1], moment - int(moment)
        dealt = share * (low.dealt + part * (high.dealt - low.dealt))
        if moment == begin:
            weight.dealt -= dealt
            return
        weight.dealt += dealt + share * (low.ticked + part * (high.ticked - low.ticked))
        weight.lost += share * (low.lost + part * (high.lost - low.lost))
        if not begin:
            return


def _add_trait(world: World, enemy: int, trait: int, amount: int, turns: int, begin: float, end: float) -> None:
    if turns > _LONGEST_TIMER:
        begin, end, turns = min(begin, turns), min(end, turns), 0
    size, low = min(abs(amount), _LARGEST_AMOUNT), 1
    sign = 1 if amount > 0 else -1
    while 4 * low <= size:
        low *= 4
    part = (size - low) / (3 * low)
    _add_lesson(world, world.mind.lessons[lesson_on(world, enemy, trait, sign * low, turns)], 1 - part, begin, end)
    if part:
        _add_lesson(world, world.mind.lessons[lesson_on(world, enemy, trait, sign * 4 * low, turns)], part, begin, end)


def weigh(world: World, who: int, begin: float, end: float) -> None:
    """Sets `world.weight` to the damage dealt and the health lost that the fighter's traits add, up to round `end`.

    What they add to the player's own hits counts from round `begin`, when this enemy's turn to be hit comes.
    """
    fighter = world.fighters[who]
    enemy, at = EVERY_ENEMY if who == PLAYER else fighter.kind, fighter.doses
    world.weight.dealt = world.weight.lost = 0.0
    if fighter.strength:
        _add_trait(world, enemy, STRENGTH, fighter.strength, 0, begin, end)
    if who == PLAYER and fighter.max_energy != world.settings.energy:
        _add_trait(world, enemy, MAX_ENERGY, fighter.max_energy - world.settings.energy, 0, begin, end)
    while at:
        dose = world.doses[at]
        if not world.statuses[dose.status].always:
            _add_trait(world, enemy, dose.status, dose.stacks, dose.turns, begin, end)
        at = dose.next
