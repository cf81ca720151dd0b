"""A Gwent match as lines of text."""

from collections.abc import Iterator

from cards.library.definitions import label
from cards.library.gwent import WEATHER
from cards.library.problems import count
from combat.engine import Answer, Json

from ..table import Scene
from .board import board, outlook


def lines(scene: Scene) -> Iterator[str]:
    table = board(scene)
    weather = table["weather"]
    yield _heading(table["theirs"])
    yield from map(_row, table["theirs"]["rows"])
    yield f"  ~~~ {f'{weather.name} ({label(weather.ability)})' if weather else 'No weather'} ~~~"
    yield from map(_row, table["mine"]["rows"])
    yield _heading(table["mine"])


def _heading(side: Json) -> str:
    piles = f"{count(side['gems'], 'gem')}, hand {side['hand_size']}, deck {side['deck_size']}"
    return f"{side['name']}: total {side['strength']}, {piles}{', passed' if side['passed'] else ''}"


def _row(row: Json) -> str:
    units = (
        f"{unit['card'].name} {unit['strength']}"
        + (f" (printed {unit['card'].strength})" if unit["strength"] != unit["card"].strength else "")
        for unit in row["units"]
    )
    return f"  {label(row['type']):<6} {row['total']:>3} | {', '.join(units)}".rstrip()


def describe(scene: Scene, answer: Answer) -> str:
    if answer[0] == "pass":
        return f"Pass and {outlook(scene)}" if outlook(scene) else "Pass"
    card = scene.cards[answer[1]]
    copies = scene.view["players"][scene.seat]["hand"].count(answer[1])
    facts = [] if card.type == WEATHER else [f"{label(card.type)} {card.strength}"]
    if card.ability:
        facts.append(label(card.ability))
    if copies > 1:
        facts.append(f"{copies} in hand")
    totals = next(option["totals"] for option in scene.view["forecast"] if option["id"] == card.id)
    return f"Play {card.name} ({', '.join(facts)}): {totals[scene.seat]} against {totals[1 - scene.seat]}"
