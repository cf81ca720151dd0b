"""The report of many runs: how often they are won, where they end, and what each card does to them."""

from time import perf_counter

from combat.balance import battles
from combat.balance.crews import WorkerPool
from combat.balance.estimates import Tally, mean_interval, paired, wilson
from combat.balance.lab import Progress
from combat.engine import Json

from .lessons import FIGHTS_FOR_A_SAMPLE, Lessons, learn, samples_for
from .setup import CampaignSetup
from .totals import BASELINES, SHUFFLES, RunBatch, SampleBatch, Totals, play_runs, play_samples

_SAMPLES_IN_A_BATCH, _RUNS_IN_A_BATCH = 60, 25
STUDYING, PLAYING = "Studying the cards", "Playing"


def study(campaign: CampaignSetup, crew: WorkerPool, progress: Progress) -> Lessons:
    samples = samples_for(campaign)
    costs: dict[int, float] = {}
    batches = (
        (first, SampleBatch(campaign, samples[first : first + _SAMPLES_IN_A_BATCH]))
        for first in range(0, len(samples), _SAMPLES_IN_A_BATCH)
    )
    for first, some in crew.run(play_samples, batches, lambda: progress(STUDYING, len(costs), len(samples))):
        costs.update(enumerate(some, first))
    return learn(campaign, samples, [costs[row] for row in range(len(samples))])


def report(
    campaign: CampaignSetup,
    games: int,
    seed: int = 0,
    bot: str = "greedy",
    crew: WorkerPool = WorkerPool(),  # noqa: B008
    progress: Progress = lambda doing, done, total: None,
) -> Json:
    """What `combat campaign --json` prints. All but `seconds` is the same for one seed, whoever plays the runs."""
    battles.get_ready(progress)
    began, totals = perf_counter(), Totals()
    lessons = study(campaign, crew, progress)
    batches = (
        (first, RunBatch(campaign, lessons, bot, seed, range(games)[first : first + _RUNS_IN_A_BATCH]))
        for first in range(0, games, _RUNS_IN_A_BATCH)
    )
    for _, some in crew.run(play_runs, batches, lambda: progress(PLAYING, totals.results.total(), games)):
        totals.merge(some)
    wins = totals.results["win"]
    return {
        "kind": "campaign",
        "campaign": campaign.id,
        "name": campaign.name,
        "bot": bot,
        "seed": seed,
        "games": games,
        "wins": wins,
        "timeouts": totals.results["timeout"],
        "win_rate": _rate(wins, games),
        "max_health": campaign.health,
        "floors": [_floor(number, totals.health[number], games) for number in range(len(campaign.floors))],
        "encounters": _encounters(campaign, totals),
        "cards": _cards(campaign, totals),
        "baselines": [
            {"picks": picks, "wins": wins - totals.leads[picks].total, **_difference(totals.leads[picks], 1)}
            for picks in BASELINES
        ],
        "fights": totals.fights + FIGHTS_FOR_A_SAMPLE * len(samples_for(campaign)),
        "seconds": round(perf_counter() - began, 2),
    }


def _rate(successes: int, trials: int) -> Json:
    low, high = wilson(successes, trials)
    return {"rate": round(successes / trials, 4), "low": round(low, 4), "high": round(high, 4)}


def _mean(name: str, tally: Tally) -> Json:
    """The mean and its interval, under that name. They are null for no values, and for fewer than two."""
    interval = mean_interval(tally)
    return {
        name: round(tally.mean, 2) if tally.count else None,
        f"{name}_interval": [round(end, 2) for end in interval] if interval else None,
    }


def _difference(tally: Tally, unit: int) -> Json:
    """A change in the win rate. With fewer than two pairs, the interval holds all that is possible."""
    if tally.count < 2:
        return {"delta": round(tally.total / unit, 4), "low": -1.0, "high": 1.0}
    estimate = paired([tally], unit).to_json()
    return estimate | {"low": max(estimate["low"], -1.0), "high": min(estimate["high"], 1.0)}


def _floor(number: int, health: Tally, games: int) -> Json:
    reached = health.count
    return {"floor": number + 1, "reached": reached, "survival": _rate(reached, games), **_mean("health", health)}


def _encounters(campaign: CampaignSetup, totals: Totals) -> list[Json]:
    """A row for each encounter that was fought, the deadliest first."""
    rows: list[Json] = [
        {
            "id": key,
            "name": campaign.rooms[key].name,
            "fought": lost.count,
            "deaths": totals.ended[key],
            "death_rate": _rate(totals.ended[key], lost.count),
            **_mean("health_lost", lost),
        }
        for key, lost in totals.health_lost.items()
    ]
    return sorted(rows, key=lambda row: (-row["deaths"], -row["health_lost"], row["id"]))


def _cards(campaign: CampaignSetup, totals: Totals) -> list[Json]:
    """A row for each card that was offered, the best first."""
    rows: list[Json] = [
        {
            "id": key,
            "name": campaign.cards[key].name,
            "rarity": campaign.cards[key].rarity,
            "offered": offered,
            "picked": totals.picked[key],
            "pick_rate": _rate(totals.picked[key], offered),
            "pairs": totals.taking[key].count,
            **_difference(totals.taking[key], SHUFFLES),
        }
        for key, offered in totals.offered.items()
    ]
    return sorted(rows, key=lambda row: (row["pairs"] < 2, -row["delta"], row["id"]))
