"""A fight as JSON: its setup with its own copy of the cards, and the scenario that replays it."""

from typing import Any

from cards.library import CardLibrary, Problem
from cards.library.problems import refuse_errors
from cards.library.readable import readable_json as readable_json
from cards.library.rulebook import Rulebook

from .controller import Fight
from .protocol import Game, Json, Ruleset, S
from .reading import Source


def dump_setup(ruleset: Ruleset[S], setup: S) -> Json:
    cards = [ruleset.shape.to_json(card) for _, card in sorted(setup.cards.items())]
    rulebook = getattr(setup, "rulebook", None)
    rules = {"rulebook": rulebook.to_json()} if rulebook else {}
    return rules | {"cards": cards, "start": ruleset.write_start(setup)}


def load_setup(ruleset: Ruleset[S], data: Json) -> S:
    problems: list[Problem] = []
    rulebook = Rulebook.from_json(data["rulebook"]) if "rulebook" in data else None
    library = CardLibrary(map(ruleset.shape.from_json, data["cards"]), rulebook)
    setup = ruleset.read_start(Source(data["start"], problems, library, rulebook=rulebook))
    refuse_errors(problems)
    return setup


def as_scenario(ruleset: Ruleset[S], setup: S, seed: int, fight: Fight, name: str, seat: int = 0) -> Json:
    """A scenario file that replays the fight so far, and expects what that seat can see now."""
    dumped = dump_setup(ruleset, setup)
    expect = _shared(fight.game.view(seat), fight.game.inspect())
    scenario = {"name": name, "seed": seed, "start": dumped.pop("start"), "actions": fight.answers, "expect": expect}
    return {"ruleset": ruleset.name, **dumped, "scenarios": [scenario]}


def as_position(ruleset: Ruleset[S], setup: S, game: Game, name: str, seat: int) -> Json:
    """A scenario file of the table as that seat sees it, for a fight whose replay would give its secrets away."""
    assert ruleset.write_position
    view = game.view(seat)
    position, blank = ruleset.write_position(view)
    cards = {blank.id: blank} | {card_id: setup.cards[card_id] for card_id in sorted(game.known_cards(seat))}
    expect = {key: view[key] for key in ("result", "phase", "turn", "players")}
    scenario = {"name": name, "setup": position, "actions": [], "expect": expect}
    return {"ruleset": ruleset.name, "cards": list(map(ruleset.shape.to_json, cards.values())), "scenarios": [scenario]}


def _shared(view: Any, state: Any) -> Any:
    if isinstance(view, dict) and isinstance(state, dict):
        return {key: _shared(value, state[key]) for key, value in view.items() if key in state}
    if isinstance(view, list) and isinstance(state, list):
        return [_shared(*pair) for pair in zip(view, state, strict=True)]
    return view
