"""Arguments, and types of argument, that commands share."""

from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Callable


def number(least: int, most: int) -> Callable[[str], int]:
    def whole_number(text: str) -> int:
        if not least <= int(text) <= most:
            raise ArgumentTypeError(f"must be from {least} to {most:,}")
        return int(text)

    whole_number.__name__ = "whole number"  # argparse names the type in its message.
    return whole_number


def add_reason(parser: ArgumentParser) -> None:
    parser.add_argument("--reason", default="", metavar="TEXT", help="why, for the history")
