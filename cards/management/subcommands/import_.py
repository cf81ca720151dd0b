import gc
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from cards import store
from cards.library import Format, Problem, Rulebook
from cards.library.advice import UPDATE_COLUMNS
from cards.library.containers import named_base
from cards.library.learning import Learnt
from cards.library.merge import Merger
from cards.library.problems import LISTED, Refused, count, listing
from cards.library.shapes import SHAPES
from cards.management import paths
from cards.management.arguments import add_reason
from cards.management.base import SiteCommand, WrongUsage
from cards.management.corrections import add_corrections, corrections_in, refuse_unused
from cards.models import Change, Proposal, Source
from cards.store import importing, syncing
from cards.store.arrivals import Arrival
from cards.store.bases import Base
from cards.store.intake import Intake
from cards.store.overwriting import Overwritten, overwritten_edits
from cards.store.proposals import propose
from cards.store.proposals.imports import keep_file
from cards.store.releases import find_release, release_file

_INTAKE = ("as_drafts", "adopt_notes", "write_descriptions")


class Import(SiteCommand):
    help = "Add and update cards from a file, all or nothing."
    reason = ""
    proposing = False
    #: What it has made, with --propose.
    proposal: Proposal | None = None

    def add_arguments(self, parser: CommandParser) -> None:
        paths.add_path(parser)
        paths.add_encoding(parser)
        parser.add_argument("--dry-run", action="store_true", help="say what would change, and change nothing")
        parser.add_argument("--prune", action="store_true", help="remove the cards that the file lacks, drafts apart")
        parser.add_argument("--drop-examples", action="store_true", help="remove the unedited starter cards it lacks")
        parser.add_argument("--format", choices=paths.FORMATS, help="switch the library to this format")
        parser.add_argument("--learn", action="store_true", help="add what is new in the file to the rulebook")
        add_corrections(parser)
        parser.add_argument("--update", action="store_true", help="change only the columns that a spreadsheet has")
        parser.add_argument("--as-drafts", action="store_true", help="make drafts of the new cards, and publish none")
        parser.add_argument("--adopt-notes", action="store_true", help="keep a sheet's Notes as the cards' notes")
        parser.add_argument("--write-descriptions", action="store_true", help="write blank ones from the effects")
        parser.add_argument("--merge", action="store_true", help="combine the file's edits with the library's")
        parser.add_argument("--base", metavar="FILE|RELEASE", help="for --merge: what both sides started from")
        parser.add_argument("--prefer", choices=["file", "library"], help="for --merge: the side that wins conflicts")
        parser.add_argument("--release", metavar="NAME", help="roll back to a release, in place of a file")
        parser.add_argument("--propose", action="store_true", help="make it a proposal, and leave the library alone")
        add_reason(parser)

    def run(self, *, ruleset: str, dry_run: bool, **options: Any) -> None:
        self.reason, self.proposing = options.get("reason", ""), options.get("propose", False)
        if not options["merge"] and (options["base"] or options["prefer"]):
            raise WrongUsage("--base and --prefer go with --merge")
        if options["release"] is not None:
            for_files = ("path", "merge", "format", "prune", "drop_examples", "update", "encoding", "learn")
            if any(map(options.get, (*for_files, *_INTAKE))):
                raise WrongUsage("--release takes only --ruleset and --dry-run, --propose and --reason")
            self.roll_back(options["release"], ruleset, dry_run)
        else:
            with _collecting_seldom():
                self.import_file(paths.chosen_path(options["path"], ruleset), ruleset, dry_run, options)

    def roll_back(self, name: str, ruleset: str, dry_run: bool) -> None:
        file = release_file(name, ruleset)
        with store.change(source=Source.IMPORT, note=f"release {file.release}", reason=self.reason) as change:
            result = importing.plan_rollback(file)
            overwritten = list(overwritten_edits(result.plan))
            self.carry_out(change, result, dry_run)
        self.report(result, overwritten, dry_run)
        if others := [other.ruleset for other in file.release.files.defer("content") if other.ruleset != ruleset]:
            self.say(f"The release also has {' and '.join(others)} cards, which --ruleset rolls back.")

    def import_file(self, path: str, ruleset: str, dry_run: bool, options: dict[str, Any]) -> None:
        encoding, update, learn = options.get("encoding"), options.get("update", False), options.get("learn", False)
        corrections = corrections_in(options)
        format = Format(options["format"]) if options["format"] else None
        arrival = Arrival(path, paths.read_input(path), SHAPES[ruleset], encoding, partial=update, format=format)
        on_disk = None if path == paths.STANDARD else Path(path)
        merger = Merger(prefer=options["prefer"])
        with (
            nullcontext() if learn else arrival.suggesting_to_learn(),
            store.change(None, Source.IMPORT, path if on_disk else "standard input", self.reason) as change,
        ):
            base_warnings: list[Problem] = []
            if options["base"] is not None:
                base: Base | None = _named_base(options["base"], ruleset, encoding, base_warnings, arrival.rulebook)
            else:
                base = syncing.find_base(on_disk, ruleset, named_base(path, arrival.data))
            if options["merge"] and base is None:
                raise Refused(
                    f"{path} has never been imported or exported: name what it started from with --base FILE|RELEASE"
                )
            reading = arrival.against(
                base if options["merge"] else None, self.track, learn=learn, corrections=corrections
            )
            refuse_unused(corrections, reading.learnt)
            reading.file.notes += base_warnings
            result = importing.plan_import(
                reading.file,
                prune=options["prune"],
                drop_examples=options["drop_examples"],
                format=format,
                base=reading.base,
                merger=merger,
                track=self.track,
                update=update,
                learnt=reading.learnt,
                intake=Intake(**{name: options.get(name, False) for name in _INTAKE}),
            )
            result.file_cards = reading.as_written or result.file_cards
            importing.refuse_conflicts(merger)
            overwritten = []
            if not options["merge"]:
                overwritten = list(overwritten_edits(result.plan, base.cards if base else None))
            imported = self.carry_out(change, result, dry_run)
            if self.proposal:
                keep_file(self.proposal, result, on_disk)
            elif not dry_run:
                result.record(on_disk, imported)
        advice = "To keep both sides' edits, undo it and use --merge."
        if dry_run or self.proposing:
            advice = "--merge keeps both sides' edits."
        self.report(result, overwritten, dry_run, advice)

    def carry_out(self, change: store.Writer, result: importing.Import, dry_run: bool) -> Change | None:
        if not (dry_run or self.proposing):
            return change.apply(result.plan, self.track)
        if result.plan and not dry_run:
            self.proposal = propose(result.plan, None, change.source, change.note, change.reason)
        else:
            result.plan.check()
        return None

    def report(self, result: importing.Import, overwritten: Sequence[Overwritten], dry_run: bool, *advice: str) -> None:
        dry_run = dry_run or bool(self.proposal)  # Either way, the library is as it was.
        self.warn_of(result.warnings)
        if result.learnt:
            self.say(*describe_learnt(result.learnt, dry_run=dry_run))
        self.say(*describe(result.plan, rulebook_too=not result.learnt))
        if overwritten:
            elsewhere = "" if all(edit.in_admin for edit in overwritten) else " or brought in from elsewhere"
            self.say(f"This {'would overwrite' if dry_run else 'overwrote'} edits made in the admin{elsewhere}:")
            self.say(*(f"  {line}" for line in listing(overwritten)))
            if not dry_run:
                self.say("`cards undo` takes it back.")
            self.say(*advice)
        summary = f"{result.plan.summary}; {result.unchanged:,} unchanged."
        if self.proposal:
            self.say(f"Proposal {self.proposal.pk} waits at {self.proposal.get_absolute_url()}: {summary}")
        elif dry_run:
            self.say(f"Dry run, nothing was saved: {summary}")
        else:
            self.say(summary[0].upper() + summary[1:])
        if result.kept:
            self.say(f"Kept {count(len(result.kept), 'card')} that the file lacks; --prune removes such cards.")
        if droppable := len(result.examples) - len(result.examples_in_use):
            self.say(f"--drop-examples removes just the {count(droppable, 'unedited starter card')} among them.")
        elif result.examples_in_use:
            self.say(f"Starter cards that a deck uses: {', '.join(s.card.id for s in result.examples_in_use)}.")
        if result.erased:  # Last, where a long list of changes cannot scroll it away.
            self.warn(*(f"WARNING: {problem}" for problem in result.erased))
            self.warn(f"{UPDATE_COLUMNS()}." if dry_run else f"`cards undo` takes that back, and {UPDATE_COLUMNS()}.")


def describe_learnt(learnt: Learnt, *, dry_run: bool = False) -> list[str]:
    if not learnt.lessons:
        return ["The rulebook already knows all that the file has."]
    return [
        f"{'Would learn' if dry_run else 'Learnt'} {learnt.summary}:",
        *(f"  {line}" for line in listing([lesson for lesson in learnt.lessons if not lesson.says_little])),
    ]


def describe(plan: store.Plan, *, rulebook_too: bool = True) -> Iterator[str]:
    yield from listing([f"added {edit.latest.card.id}" for edit in plan.added])
    changed = [edit for edit in plan.changed if rulebook_too or edit is not plan.rulebook_edit]
    for edit in changed[:LISTED]:
        yield f"changed {edit.latest.card.id}: {', '.join(map(str, edit.differences))}"
    yield from listing(changed[LISTED:], 0)  # Just the count of the rest.
    yield from listing([f"removed {edit.latest.card.id}" for edit in plan.removed])


@contextmanager
def _collecting_seldom() -> Iterator[None]:
    """Runs the garbage collector seldom in this block.

    Nearly all that an import makes lives to its end, and searching that for garbage takes a sixth of its time.
    """
    thresholds = gc.get_threshold()
    gc.set_threshold(200_000)
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)


def _named_base(named: str, ruleset: str, encoding: str | None, warnings: list[Problem], rulebook: Rulebook) -> Base:
    if find_release(named):
        return Base.of_release(release_file(named, ruleset))
    return Base.of_file(paths.read_valid_file(named, ruleset, encoding, warnings, rulebook))
