"""The world: one block of memory with a fight, the tables that it is played by, and room to work in.

Its rows are long enough for the engine's limits. Only the pages that a fight touches are ever given memory.
"""

from typing import Annotated

from ..battle.scripted.machine import LARGEST_PILE, MOST_CHOICES
from ..battle.setup import MOST_ENEMIES
from . import codes
from .native.records import Small, record
from .tables import MOST_ENEMY_KINDS, MOST_KINDS, Tables

MOST_COPIES, MOST_FIGHTERS, MOST_DOSES_IN_ALL, MOST_WALKED = 2**15, 2**10, 2**14, 2**18
#: The fights that one call plays.
MOST_FIGHTS = 1024
#: How many rounds a sparring match has, and how many such matches a bot remembers.
SPARRING_ROUNDS, MOST_LESSONS = 6, 2**10
#: For `search`: the cards in a line, the lines that it compares, and the positions that it remembers.
LONGEST_LINE, MOST_LINES, MOST_SEEN = 10, 6, 2**11


@record
class Stream:
    state: int


@record
class Fighter:
    health: int
    max_health: int
    block: int
    armour: int
    strength: int
    energy: int
    max_energy: int
    stream: Stream
    #: The first of its doses, which are linked in the order of their statuses, and all those statuses' hooks.
    doses: Small
    hooks: Small
    #: The rest is as in the plain engine's `Combatant`.
    kind: Small
    intent: Small
    chosen: Small
    last: Small
    streak: Small


@record
class Dose:
    stacks: int
    turns: int
    status: Small
    next: Small


@record
class Copy:
    cost: int
    counter: int
    kind: Small
    pile: Small
    previous: Small
    next: Small
    due: Small
    #: Whether it has been counted as held since it came into the hand.
    counted: bool
    #: Whether it left the fight by being played. Bots do not hold that against a card.
    used_up: bool


@record
class Pile:
    first: Small
    last: Small
    size: Small


class Fight:
    """All that a snapshot keeps."""

    seed: int
    shuffles: Stream
    chance: Stream
    spent: int
    result: Small
    round: Small
    played: Small
    picks: Small
    arrivals: Small
    #: The card being played, and the enemy that it is aimed at.
    present: Small
    aim: Small
    nested: Small
    #: How much of `stack`, `walked` and `gathered` is in use.
    stack_top: Small
    walked_top: Small
    gathered_top: Small
    choices_made: Small
    choices_given: Small
    #: How a choice beyond those given is made, and after which one the fight is determinized.
    choice_rule: Small
    determinize_after: Small
    stopped: Small
    enemy_phase: bool
    trying_a_move: bool
    #: Whether anything has depended on a hidden card or a random number.
    chanced: bool
    #: Whether anything has happened that could change what the next card does.
    affects_next: bool
    #: In sparring nobody's health changes. What it would change by is added up in `score`.
    sparring: bool
    #: The part of a killing blow that the player had no health left for.
    overkill: int
    copy_count: Small
    dose_count: Small
    free_dose: Small
    fighter_count: Small
    enemy_count: Small
    #: The fighter in each place. Between steps, the one in place n is FIRST_ENEMY + n.
    lineup: Annotated[list[Small], MOST_ENEMIES]
    piles: Annotated[list[Pile], codes.GONE + 1]
    fighters: Annotated[list[Fighter], MOST_FIGHTERS]
    copies: Annotated[list[Copy], MOST_COPIES]
    doses: Annotated[list[Dose], MOST_DOSES_IN_ALL]


@record
class Option:
    """A legal answer, with what a bot has found out about it."""

    answer: int
    cost: int
    #: The position after it, what it gains for its energy, and how much of the gain is the next card's.
    value: float
    rate: float
    boost: float
    affects_next: bool
    heals: bool
    choice_rule: Small
    #: Each enemy's health and armour when it makes its move, or at the round's end if it makes none.
    left: Annotated[list[float], MOST_ENEMIES]


@record
class Score:
    """What happens in sparring."""

    #: To the first enemy: in the player's turn, and outside it.
    dealt: float
    ticked: float
    #: To the player: health lost less health healed, and all the damage that came, blocked or not.
    lost: float
    faced: float


@record
class Lesson:
    """The mean score after each round of one kind of sparring match."""

    key: int
    after: Annotated[list[Score], SPARRING_ROUNDS + 1]


@record
class Opponent:
    #: In a round: the damage that it takes, and the health that it costs.
    pace: float
    threat: float


@record
class Line:
    """A way to play the turn. Each answer comes with the fingerprint of the position that it is for."""

    value: float
    length: int
    answers: Annotated[list[int], LONGEST_LINE + 1]
    positions: Annotated[list[int], LONGEST_LINE + 1]


@record
class Mind:
    """What a bot has learnt about the setup, and what it is thinking of."""

    stream: Stream
    #: The least health with which a turn has begun, and what a further round costs beside its damage.
    ceiling: float
    round_cost: float
    turn: int
    studied: bool
    #: The effort at which it stops thinking about this answer.
    effort_limit: int
    #: What `judging.appraise` expects.
    rounds_left: float
    #: Several cards that kill an enemy, as one option.
    kill: Option
    #: What playing a card gains, by kind and on average over the deck.
    usual_merit: float
    opponents: Annotated[list[Opponent], MOST_ENEMY_KINDS]
    merits: Annotated[list[float], MOST_KINDS]
    new_merits: Annotated[list[float], MOST_KINDS]
    plain_lessons: Annotated[list[Lesson], MOST_ENEMY_KINDS + 1]
    lessons: Annotated[list[Lesson], MOST_LESSONS]


@record
class Search:
    plan: Line
    trying: Line
    line_count: int
    lines: Annotated[list[Line], MOST_LINES]
    totals: Annotated[list[float], MOST_LINES]
    positions_left: int
    #: The positions that this plan has reached, each mixed with a count of plans so that nothing needs clearing.
    plans: int
    seen: Annotated[list[int], MOST_SEEN]


@record
class Outcomes:
    """A row for each number, with an item for each fight."""

    result: Annotated[list[int], MOST_FIGHTS]
    health: Annotated[list[int], MOST_FIGHTS]
    rounds: Annotated[list[int], MOST_FIGHTS]
    decisions: Annotated[list[int], MOST_FIGHTS]
    longest_turn: Annotated[list[int], MOST_FIGHTS]
    endless: Annotated[list[int], MOST_FIGHTS]
    #: By card kind, over all the fights.
    held: Annotated[list[int], MOST_KINDS]
    played: Annotated[list[int], MOST_KINDS]
    #: The decisions so far of a fight that the next call must go on with, or 0, and its longest turn so far.
    unfinished: int
    unfinished_turn: int


class Workspace:
    budget: int
    #: All the work done so far. See `play.effort`.
    effort: int
    snapshots_top: int
    options_top: int
    #: The step that waits for a choice, and where in `gathered` the cards to choose from begin.
    step: int
    offered: int
    score: Score
    #: What `sparring.weigh` found.
    weight: Score
    #: By place: the health and armour with which the enemy last made a move.
    moved_with: Annotated[list[int], MOST_ENEMIES]
    choices: Annotated[list[int], MOST_CHOICES + 1]
    #: For seeding a stream.
    hashing: Annotated[list[int], 16]
    message: Annotated[list[int], 16]
    #: Scripts' variables and values, the items that their loops go through, and the cards that they offer.
    stack: Annotated[list[int], 2**18]
    walked: Annotated[list[Small], MOST_WALKED]
    gathered: Annotated[list[Small], MOST_WALKED]
    #: For sorting and shuffling a pile.
    order: Annotated[list[int], 4 * LARGEST_PILE]
    digits: Annotated[list[int], 2**16]
    options: Annotated[list[Option], 2**17]
    mind: Mind
    search: Search
    outcomes: Outcomes
    snapshots: Annotated[list[int], 2**22]


@record
class World(Workspace, Tables, Fight):
    pass
