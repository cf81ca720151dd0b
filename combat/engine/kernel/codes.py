"""The small numbers that stand for names inside the kernel."""

from cards.library.scripts import vocabulary

#: Fighter 0 and card 0 are "nothing": false to a script, and without health, so that actions ignore them.
NOTHING, PLAYER, FIRST_ENEMY = range(3)

RESULTS = ("", "win", "loss", "timeout")
UNDECIDED, WIN, LOSS, TIMEOUT = range(4)

PILES = ("", *vocabulary.PILES, "cooling", "gone")
NOWHERE, HAND, DRAW_PILE, DISCARD_PILE, EXHAUST_PILE, COOLING, GONE = range(7)
#: A script's value from here on is a collection: this plus a pile, ENEMIES, or GATHERED plus where those cards begin.
COLLECTION = 2**60
ENEMIES, GATHERED = 7, 8
#: `remove` without a number.
ALL_STACKS = -COLLECTION

#: Answers, and then other steps. Bots take END_TURN in halves, and END_TURNS skips the hand if no script could tell.
VERBS = ("end_turn", "play", "new_hand", "pick", "choose", "deal", "show")
END_TURN, PLAY, NEW_HAND, PICK, CHOOSE, DEAL, SHOW, END_TURNS, END_TURNS_WITH_HAND, NEXT_ROUND = range(10)
#: Why a step stopped halfway.
RUNNING, WAITING, ENDLESS = range(3)

BOTS = ("random", "greedy", "search")
RANDOM_BOT, GREEDY_BOT, SEARCH_BOT = range(3)
#: How a choice with no answer yet is made: by stopping to ask, or by taking the best or the worst card.
ASK, BEST, WORST = range(3)

TARGETS = ("SELF", "SINGLE_ENEMY", "ALL_ENEMIES")
SELF, SINGLE_ENEMY, ALL_ENEMIES = range(3)
ORDERS = ("cycle", "weighted", "first")
CYCLE, WEIGHTED, FIRST = range(3)
STACKINGS = ("add", "extend", "longest", "replace", "separate")
ADDING, EXTENDING, LONGEST, REPLACING, SEPARATE = range(5)

EXHAUSTS, VANISHES, ETHEREAL, RETAINED, INNATE, UNPLAYABLE, ALL_ENERGY = range(len(vocabulary.KEYWORDS))
DRAWN, DISCARDED, EXHAUSTED, HELD = range(len(vocabulary.CARD_TRIGGERS))

#: A status's hooks are its triggers, then its quantities, then `forbids`.
(
    TURN_START, TURN_READY, TURN_END, CARD_PLAYED, CARD_DRAWN, CARD_DISCARDED, CARD_EXHAUSTED,
    HEALTH_LOST, DIED, BLOCK_GAINED, ATTACKED, ATTACK_LANDED, DEBUFF_STOPPED,
    ATTACK_DEALT, ATTACK_TAKEN, HEALTH_TO_LOSE, BLOCK_TO_GAIN, BLOCK_KEPT, CARDS_DRAWN, DEBUFF_TAKEN, CARD_COST,
    FORBIDS,
) = range(len(vocabulary.TRIGGERS) + len(vocabulary.QUANTITIES) + 1)  # fmt: skip

#: The plain engine's instructions, with those that `translating` adds.
(
    PUSH, LOAD, PARAMETER, RETURN, STORE, FIGHT, DUPLICATE, DROP, OPERATE, NOT, JUMP, JUMP_UNLESS,
    GET, STACKS, FIELD, SET, BEGIN, NEXT, GATHER, OFFER, CALL,
) = range(21)  # fmt: skip

OPERATORS = ("+", "-", "*", "//", "%", "==", "!=", "<", "<=", ">", ">=", "in", "min", "max")
PLUS, MINUS, TIMES, DIVIDED, MODULO, EQUAL, UNEQUAL, LESS, AT_MOST, MORE, AT_LEAST, AMONG, MIN, MAX = range(14)

COUNTERS = ("round", "played", "spent")

ATTRIBUTES = (*vocabulary.ATTRIBUTES[vocabulary.FIGHTER], *vocabulary.ATTRIBUTES[vocabulary.CARD])
(
    HEALTH, MAX_HEALTH, BLOCK, ARMOUR, STRENGTH, ENERGY, MAX_ENERGY, ATTACKING,
    ID, TYPE, RARITY, UPGRADED, COST, COUNTER,
) = range(len(ATTRIBUTES))  # fmt: skip

FUNCTIONS = (*vocabulary.ACTIONS, *vocabulary.QUESTIONS, "random", "random_item")
(
    ATTACK, HURT, LOSE, HEAL, GAIN_BLOCK, APPLY, REMOVE, CLEANSE, LEAVE, DRAW, ADD, MOVE, DISCARD, EXHAUST, BURY,
    UPGRADE, RESOLVE, INTEND, SUMMON, SHUFFLE, CHOOSE_CARD, TOP, LEN, RANDOM, RANDOM_ITEM,
) = range(len(FUNCTIONS))  # fmt: skip
