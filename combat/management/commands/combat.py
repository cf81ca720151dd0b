from cards.management.base import CommandGroup
from combat.management.subcommands import campaign, combos, content, grid, lab, play, run, tune


class Command(CommandGroup):
    help = "Play the cards: in the terminal, from scenarios or with bots. Import and export decks and encounters."
    subcommands = {
        "play": play.Play,
        "run": run.Run,
        "simulate": lab.Simulate,
        "balance": lab.Balance,
        "tune": tune.Tune,
        "campaign": campaign.RunCampaign,
        "combos": combos.Combos,
        "grid": grid.DeckGrid,
        "import": content.Import,
        "export": content.Export,
    }
