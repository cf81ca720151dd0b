"""How good a position is: the health that the player should finish the fight with, less a little for each round."""

from .. import codes
from ..codes import FIRST_ENEMY, PLAYER
from ..layout import SPARRING_ROUNDS, World
from ..native.hints import not_inlined
from ..play import answers, rounds
from ..play.rounds import EVERY_ENEMY
from . import sparring

#: What a round costs beside its damage. It grows with the square of the round, so that no bot hides for ever.
ROUND_COST, IMPATIENCE = 0.05, 0.004
#: What winning or dying in this very round adds or takes. It outweighs any health.
DECISIVE = 1e10
#: What dying costs beside the health.
DEATH = 10.0
#: Health that would be left over, above the least that a turn began with, counts this little. So no bot stalls to heal.
SURPLUS = 0.01

# These were tuned on the starter game and the example game. Halving or doubling one mostly costs under 1 health.
#: A bot blocks better than in sparring, though never everything, and makes more of what helps it to deal damage.
_AGAINST_SPARRING, _LEAST_UNBLOCKED, _BETTER_USE = 0.6, 0.35, 1.4
#: In rounds: what an enemy costs for being alive at all, and the least that a fight is taken to go on.
_LAST_BLOW, _LEAST_ROUNDS = 0.25, 0.3
#: What a round gains from a deck whose cards have 1 more merit on average.
_DECK_WEIGHT = 0.5


def judge(world: World) -> float:
    """The position's value if the turn ended now. It plays the enemies' moves, so the caller must go back."""
    if world.result == codes.LOSS or world.result == codes.TIMEOUT:
        return -3 * DECISIVE
    if not world.result:
        answers.take(world, codes.END_TURNS)
    if not world.result:
        return appraise(world)
    return appraise(world) + (DECISIVE if world.result == codes.WIN else -DECISIVE)


def appraise(world: World) -> float:
    """The value of a position between two rounds, or at the end."""
    mind, player = world.mind, world.fighters[PLAYER]
    health = float(player.health)
    if world.result == codes.LOSS or world.result == codes.TIMEOUT:
        health = -DEATH - world.overkill
    if world.result != codes.WIN:
        health -= _still_to_lose(world)
    else:
        mind.rounds_left = 0.0
    if health > mind.ceiling:
        health = mind.ceiling + SURPLUS * (health - mind.ceiling)
    return health - mind.round_cost * (world.round + mind.rounds_left)


@not_inlined
def _meet(world: World, kind: int) -> None:
    every = sparring.plain_lesson(world, EVERY_ENEMY).after[SPARRING_ROUNDS]
    alone = sparring.plain_lesson(world, kind).after[SPARRING_ROUNDS]
    opponent = world.mind.opponents[kind]
    unblocked = max(_LEAST_UNBLOCKED, _AGAINST_SPARRING * every.lost / max(every.faced, 1.0))
    opponent.pace = max((alone.dealt + alone.ticked) / SPARRING_ROUNDS, 1.0)
    opponent.threat = unblocked * alone.faced / SPARRING_ROUNDS


def effective_health(world: World, who: int) -> float:
    fighter = world.fighters[who]
    return float(fighter.health + fighter.armour + fighter.block) if fighter.health else 0.0


def _most_urgent(world: World, waiting: int) -> int:
    """Of the enemies with a bit in `waiting`: the one that does most harm for the time that it takes to kill."""
    found, most = 0, -1.0
    for who in range(FIRST_ENEMY, FIRST_ENEMY + world.enemy_count):
        if waiting == 1 << who:
            return who
        if waiting >> who & 1:
            opponent = world.mind.opponents[world.fighters[who].kind]
            urgency = (opponent.threat + 0.01) * opponent.pace / effective_health(world, who)
            if urgency > most:
                found, most = who, urgency
    return found


def _still_to_lose(world: World) -> float:
    """The health that killing the enemies one by one should cost. Sets `mind.rounds_left`."""
    mind, player = world.mind, world.fighters[PLAYER]
    waiting, horizon = 0, 1e-9
    for who in range(FIRST_ENEMY, FIRST_ENEMY + world.enemy_count):
        enemy = world.fighters[who]
        if enemy.health:
            if not mind.opponents[enemy.kind].pace:
                _meet(world, enemy.kind)
            waiting |= 1 << who
            horizon += effective_health(world, who) / mind.opponents[enemy.kind].pace
    horizon = max(horizon, _LEAST_ROUNDS)
    sparring.weigh(world, PLAYER, 0.0, horizon)
    boost, burden = _BETTER_USE * world.weight.dealt / horizon, world.weight.lost / horizon
    elapsed = threatened = changed = 0.0
    while waiting:
        who = _most_urgent(world, waiting)
        waiting ^= 1 << who
        opponent, left = mind.opponents[world.fighters[who].kind], effective_health(world, who)
        plainly = left / max(opponent.pace + boost, opponent.pace / 4)
        sparring.weigh(world, who, elapsed, elapsed + plainly)
        dealt = _BETTER_USE * world.weight.dealt
        taken = plainly * (left / (left + dealt) if dealt > 0 else min(1 - dealt / left, 4.0))
        changed += world.weight.lost * (elapsed + taken) / (elapsed + plainly)
        elapsed += taken
        threatened += opponent.threat * (elapsed + _LAST_BLOW)
    mind.rounds_left = elapsed
    lost = threatened + changed + burden * max(elapsed, _LEAST_ROUNDS)
    if world.settings.changes_deck:
        lost -= _deck_gain(world) * elapsed
    guard = player.armour + (rounds.block_kept(world, PLAYER) if player.block and player.doses else 0)
    return lost - min(guard, max(lost, 0.0))


@not_inlined
def _deck_gain(world: World) -> float:
    """What a round gains from the cards that have joined the deck, left it or been upgraded."""
    total, count = 0.0, 0
    for card in range(1, world.copy_count):
        copy = world.copies[card]
        if copy.pile not in (codes.EXHAUST_PILE, codes.GONE) or copy.used_up:
            total, count = total + world.mind.merits[copy.kind], count + 1
    return _DECK_WEIGHT * (total / max(count, 1) - world.mind.usual_merit)
