from cards.management.base import CommandGroup
from cards.management.subcommands import check, diff, export, find, import_, release, rulebook, undo


class Command(CommandGroup):
    help = "Import, export, check, find, release and compare cards."
    subcommands = {
        "import": import_.Import,
        "export": export.Export,
        "check": check.Check,
        "find": find.Find,
        "undo": undo.Undo,
        "release": release.Release,
        "diff": diff.Diff,
        "rulebook": rulebook.RulebookCommand,
    }
