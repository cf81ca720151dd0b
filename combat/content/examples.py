"""Finding the starter content that a team has neither edited nor put to use, and planning its removal."""

from datetime import datetime
from functools import lru_cache

from django.contrib.admin.models import LogEntry
from django.db.models import Model

from cards.library.shapes import BATTLE
from cards.models import KINDS, MODELS, Edit, Kind, Library, Snapshot, Stored, SyncedFile, kind_of
from cards.models.rows import integers
from cards.store import Plan, syncing
from cards.store.history import versions
from cards.store.plan import users_of
from combat.engine import Json
from combat.models import Campaign, Encounter, Enemy
from combat.models.checking import fight_rules

from .starter_decks import fitted_lines, shipped_file, starter_campaigns
from .transfer import KINDS as FILE_KEYS


def plan_removal(ruleset: str | None = None, *, keep_fights: bool = False) -> Plan:
    """The plan that removes every unedited example, or those of one ruleset, which nothing that stays uses.

    Users are looked at before what they use, so an encounter that stays keeps its deck, enemies and cards.
    With `keep_fights`, the battle's enemies, decks, encounters and campaigns all stay.
    """
    going: set[tuple[str, int]] = set()
    plans = []
    for kind in reversed(KINDS.values()):
        examples = [stored for stored in _unedited(kind) if ruleset in (None, _ruleset_of(kind, stored))]
        if keep_fights and kind.name not in MODELS:
            examples = [stored for stored in examples if _ruleset_of(kind, stored) != BATTLE.ruleset]
        users = users_of(kind.model, (stored.pk for stored in examples)) if examples else {}
        imported = _imported_ids(kind) if examples else frozenset()
        free = [
            stored
            for stored in examples
            if stored.card.id not in imported and {_item_of(row) for row in users.get(stored.pk, ())} <= going
        ]
        if kind.model is Enemy:
            free = _not_summoned(free)
        going |= {(kind.name, stored.pk) for stored in free}
        plans.append(Plan(kind.name, [Edit(stored, None) for stored in free]))
    return Plan.together(*plans)


def takes_the_last_fight(plan: Plan) -> bool:
    """Whether the plan removes every battle encounter, without which bots can weigh no card."""
    going = {edit.latest.pk for part in plan.parts if part.model is Encounter for edit in part.removed}
    battles = set(Encounter.objects.filter(ruleset=BATTLE.ruleset).values_list("pk", flat=True))
    return bool(battles) and battles <= going


def _ruleset_of(kind: Kind, stored: Stored) -> str:
    """The item's ruleset. An enemy names none, since only battles have enemies."""
    return kind.name if kind.name in MODELS else str(stored.card.to_entry().get("ruleset", BATTLE.ruleset))


def _not_summoned(enemies: list[Stored]) -> list[Stored]:
    """Those of the enemies that can be removed together, since no enemy that stays summons them."""
    while enemies:
        summoned = Enemy.summoners(fight_rules(), without={stored.pk for stored in enemies})
        free = [stored for stored in enemies if stored.card.id not in summoned]
        if len(free) == len(enemies):
            break
        enemies = free
    return enemies


def has_own_cards() -> bool:
    """Whether any card did not come with the site."""
    loaded = Snapshot.of_examples()
    return any(
        model.objects.exclude(pk__in=loaded.filter(kind=name).values("card_pk")).exists()
        for name, model in MODELS.items()
    )


def _unedited(kind: Kind) -> list[Stored]:
    loaded = {s.card_pk: s.edit.new for s in Snapshot.of_examples().filter(kind=kind.name)}
    unedited = [stored for stored in kind.stored(loaded) if stored == loaded[stored.pk]] if loaded else []
    shipped = _shipped_entries(kind)
    if shipped:  # Older sites kept no history of these, so they are told by their content.
        rows = kind.rows().filter(key__in=shipped).exclude(pk__in=integers([0, *loaded]))
        unedited += (stored for stored in kind.read(rows) if _is_as_shipped(kind, stored, shipped[stored.card.id]))
    return unedited


def _shipped_entries(kind: Kind) -> dict[str, Json]:
    if kind.model is Campaign:
        return {entry["id"]: entry for entry in starter_campaigns(Library.current().rulebook)}
    keys = [key for key, model in FILE_KEYS.items() if model is kind.model]
    return {entry["id"]: entry for key in keys for name in MODELS for entry in (shipped_file(name) or {}).get(key, ())}


def _is_as_shipped(kind: Kind, stored: Stored, shipped: Json) -> bool:
    entry = stored.card.to_entry()
    if entry == shipped:
        return True
    if "cards" not in shipped or entry | {"cards": shipped["cards"]} != shipped or _was_edited(kind, stored):
        return False
    # On a site that began with the team's cards, the starter deck was made of those.
    references = stored.references
    cards = {card.pk: card.card for card in KINDS[shipped["ruleset"]].stored(card.pk for card in references)}
    return bool(cards) and entry["cards"] == fitted_lines([cards[card.pk] for card in references], shipped)


def _was_edited(kind: Kind, stored: Stored) -> bool:
    """Whether history, or the admin's own log before that, shows an edit. Removing it and undoing that is none."""
    logged = LogEntry.objects.filter(content_type__app_label="combat", content_type__model=kind.name)
    edits = versions(kind.name, stored.pk).filter(before__isnull=False, after__isnull=False)
    return logged.filter(object_id=str(stored.pk)).exists() or edits.exists()


def _imported_ids(kind: Kind) -> frozenset[str]:
    """The ids in the card file that was imported last: the team's game has those cards."""
    latest = syncing.bases(kind.name).exclude(change=None).values_list("pk", "synced_at").first()
    return _ids_in(*latest) if latest else frozenset()


@lru_cache(maxsize=len(MODELS))
def _ids_in(pk: int, synced_at: datetime) -> frozenset[str]:
    """The card ids in a synced file. `synced_at` is in the cache's key, since a restore can reuse a primary key."""
    return frozenset(card.id for synced in SyncedFile.objects.filter(pk=pk) for card in syncing.synced_cards(synced))


def _item_of(row: Model) -> tuple[str, int]:
    kind = kind_of(type(row))
    return kind.name, getattr(row, kind.parts.get(type(row), "pk"))
