"""Scenario files: a position, some answers, and what must then be true."""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

from cards.library import CardLibrary, CardService, limits
from cards.library.jsonfile import RepeatedKeys, parse_json
from cards.library.problems import Level, Location, Problem, Refused, count, refuse_errors, shorten, show
from cards.library.reader import read_entries
from cards.library.rulebook import Rulebook, read_rulebook
from cards.library.values import REQUIRED, suggest

from .controller import Fight, as_answer
from .protocol import Answer, Game, Json, Refusal, Ruleset
from .reading import Checked, Source
from .registry import RULESETS
from .streams import MAX_SEED

MOST = 100_000


@dataclass(frozen=True)
class Scenario:
    name: str
    #: Makes the position afresh.
    begin: Callable[[], Game]
    actions: tuple[Answer, ...]
    expect: Json
    refused: bool

    def run(self) -> list[Problem]:
        """Everything that went otherwise than written. Empty for a pass."""
        fight, failures = Fight(self.begin()), []
        for index, action in enumerate(self.actions):
            must_fail = self.refused and index == len(self.actions) - 1
            try:
                fight.answer(action)
            except Refusal as refusal:
                if not must_fail:
                    return [Problem(f"{_spelled(action)} was refused: {refusal}", ("actions", index))]
            else:
                if must_fail:
                    failures.append(Problem(f"{_spelled(action)} should be refused, and was not", ("actions", index)))
        return [*failures, *differences(self.expect, fight.game.inspect(), ("expect",))]


def read_scenarios(
    data: bytes, library: Callable[[str], CardService[Any]], library_rules: Callable[[], Rulebook | None] = lambda: None
) -> tuple[list[Scenario], list[Problem]]:
    """A file's scenarios and warnings. `library` gives a ruleset's cards, and is asked only if the file has none.

    `library_rules` then gives their rulebook.
    """
    document, problems = parse_json(data)
    if not isinstance(document, dict):
        raise Refused(f'the file must be an object with "ruleset" and "scenarios", got {show(document)}')
    file = Source(document, problems).open("ruleset", "rulebook", "cards", "scenarios", others=Level.WARNING)
    ruleset = RULESETS[file.choice("ruleset", tuple(RULESETS))]
    sources = file.children("scenarios", "scenario", MOST, empty=False)
    refuse_errors(problems)
    rulebook = _own_rulebook(file, ruleset)
    if file.has("cards"):
        cards = _own_cards(file, ruleset, rulebook)
    else:
        cards, rulebook = library(ruleset.name), library_rules()
    scenarios = [_read(replace(source, library=cards, rulebook=rulebook), ruleset) for source in sources]
    refuse_errors(problems)
    return scenarios, problems


def _own_rulebook(file: Checked, ruleset: Ruleset[Any]) -> Rulebook | None:
    if not file.has("rulebook"):
        return None
    if ruleset.name != "battle" or not file.has("cards"):
        raise Refused([Problem('is for the battle cards of the file\'s own "cards" list', ("rulebook",))])
    try:
        return read_rulebook(file.fields.get("rulebook"))
    except Refused as refusal:
        raise Refused(problem.under("rulebook") for problem in refusal.problems) from refusal


def _own_cards(file: Checked, ruleset: Ruleset[Any], rulebook: Rulebook | None) -> CardService[Any]:
    cards = read_entries(file.items("cards", "card", limits.CARDS), ruleset.shape, rulebook=rulebook)
    # Whether the game could play a card is for `cards check` to say: the engine can play any.
    file.report(problem for problem in cards.problems(rulebook) if problem.code not in ("empty", "target"))
    refuse_errors(file.fields.problems)
    return CardLibrary(cards.cards, rulebook)


def _read(source: Source, ruleset: Ruleset[Any]) -> Scenario:
    fields = source.open("name", "seed", "setup", "start", "actions", "refused", "expect")
    name, seed = fields.line("name"), fields.number("seed", 0, most=MAX_SEED)
    dealt = fields.has("start")
    place = fields.child("start" if dealt else "setup")
    if dealt == fields.has("setup"):
        fields.refuse('needs either "setup" (a position) or "start" (decks to shuffle and deal)')
    elif dealt:
        ruleset.read_start(place)
    else:
        ruleset.read_position(place, seed)

    def begin() -> Game:
        again = replace(place, problems=[])
        return ruleset.start(ruleset.read_start(again), seed, ()) if dealt else ruleset.read_position(again, seed)

    actions, refused, expect = tuple(_actions(fields)), fields.flag("refused"), fields.fields.get("expect")
    if refused and not actions:
        fields.refuse("needs an action to refuse", "refused")
    if not isinstance(expect, dict):
        fields.refuse(REQUIRED if expect is None else f"must be an object, got {show(expect)}", "expect")
    return Scenario(name, begin, actions, expect, refused)


def _actions(fields: Checked) -> Iterator[Answer]:
    for index, raw in enumerate(fields.items("actions", "action", MOST)):
        try:
            yield as_answer(raw)
        except Refusal as refusal:
            fields.refuse(str(refusal), "actions", index)


def differences(expected: Any, actual: Any, path: Location) -> Iterator[Problem]:
    """Objects are compared by the keys given, lists item by item and by length."""
    if isinstance(expected, dict) and isinstance(actual, dict):
        for key in expected.repeated if isinstance(expected, RepeatedKeys) else ():
            yield Problem("the key appears twice in this object", (*path, key))
        for key, value in expected.items():
            if key in actual:
                yield from differences(value, actual[key], (*path, key))
            else:
                yield Problem(f"the state has no such key. {suggest(key[:60], tuple(actual))}", (*path, key))
    elif isinstance(expected, list) and isinstance(actual, list):
        if len(expected) != len(actual):
            sizes = (f"{count(len(items), 'item')} {_spelled(items)}" for items in (expected, actual))
            yield Problem("expected {}, got {}".format(*sizes), path)
        else:
            for index, pair in enumerate(zip(expected, actual, strict=True)):
                yield from differences(pair[0], pair[1], (*path, index))
    elif expected != actual or isinstance(expected, bool) != isinstance(actual, bool):
        yield Problem(f"expected {_spelled(expected)}, got {_spelled(actual)}", path)


def _spelled(value: object) -> str:
    return shorten(json.dumps(value, ensure_ascii=False, default=float), 300)
