"""The options that correct what `--learn` guesses about another game's file."""

from argparse import ArgumentTypeError
from typing import Any

from django.core.management.base import CommandParser

from cards.library.learning import Corrections, Learnt, Topic
from cards.library.learning.games.meanings import MEANINGS
from cards.library.learning.lessons import lesson_key
from cards.library.problems import Refused

from .base import WrongUsage


def _pair(text: str) -> tuple[str, str]:
    key, _, meaning = text.rpartition("=")
    if not key or meaning not in MEANINGS:
        raise ArgumentTypeError(f"{text!r} must be KEY=MEANING, with one of {', '.join(MEANINGS)}")
    return key, meaning


def add_corrections(parser: CommandParser) -> None:
    parser.add_argument("--cards-at", metavar="KEYS", help="for --learn: where the cards are, such as data.cards")
    parser.add_argument(
        "--read",
        metavar="KEY=MEANING",
        type=_pair,
        action="append",
        help="for --learn: what a key of the game's cards is, such as price=cost or power=field",
    )


def corrections_in(options: dict[str, Any]) -> Corrections:
    guesses = {lesson_key(Topic.KEY, key): meaning for key, meaning in options.get("read") or ()}
    if place := options.get("cards_at"):
        guesses[lesson_key(Topic.PLACE, "")] = place
    if guesses and not options.get("learn"):
        raise WrongUsage("--cards-at and --read go with --learn")
    return Corrections(guesses=guesses, insists=True)


def refuse_unused(corrections: Corrections, learnt: Learnt | None) -> None:
    if corrections.guesses and not (learnt and learnt.rulebook.layout):
        raise Refused("--cards-at and --read are for another game's file, and this one is in our own format")
