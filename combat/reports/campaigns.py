"""A report of a campaign's runs, as a user asks for it and as it is worded."""

from dataclasses import dataclass
from functools import cached_property

from cards.library.problems import count
from combat.balance.crews import WorkerPool
from combat.balance.lab import Progress
from combat.balance.simulation import ONE_SIDED
from combat.campaigns.report import report
from combat.campaigns.setup import CampaignSetup
from combat.engine import Json
from combat.models import Campaign
from combat.tables.battle.campaigns import campaign_setup

from .command_lines import combat_arguments
from .studies import HasCommand, fingerprint
from .wording import Grid

GAMES = 1000
_BASELINES = {"random": "Picking cards at random", "skip": "Taking no card"}
CARD_METHOD = (
    "At one reward in each run, the bot tries every card on offer, and also taking none, and plays on with the same "
    "luck. A card's number is how many percentage points it adds to the win rate."
)


@dataclass(frozen=True)
class CampaignStudy(HasCommand):
    #: The campaign's id, or None for the first.
    campaign: str | None = None
    games: int = GAMES
    bot: str = "greedy"
    seed: int = 0

    ruleset, release, matchup = "battle", None, None

    @cached_property
    def setup(self) -> CampaignSetup:
        return campaign_setup(Campaign.find(self.campaign))

    def check(self) -> None:
        """Refuses now what cannot be run."""
        _ = self.setup

    def weigh(self, crew: WorkerPool, progress: Progress) -> Json:
        result = report(self.setup, self.games, self.seed, self.bot, crew, progress)
        return result | {"command": self.command, "fingerprint": fingerprint_of(self.setup)}

    @property
    def arguments(self) -> list[str]:
        return combat_arguments("campaign", campaign=self.setup.id, bot=self.bot, games=self.games, seed=self.seed)


def fingerprint_of(setup: CampaignSetup) -> str:
    return fingerprint(setup.to_json())


def rate(row: Json) -> str:
    return f"{row['rate']:.0%} ({100 * row['low']:.0f} to {100 * row['high']:.0f})"


def points(row: Json) -> tuple[str, str]:
    """A change in the win rate, and its interval."""
    delta, low, high = (f"{100 * row[key]:+.1f}" for key in ("delta", "low", "high"))
    return ("", "too few pairs") if row.get("pairs", 2) < 2 else (delta, f"{low} to {high}")


def _mean(row: Json, key: str) -> str:
    if row[key] is None:
        return ""
    interval = row[f"{key}_interval"]
    return f"{row[key]:.1f}" + (f" ({interval[0]:.1f} to {interval[1]:.1f})" if interval else "")


def summary(result: Json) -> str:
    return f"{result['win_rate']['rate']:.0%} of {count(result['games'], 'run')} won"


def headline(result: Json) -> str:
    won = f"The {result['bot']} bot won {result['wins']:,} of {count(result['games'], 'run')} of {result['name']}"
    late = f" {result['timeouts']:,} ended in a fight that ran out of time." if result["timeouts"] else ""
    return f"{won}: {rate(result['win_rate'])}.{late}"


def one_sided(result: Json) -> list[str]:
    """A sentence if nearly all runs end alike, so that no card can move the win rate."""
    won = result["win_rate"]["rate"]
    if not result["cards"] or ONE_SIDED < won < 1 - ONE_SIDED:
        return []
    how, way = ("easy", "harder") if won > ONE_SIDED else ("hard", "easier")
    return [f"This campaign is too {how} for the bot to tell cards apart. Make its floors {way} to see what they do."]


def baselines(result: Json) -> list[str]:
    """A sentence for each simpler way to draft, unless no card was ever offered."""
    if not result["cards"]:
        return []
    sentences = []
    for row in result["baselines"]:
        lead, interval = points(row)
        won = f"{_BASELINES[row['picks']]} won {row['wins'] / result['games']:.0%} of the same runs."
        sentences.append(f"{won} The bot's lead is {lead} points ({interval}).")
    return sentences


def floor_grid(result: Json) -> Grid:
    rows = [
        [str(row["floor"]), f"{row['reached']:,}", rate(row["survival"]), _mean(row, "health")]
        for row in result["floors"]
    ]
    return Grid(["Floor", "Reached", "Of all runs", "Health on arrival"], rows)


def killer_grid(result: Json) -> Grid:
    rows = [
        [row["name"], f"{row['deaths']:,}", f"{row['fought']:,}", rate(row["death_rate"]), _mean(row, "health_lost")]
        for row in result["encounters"]
    ]
    return Grid(["Encounter", "Runs ended", "Fought", "Ends the run", "Health lost"], rows)


def card_grid(result: Json) -> Grid:
    rows = [
        [row["id"], row["rarity"], f"{row['offered']:,}", rate(row["pick_rate"]), *points(row)]
        for row in result["cards"]
    ]
    return Grid(["Card", "Rarity", "Offered", "Picked", "Taking it, points", "95% interval"], rows)


def effort(result: Json) -> str:
    return f"{result['fights']:,} fights in {result['seconds']:.1f} s, on seed {result['seed']}."
