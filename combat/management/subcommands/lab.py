"""`combat simulate` and `combat balance`."""

import json
from argparse import SUPPRESS, BooleanOptionalAction
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import partial
from typing import Any

from django.core.management.base import CommandParser
from rich import progress as bars
from rich.cells import cell_len
from rich.console import Console

from cards.library.problems import printable, shorten
from cards.management.arguments import number
from cards.management.base import SiteCommand
from cards.store.releases import find_release
from combat.balance.benches import BENCHES
from combat.balance.crews import MOST_WORKERS, WorkerPool, cores, dask_cluster, local_crew
from combat.balance.fights import Matchup
from combat.balance.lab import Progress
from combat.balance.simulation import simulate
from combat.engine import RULESETS, Json
from combat.engine.streams import MAX_SEED
from combat.models import Encounter
from combat.releases.arenas import ReleasedEncounters
from combat.reports import running, wording
from combat.reports.sets import cards_in_set
from combat.reports.studies import Study
from combat.reports.wording import Grid

MOST_GAMES = 10**9


class LabCommand(SiteCommand):
    def add_lab_arguments(self, parser: CommandParser, *, encounters: str, games: str, least_games: int) -> None:
        bots = tuple(dict.fromkeys(bot for ruleset in RULESETS.values() for bot in ruleset.bots))
        parser.add_argument("--ruleset", choices=tuple(BENCHES), help="default: the encounter's, or battle")
        parser.add_argument("--encounter", action="append", metavar="ID", help=f"repeatable; default: {encounters}")
        parser.add_argument("--bot", choices=bots, default="greedy", help="default: greedy")
        parser.add_argument("--opponent", choices=bots, help="in a game for two: the second deck's bot, if another")
        parser.add_argument("--games", type=number(least_games, MOST_GAMES), metavar="N", help=games)
        self.add_run_arguments(parser)

    def add_run_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--seed", type=number(0, MAX_SEED), default=0, metavar="N", help="default: 0")
        where = parser.add_mutually_exclusive_group()
        where.add_argument("--workers", type=number(1, MOST_WORKERS), metavar="N", help="default: one for each core")
        where.add_argument("--scheduler", metavar="ADDRESS", help="a Dask scheduler, such as tcp://127.0.0.1:8786")
        parser.add_argument("--json", action="store_true", help="print the results as JSON")

    def add_report_argument(self, parser: CommandParser) -> None:
        """The hidden option by which the admin names the report that this process is to fill."""
        parser.add_argument("--report", type=int, help=SUPPRESS)

    def add_verdict_arguments(self, parser: CommandParser) -> None:
        scale = "scale each battle's enemies until the deck wins 60–80%%; default: unless --encounter is given"
        parser.add_argument("--scale", action=BooleanOptionalAction, help=scale)
        settle = "play on while a verdict is in doubt; default: unless --games is given"
        parser.add_argument("--settle", action=BooleanOptionalAction, help=settle)

    def verdict_options(self, options: Json) -> Json:
        """`scale` and `settle`. Whoever names the encounters or the games gets exactly those, unless they ask."""
        scale, settle = options.get("scale"), options.get("settle")
        return {
            "scale": not options["encounter"] if scale is None else scale,
            "settle": not options["games"] if settle is None else settle,
        }

    def ruleset(self, options: Json) -> str:
        """The ruleset that was named, or else that of the first encounter, or else the battle."""
        if options["ruleset"] or not options["encounter"]:
            return str(options["ruleset"] or "battle")
        first = options["encounter"][0]
        release = find_release(options.get("release") or "")
        released = ReleasedEncounters(release).ruleset_of(first) if release else None
        return released or Encounter.find(None, first).ruleset

    def crew(self, options: Json, matchup: Matchup | None = None) -> AbstractContextManager[WorkerPool]:
        if options["scheduler"] is not None:
            return dask_cluster(options["scheduler"])
        workers = options["workers"] or cores()
        if workers == 1:
            return nullcontext(WorkerPool())
        return local_crew(matchup, workers)

    def run_study(
        self,
        study: running.LongStudy,
        options: Json,
        *,
        summary: Callable[[Json], str],
        say: Callable[[Json], None],
    ) -> None:
        """Plays the study. Its result goes into the admin's report with a `summary`, or out as JSON, or to `say`."""
        if options["report"]:
            running.fill_with(options["report"], study, summary)
            return
        study.check()
        with self.crew(options, study.matchup) as pool, self.progress_bar() as progress:
            result = study.weigh(pool, progress)
        if options["json"]:
            self.say_json(result)
        else:
            say(result)

    @contextmanager
    def progress_bar(self) -> Iterator[Progress]:
        columns = (*bars.Progress.get_default_columns(), bars.MofNCompleteColumn())
        with bars.Progress(
            *columns, console=Console(stderr=True), transient=True, disable=not self.stderr.isatty()
        ) as bar:
            task = bar.add_task("Playing", total=None)
            yield lambda doing, done, total: bar.update(task, description=doing, completed=done, total=total or None)

    def say_grid(self, grid: Grid, text_columns: int = 1) -> None:
        """Prints a table. Its first `text_columns` are aligned to the left, and the others to the right."""
        rows = [[printable(shorten(cell, 40)) for cell in row] for row in (grid.headings, *grid.rows)]
        widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
        for row in rows:
            gaps = [" " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True)]
            cells = [row[at] + gap if at < text_columns else gap + row[at] for at, gap in enumerate(gaps)]
            self.say("  ".join(cells).rstrip())
        self.say("")

    def say_json(self, result: Json) -> None:
        self.stdout.write(json.dumps(result, indent=2))


class Simulate(LabCommand):
    help = "Have bots play an encounter many times."

    def add_arguments(self, parser: CommandParser) -> None:
        games = "fights in each encounter; default: 1000"
        self.add_lab_arguments(parser, encounters="the ruleset's first", games=games, least_games=1)

    def run(self, *args: Any, **options: Any) -> None:
        ruleset = self.ruleset(options)
        encounters = options["encounter"] or [Encounter.find(ruleset).key]
        games, opponent = options["games"] or 1000, options["opponent"]
        study = Study(ruleset, games, options["bot"], options["seed"], encounters, opponent=opponent)
        _ = study.matchup, study.arenas  # Refusals come before the workers start.
        with self.crew(options, study.matchup) as pool, self.progress_bar() as progress:
            result = simulate(study.lab(pool, progress))
        if options["json"]:
            return self.say_json(result)
        self.say_grid(wording.encounter_grid(result))
        rows = [[row["name"], f"{row['held']:,}", f"{row['played_when_held']:.0%}"] for row in result["cards"]]
        self.say_grid(Grid(["Card", "Held", "Played"], rows))
        if RULESETS[ruleset].seats > 1:
            self.say("Wins are the first deck's; the decks swap seats.")
        notes = dict.fromkeys(note for each in result["encounters"] for note in wording.deck_notes(each))
        return self.say(*notes, f"In brackets: 95% intervals. {wording.effort(result)}")


class Balance(LabCommand):
    help = "Measure each card's worth, on paired seeds, and flag the strong and the weak."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--card", action="append", metavar="ID", help="repeatable; default: every card")
        parser.add_argument("--set", metavar="NAME", help="the cards of that set, its drafts included")
        parser.add_argument("--release", metavar="NAME", help="its changed cards, against the release before")
        defaults = ", ".join(f"{bench.games} for {name}" for name, bench in BENCHES.items())
        games = f"fights for each card in each encounter; default: {defaults}"
        self.add_lab_arguments(parser, encounters="all of the ruleset's", games=games, least_games=2)
        self.add_verdict_arguments(parser)
        parser.add_argument("--by-encounter", action="store_true", help="also print each encounter's numbers")
        self.add_report_argument(parser)

    def run(self, *args: Any, **options: Any) -> None:
        ruleset, card_set = self.ruleset(options), options.get("set")
        of_set = [] if card_set is None else cards_in_set(ruleset, card_set)
        study = Study(
            ruleset,
            options["games"] or BENCHES[ruleset].games,
            encounters=options["encounter"] or (),
            cards=(*(options["card"] or ()), *of_set),
            **{name: options[name] for name in ("bot", "seed", "release", "opponent")},
            **self.verdict_options(options),
        )
        say = partial(self.say_result, by_encounter=options["by_encounter"])
        self.run_study(study, options, summary=wording.verdict_counts, say=say)

    def say_result(self, result: Json, by_encounter: bool) -> None:
        self.say(wording.headline(result), "")
        self.say_grid(wording.worth_grid(result, by_encounter), text_columns=3)
        self.say_grid(wording.encounter_grid(result))
        for row in result["cards"]:
            if doubt := wording.doubt(row):
                self.say(f"{row['id']}: {doubt}")
        self.say(
            *wording.caveat_notes(result),
            *wording.scaling_note(result),
            *wording.unjudged_notes(result),
            *wording.encounter_notes(result),
            f"{wording.verdict_counts(result)}. {wording.effort(result)}",
            wording.games_played(result),
        )
        self.say(f"Cards' SHA-256: {result['cards_sha256']}", wording.NOT_PLAYERS)
