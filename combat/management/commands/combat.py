from cards.management.base import CommandGroup
from combat.management.subcommands import content, play, run


class Command(CommandGroup):
    help = "Play the cards: in the terminal or from scenario files. Import and export enemies, decks and encounters."
    subcommands = {
        "play": play.Play,
        "run": run.Run,
        "import": content.Import,
        "export": content.Export,
    }
