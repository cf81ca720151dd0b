"""A setup as the kernel reads it: tables that no fight changes.

Texts are numbered downwards, from 0 for the empty one and the statuses' ids next. A script is the place of its first
instruction, or 0 for none. Card kinds are numbered from 1 in the order of their ids.
"""

from typing import Annotated

from . import codes
from .native.records import Small, record

MOST_KINDS, MOST_STATUSES, MOST_ENEMY_KINDS = 2**13, 2**11, 1000


@record
class Instruction:
    op: Small
    #: A call's number of arguments, a loop's end, or a script's number of variables.
    extra: Small
    argument: int


@record
class Text:
    """What a text is the id of: a card kind, and an enemy kind plus 1."""

    card: Small
    enemy: Small


@record
class Modifier:
    add: Small
    percent: Small
    most: Small


@record
class Status:
    #: A bit for each hook that it has a script for.
    hooks: Small
    stacking: Small
    ticks: Small
    debuff: bool
    always: bool
    on: Annotated[list[Small], codes.ATTACK_DEALT]
    modify: Annotated[list[Modifier], codes.FORBIDS - codes.ATTACK_DEALT]
    forbids: Small


@record
class Effect:
    script: Small
    requires: Small
    on: Annotated[list[Small], codes.HELD + 1]
    #: Where its value, duration and parameters are in `numbers`.
    parameters: Small
    target: Small
    helpful: bool


@record
class CardKind:
    cost: int
    id: Small
    type: Small
    rarity: Small
    #: Where its fields are in `numbers`.
    fields: Small
    first_effect: Small
    end_of_effects: Small
    cooldown: Small
    #: The kind that `upgrade` makes of it.
    better: Small
    #: A bit for each of its own triggers, and for each of the `fixed_keywords` that it has.
    triggers: Small
    keywords: Small
    upgraded: bool
    aimed: bool
    has_requirement: bool


@record
class Move:
    weight: int
    title: Small
    script: Small
    when: Small
    weighing: Small
    first_effect: Small
    end_of_effects: Small


@record
class StartingDose:
    status: int
    stacks: int
    turns: int


@record
class EnemyKind:
    health: int
    most_health: int
    armour: int
    order: Small
    first_move: Small
    end_of_moves: Small
    first_dose: Small
    end_of_doses: Small


@record
class Settings:
    health: int
    starting_health: int
    energy: int
    hand_size: int
    hand_limit: int
    cools_down: bool
    enemies: Small
    roster: Small
    kinds: Small
    statuses: Small
    #: The player's starting doses come first among all.
    doses: Small
    #: Where the lists of the deck's kinds and of the opening's are in `numbers`.
    deck: Small
    opening: Small
    #: The kind of the deck's last card if the lab is weighing it, and else 0.
    weighed: Small
    keywords: Annotated[list[Small], codes.ALL_ENERGY + 1]
    #: A bit for each keyword that depends only on a card's kind.
    fixed_keywords: Small
    #: Whether any script chooses, takes a random number, summons, has to do with piles, or changes the deck.
    chooses: bool
    rolls: bool
    summons: bool
    uses_piles: bool
    changes_deck: bool


class Tables:
    settings: Settings
    code: Annotated[list[Instruction], 2**18]
    #: A list here is its length and then its items. The empty one is at 0.
    numbers: Annotated[list[int], 2**18]
    texts: Annotated[list[Text], 2**16]
    statuses: Annotated[list[Status], MOST_STATUSES]
    effects: Annotated[list[Effect], 2**15]
    kinds: Annotated[list[CardKind], MOST_KINDS]
    moves: Annotated[list[Move], 2**15]
    roster: Annotated[list[EnemyKind], MOST_ENEMY_KINDS]
    starting_doses: Annotated[list[StartingDose], 2**13]
