"""A fight that a bot played, as a page shows it."""

from collections.abc import Container, Iterator, Sequence
from itertools import zip_longest
from typing import Any

from cards.library.problems import Refused
from combat.balance.fights import Matchup
from combat.engine import Event, Json
from combat.engine.battle import BattleSetup
from combat.engine.kernel.native.library import library


class NoSuchFight(LookupError):
    pass


def row_to_watch(result: Json, parts: Container[str], part: str, index: int) -> Json:
    """A row of one of the result's lists, which must be among `parts`."""
    if part not in parts or index >= len(result[part]):
        raise NoSuchFight
    row: Json = result[part][index]
    return row


def refuse_while_compiling() -> None:
    """So that no request waits for the compiler that `serve` started."""
    if library().is_warming:
        raise Refused("the bots are being compiled, which happens only once. Try again in half a minute")


def rounds_of(setup: BattleSetup, events: Sequence[Event], marked: Container[str]) -> Iterator[Json]:
    """Each round's log, and everyone's health at its end. Lines about the cards with those ids stand out."""
    fighters: dict[Any, Json] = {"player": {"name": "Player", "health": setup.health, "most": setup.health}}
    for index, (name, enemy) in enumerate(zip(setup.enemy_names, setup.enemies, strict=True)):
        fighters[index] = {"name": name, "health": enemy.health, "most": enemy.health}
    lines: list[Json] = []
    for event in (*events, None):
        if event is None or event.kind == "round_started":
            if lines:
                yield {"lines": lines, "fighters": [dict(fighter) for fighter in fighters.values()]}
            lines = []
            continue
        lines.append({"text": event.text, "kind": event.kind, "trial": event.data.get("card") in marked})
        if (change := event.data.get("health_change")) and event.data["fighter"] in fighters:  # Not a summoned one.
            fighters[event.data["fighter"]]["health"] += change


def played_side(title: str, bot: str, setup: BattleSetup, seed: int, marked: Container[str] = ()) -> Json:
    events: list[Event] = []
    outcome = Matchup("battle", bot).play(setup, seed, [events.append])
    return {"title": title, "outcome": outcome, "rounds": list(rounds_of(setup, events, marked))}


def side_by_side(sides: Sequence[Json]) -> Json:
    return {"sides": sides, "rounds": list(zip_longest(*(side["rounds"] for side in sides)))}
