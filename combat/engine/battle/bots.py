"""The battle's bots. Each works out its turn from the player's view, and then gives the answers one by one."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from heapq import nlargest
from operator import attrgetter

from cards.library import CardDefinition

from ..protocol import Answer, Json, Request
from ..streams import Stream
from .game import END_TURN
from .improvising import Improviser
from .outlook import Outlook, harm, numbers
from .setup import ScriptedCards
from .turns import Line, Turn

#: The lines that `search` keeps at each depth. A hand of five against one enemy never has more.
BEAM = 48
#: A smaller gain is rounding.
NOTHING = 1e-9


def greedy(turn: Turn) -> Line:
    """Plays the card that gains most for its energy, and so on, unless it does better to start with a kill."""
    lines = [_card_by_card(turn, start) for start in (turn.start, *_kills(turn))]
    return max(lines, key=attrgetter("value"))


def _card_by_card(turn: Turn, line: Line) -> Line:
    while True:
        best, best_rate = None, NOTHING
        for option in turn.plays(line):
            rate = _gain(turn, line, option) / max(line.player.energy - option.player.energy, 0.1)
            if rate > best_rate:
                best, best_rate = option, rate
        if not (best := best or turn.new_hand(line)):
            return line
        line = best


def _gain(turn: Turn, line: Line, option: Line) -> float:
    """What one more card gains. Strength, Vulnerable and energy also count for what they add to the next card."""
    gain = option.value - line.value
    card = turn.cards[option.answers[-1][1]]
    if any(effect.type in ("STRENGTH", "VULNERABLE", "ENERGY_GAIN") for effect in card.effects):
        after = max((step.value - option.value for step in turn.plays(option)), default=0)
        before = max((step.value - line.value for step in turn.plays(line._replace(hand=option.hand))), default=0)
        gain += max(0, after - before) * max(1, option.player.energy)
    return gain


def _kills(turn: Turn) -> Iterator[Line]:
    """For each enemy that the hand can kill, the line that does it with the hardest hits first."""
    start, cards = turn.start, turn.cards
    hits = {card_id: sum(map(harm, cards[card_id].effects)) for card_id in start.hand}
    attacks = [card_id for card_id in start.hand if hits[card_id] and cards[card_id].target != "SELF"]
    attacks.sort(key=lambda card_id: -hits[card_id] / max(cards[card_id].cost, 0.1))
    reach = sum(hits[card_id] + start.player.strength for card_id in attacks)
    for index, enemy in enumerate(start.enemies):
        poison = sum(dose for dose, _ in enemy.poison)
        if not poison < enemy.health <= poison + reach * (1.5 if enemy.vulnerable else 1):
            continue
        line = start
        for card_id in attacks:
            if cards[card_id].cost <= line.player.energy:
                line = turn.play(line, card_id, index if cards[card_id].target == "SINGLE_ENEMY" else None)
                victim = line.enemies[index]
                if victim.health <= sum(dose for dose, _ in victim.poison):
                    yield line
                    break


def search(turn: Turn) -> Line:
    """Tries every order of cards and targets, and plays the whole turn that ends best."""
    best, lines = turn.start, [turn.start]
    while lines:
        reached: dict[object, Line] = {}
        for line in lines:
            for option in filter(None, (*turn.plays(line), turn.new_hand(line))):
                position = (numbers(option.player), *map(numbers, option.enemies), *sorted(option.hand))
                reached.setdefault(position, option)
        lines = nlargest(BEAM, reached.values(), key=attrgetter("value"))
        if lines and lines[0].value > best.value + NOTHING:
            best = lines[0]
    return turn.new_hand(best) or best


@dataclass(frozen=True)
class Planner:
    """Makes a bot of a way to choose a turn."""

    choose: Callable[[Turn], Line]

    def __call__(self, cards: Mapping[str, CardDefinition], stream: Stream) -> Callable[..., Answer]:
        if isinstance(cards, ScriptedCards):
            return Improviser(cards, self.choose, cards.scripted)
        plan: list[Answer] = []
        outlook: Outlook | None = None

        def respond(request: Request, look: Callable[[], Json]) -> Answer:
            nonlocal outlook
            if not plan or plan[-1] not in request.answers:
                view = look()
                outlook = outlook or Outlook(cards, view)
                outlook.observe(view)
                turn = Turn(cards, outlook, view)
                if request.kind == "pick":  # Someone else paid for the new hand.
                    return ("pick", turn.ranked(turn.start.reserve)[0])
                plan[:] = END_TURN, *reversed(self.choose(turn).answers)
            # The request's own answer spares the controller a check.
            return request.answers[request.answers.index(plan.pop())]

        return respond
