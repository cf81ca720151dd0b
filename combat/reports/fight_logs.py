"""A fight that a bot played, as a page shows it."""

from collections.abc import Container, Iterator, Sequence
from itertools import zip_longest

from cards.library.problems import Refused
from combat.balance.fights import Matchup
from combat.engine import Event, Json
from combat.engine.battle import BattleSetup
from combat.engine.battle.scripted.state import State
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
    """Raises Refused while the compiler that `serve` started is at work, so that no request waits for it."""
    if library().is_warming:
        raise Refused("the bots are being compiled, which happens only once. Try again in half a minute")


def rounds_of(setup: BattleSetup, seed: int, events: Sequence[Event], marked: Container[str]) -> Iterator[Json]:
    """Each round's log, and everyone's health at its end. Lines about the cards with the `marked` ids stand out."""
    fighters = _fighters_at_start(setup, seed)
    lines: list[Json] = []
    for event in (*events, None):
        if event is None or event.kind == "round_started":
            if lines:
                yield {"lines": lines, "fighters": [dict(fighter) for fighter in fighters.values()]}
            lines = []
            continue
        lines.append({"text": event.text, "kind": event.kind, "trial": event.data.get("card") in marked})
        change = event.data.get("health_change")
        if change and event.data["fighter"] in fighters:  # A summoned enemy is not shown.
            fighters[event.data["fighter"]]["health"] += change


def _fighters_at_start(setup: BattleSetup, seed: int) -> dict[int | str, Json]:
    """Each fighter's name and health, by the place that events give it. The seed rolls a range of health."""
    start = State(setup, seed)
    return {
        start.place_of(fighter): {"name": fighter.name, "health": fighter.health, "most": fighter.max_health}
        for fighter in (start.player, *start.enemies)
    }


def played_side(title: str, bot: str, setup: BattleSetup, seed: int, marked: Container[str] = ()) -> Json:
    """Has the bot play one fight, and returns its column for `side_by_side`."""
    events: list[Event] = []
    outcome = Matchup("battle", bot).play(setup, seed, [events.append])
    return {"title": title, "outcome": outcome, "rounds": list(rounds_of(setup, seed, events, marked))}


def side_by_side(sides: Sequence[Json]) -> Json:
    """The context of a page that shows these fights in columns, round by round."""
    return {"sides": sides, "rounds": list(zip_longest(*(side["rounds"] for side in sides)))}
