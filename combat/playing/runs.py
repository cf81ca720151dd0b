"""Starting and changing a CampaignRun. Its fights are ordinary sessions."""

from dataclasses import dataclass
from typing import Any

from django.db import transaction
from django.db.models import OuterRef, QuerySet, Subquery

from combat import sessions
from combat.campaigns.runs import Choice, Run
from combat.campaigns.setup import CampaignSetup
from combat.engine import Refusal
from combat.engine.sitting import PERSON
from combat.models import Campaign, CampaignRun, CombatSession, RunFight
from combat.tables.battle.campaigns import campaign_setup


@dataclass(frozen=True)
class Standing:
    """A run as it is now."""

    run: Run
    #: For each floor that is behind the player: the run after its fight, and what was chosen.
    past: list[tuple[Run, Choice]]
    #: This floor's fight, once it is dealt. Until a choice is made, its moves can still be undone.
    fight: CombatSession | None

    @property
    def version(self) -> str:
        """The floor and its fight's version. A change names the version it was made on, so it applies at most once."""
        return f"{self.run.floor}.{self.fight.version if self.fight else ''}"


def start(player: Any, key: str, seed: int | None = None) -> CampaignRun:
    setup = campaign_setup(Campaign.find(key))
    seed = sessions.new_seed("battle") if seed is None else seed
    return CampaignRun.objects.create(
        player=player, title=setup.name, floors=len(setup.floors), setup=setup.to_json(), seed=seed
    )


def standing(row: CampaignRun) -> Standing:
    run = Run.start(CampaignSetup.from_json(row.setup), row.seed)
    past = []
    for health, verb, card in row.steps:
        won = run.fought("win", health)
        choice = Choice(verb, card)
        past.append((won, choice))
        run = won.choose(choice)
    fight = CombatSession.objects.filter(in_run__run=row, in_run__floor=run.floor).first()
    if fight and fight.result and (game := sessions.sit(fight).fight.game).result:
        run = run.fought(game.result, game.view(0)["player"]["health"])
    return Standing(run, past, fight)


@transaction.atomic
def enter(row: CampaignRun, version: str) -> CombatSession:
    """This floor's fight, which is dealt the first time that it is asked for."""
    now = _locked(row)
    _check(version.partition(".")[0] == str(now.run.floor))
    return now.fight or _deal(row, now.run)


@transaction.atomic
def choose(row: CampaignRun, version: str, choice: Choice) -> None:
    now = _locked(row)
    _check(version == now.version)
    now.run.choose(choice)  # Refuses what is not on offer.
    row.steps.append([now.run.health, *choice])
    row.floor = len(row.steps)
    row.save(update_fields=["steps", "floor", "updated_at"])


def _locked(row: CampaignRun) -> Standing:
    row.steps = CampaignRun.objects.select_for_update().values_list("steps", flat=True).get(pk=row.pk)
    return standing(row)


def _deal(row: CampaignRun, run: Run) -> CombatSession:
    title = f"{row.title}, floor {run.floor + 1}: {run.campaign.rooms[run.encounter].name}"
    session = sessions.create(row.player, "battle", run.battle(), run.fight_seed, [PERSON], title=title)
    RunFight.objects.create(run=row, floor=run.floor, session=session)
    return session


def _check(up_to_date: bool) -> None:
    if not up_to_date:
        raise Refusal(sessions.STALE, "The run had already moved on, so that was not applied.")


def recent(player: Any) -> QuerySet[CampaignRun]:
    """The player's latest runs, each with the `fight_result` of the floor that it is on."""
    fight = RunFight.objects.filter(run=OuterRef("pk"), floor=OuterRef("floor"))
    runs = CampaignRun.objects.filter(player_id=player.pk).defer("setup", "steps")
    return runs.annotate(fight_result=Subquery(fight.values("session__result")))[:8]
