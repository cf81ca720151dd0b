"""What all our commands share: exit codes, a ready database, progress bars and text that stays text."""

import io
import os
import sys
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from django.core.management.base import BaseCommand, CommandParser
from django.db import DatabaseError
from rich.console import Console
from rich.progress import track

from cards.database import ensure_database
from cards.disk.full import is_disk_full
from cards.library.problems import Problem, Refused, listing, printable
from cards.library.progress import T


class WrongUsage(Exception):
    """Options that do not go together."""


class SiteCommand(BaseCommand):
    """Subclasses implement `run`, and raise Refused for input that they do not act on."""

    requires_system_checks: Any = []
    suppressed_base_arguments = {
        "--version", "--verbosity", "--settings", "--pythonpath", "--traceback", "--no-color", "--force-color",
    }  # fmt: skip
    needs_database = True

    def run(self, *args: Any, **options: Any) -> None:
        raise NotImplementedError

    @staticmethod
    def before_parsing(argument: str) -> str:
        """Lets a subcommand keep one of its arguments from being taken for an option."""
        return argument

    def handle(self, *args: Any, **options: Any) -> None:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="backslashreplace")
        try:
            if self.needs_database:
                ensure_database(self.warn)
            self.run(*args, **options)
            self.stdout.flush()
        except Refused as refusal:
            self.fail_with(refusal.problems)
            if len(refusal.problems) > 1:
                self.warn("Nothing was changed.")
            raise SystemExit(1) from refusal
        except WrongUsage as error:
            self.fail_with([Problem(str(error))])
            raise SystemExit(2) from error
        except KeyboardInterrupt:
            self.warn("Stopped.")
            raise SystemExit(130) from None
        except BrokenPipeError:  # The reader, such as `head`, has had enough.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            raise SystemExit(1) from None
        except (DatabaseError, OSError) as error:
            if is_disk_full(error):
                what = "the disk is full: "
            elif isinstance(error, DatabaseError):
                what = "the database failed: "
            else:
                what = ""
            self.stderr.write(printable(f"error: {what}{' '.join(str(error).split())}"))
            raise SystemExit(1) from error

    def say(self, *lines: object) -> None:
        """Results, on standard output."""
        for line in lines:
            self.stdout.write(printable(str(line)))

    def warn(self, *lines: object) -> None:
        """Everything else, on standard error."""
        for line in lines:
            self.stderr.write(printable(str(line)), style_func=self.style.WARNING)

    def warn_of(self, problems: Sequence[Problem]) -> None:
        self.warn(*(f"warning: {line}" for line in listing(problems)))

    def fail_with(self, problems: Sequence[Problem]) -> None:
        for line in listing(problems):
            self.stderr.write(f"error: {line}")

    def send(self, data: bytes) -> None:
        """A file's exact bytes, on standard output."""
        if buffer := getattr(self.stdout, "buffer", None):
            buffer.write(data)
        else:
            self.stdout.write(data.decode(), ending="")

    def confirm(self, question: str) -> bool:
        self.stderr.write(f"{printable(question)} [y/N] ", style_func=str, ending="")
        self.stderr.flush()
        return sys.stdin.readline().strip().lower() in ("y", "yes")

    def track(self, items: Sequence[T], doing: str, /) -> Iterable[T]:
        """Shows a progress bar, on a terminal, for a loop that is long enough to need one."""
        fewest = 2 if isinstance(items, range) else 2000  # A range counts whole batches of cards.
        if not self.stderr.isatty() or len(items) < fewest:
            return items
        return track(items, doing, console=Console(stderr=True), transient=True)


class _SubcommandParser(CommandParser):
    def __init__(self, *, before_parsing: Callable[[str], str] = str, **options: Any) -> None:
        super().__init__(**options)
        self.before_parsing = before_parsing

    def parse_known_args(self, args: Any = None, namespace: Any = None) -> Any:
        return super().parse_known_args([self.before_parsing(argument) for argument in args], namespace)


class CommandGroup(SiteCommand):
    """A command made of others, such as `cards import` and `cards export`."""

    subcommands: dict[str, type[SiteCommand]]

    def add_arguments(self, parser: CommandParser) -> None:
        choices = parser.add_subparsers(dest="subcommand", required=True, parser_class=_SubcommandParser)
        for name, command in self.subcommands.items():
            own = choices.add_parser(
                name, help=command.help, description=command.help, before_parsing=command.before_parsing
            )
            command().add_arguments(own)

    def handle(self, *args: Any, **options: Any) -> None:
        command = self.subcommands[options["subcommand"]]()
        command.stdout, command.stderr, command.style = self.stdout, self.stderr, self.style
        command.handle(*args, **options)
