"""A whole run as content: a deck, health that carries over, and floors."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, Self

from django.db import models
from django.db.models import Q

from cards.library import Problem
from cards.library.problems import Refused, listing, show
from cards.library.validation import faults
from cards.library.values import id_fault, suggest
from cards.models import Card, Document, Library, Reference, kind_of
from cards.models.documents import Refer
from cards.models.kinds import Surroundings
from combat.campaigns.declarations import CAMPAIGN, FLOOR, FLOORS, HEALTH, POOL, RARITY
from combat.engine import Json
from combat.engine.declarations import WEIGHT

from .content import CheckedRow, Content, in_bounds
from .decks import Deck
from .encounters import Encounter, pairing_fault

NO_BATTLE = "must be a battle's encounter"


def floor_json(pool: Sequence[tuple[Any, int]], values: Mapping[str, Any]) -> Json:
    """A floor as a file spells it, from its encounters with their weights, and the values of its other keys."""
    others = {field.key: values[field.key] for field in FLOOR if values.get(field.key, field.default) != field.default}
    return {"encounters": [{"id": encounter, "weight": weight} for encounter, weight in pool], **others}


def spell_floor(floor: Mapping[str, Any], name: Callable[[Any], str] = str) -> str:
    """Such as "ditch (weight 3) or fen, then a card"."""
    pool = (
        name(line["id"]) + (f" (weight {line['weight']})" if line["weight"] != 1 else "")
        for line in floor["encounters"]
    )
    text = " or ".join(pool)
    if "enemy_health" in floor:
        text += f", with {floor['enemy_health']}% enemy health"
    words = {"card": "a card", "rest": f"a rest of {floor.get('rest')}%", "upgrade": "an upgrade"}
    offers = [word for key, word in words.items() if floor.get(key)]
    return f"{text}, then {' or '.join(offers)}" if offers else text


def repeated(items: Sequence[Any]) -> Iterator[tuple[int, str]]:
    """The place and the fault of each item that the list already has."""
    seen: Counter[Any] = Counter()
    for index, item in enumerate(items):
        seen[item] += 1
        if seen[item] > 1:
            yield index, f"{show(str(item))} is listed twice"


class CampaignDocument(Document):
    @classmethod
    def from_entry(cls, entry: Mapping[str, Any], refer: Refer = Reference) -> Self:
        floors = [
            floor | {"encounters": [line | {"id": refer("encounter", line["id"])} for line in floor["encounters"]]}
            for floor in entry["floors"]
        ]
        rewards = [refer("battle", card) for card in entry["rewards"]]
        return cls({**entry, "deck": refer("deck", entry["deck"]), "rewards": rewards, "floors": floors})

    def outline(self) -> Mapping[str, object]:
        entry = self.to_entry()
        odds = {f"odds of {line['rarity']}": line["weight"] for line in entry.pop("odds")}
        floors = {f"floor {number}": spell_floor(floor) for number, floor in enumerate(entry.pop("floors"), 1)}
        return entry | odds | floors


class Campaign(Content):
    declared = CAMPAIGN
    document = CampaignDocument
    rows_name = "pools"
    follows_rulebook = True

    description = models.TextField(blank=True, help_text="Shown where a run is chosen.")
    deck = models.ForeignKey(
        Deck, models.PROTECT, related_name="campaigns", help_text="It takes the place of each encounter's own."
    )
    health = models.IntegerField(default=HEALTH.default, help_text="At the start, and at most. It carries over.")
    #: Each rarity's weight, as a file lists them.
    odds = models.JSONField(default=list, blank=True, editable=False)
    #: Each floor as a file has it, but for its encounters, which are rows of `pools`.
    floors = models.JSONField(default=list, blank=True, editable=False)

    class Meta(Content.Meta):
        constraints = [models.CheckConstraint(name="campaign_numbers", condition=in_bounds(CAMPAIGN))]

    @classmethod
    def find(cls, key: str | None = None) -> Self:
        """The campaign with that id or, without one, the first. Refuses if there is none."""
        rows: models.QuerySet[Self] = kind_of(cls).rows()
        if not (first := rows.first()):
            raise Refused("there is no campaign: add one in the admin, or import a file that has one")
        if key is None:
            return first
        if not id_fault(key) and (found := rows.filter(key=key).first()):
            return found
        hint = suggest(key[:60], tuple(rows.values_list("key", flat=True)))
        raise Refused(f"there is no campaign with the id {show(key)}. {hint}")

    def notices(self) -> list[str]:
        entry = self.to_json()
        rarities = Library.current().rulebook.rarities
        notices = []
        weighed = [line["rarity"] for line in entry["odds"]]
        if unknown := [rarity for rarity in weighed if rarity not in rarities]:
            notices.append(f"The odds of {', '.join(unknown)} count for nothing: the rulebook has no such rarity.")
        listed = Card.objects.filter(pool_entries__campaign=self)
        if weighed and (names := list(listed.exclude(rarity__in=weighed).values_list("name", flat=True))):
            notices.append(f"Never offered, since their rarity has no odds: {', '.join(listing(names, 10))}.")
        if entry["floors"] and entry["floors"][-1].keys() & {"card", "rest", "upgrade"}:
            notices.append("A run ends with the last floor's fight, so what that floor offers is never seen.")
        return notices

    @classmethod
    def documents(cls, rows: Sequence[Self]) -> list[Document]:
        pools = cls.children_of(rows, "floor", "weight", "encounter_id", "encounter__key", "card_id", "card__game_id")
        used = Deck.objects.among(row.deck_id for row in rows)
        decks = {pk: Reference("deck", key, pk) for pk, key in used.values_list("pk", "key")}
        documents: list[Document] = []
        for row in rows:
            rewards = []
            drawn = list[list[tuple[Reference, int]]]([] for _ in row.floors)
            for line in pools[row.pk]:
                if line.card_id:
                    rewards.append(Reference("battle", line.card__game_id, line.card_id))
                elif line.floor < len(drawn):
                    encounter = Reference("encounter", line.encounter__key, line.encounter_id)
                    drawn[line.floor].append((encounter, line.weight))
            data = {
                "id": row.key,
                "name": row.name,
                "description": row.description,
                "deck": decks[row.deck_id],
                "health": row.health,
                "odds": [{"rarity": line["rarity"], "weight": line["weight"]} for line in row.odds],
                "rewards": rewards,
                "floors": list(map(floor_json, drawn, row.floors)),
            }
            documents.append(CampaignDocument(data))
        return documents

    @classmethod
    def rows_for(cls, document: Document) -> tuple[Self, list[Any]]:
        data = document.data
        floors = [{key: value for key, value in floor.items() if key != "encounters"} for floor in data["floors"]]
        pools = [
            PoolEntry(floor=number, encounter_id=line["id"].pk, weight=line["weight"])
            for number, floor in enumerate(data["floors"])
            for line in floor["encounters"]
        ]
        pools += (PoolEntry(card_id=card.pk) for card in data["rewards"])
        return cls.from_entry(data, deck_id=data["deck"].pk, odds=data["odds"], floors=floors), pools

    @classmethod
    def document_problems(cls, document: Document, surroundings: Surroundings) -> Iterator[Problem]:
        """That something is gone is for the store to say. A rarity that the rulebook lacks is only a notice."""
        data = document.data
        yield from cls.from_entry(data).problems_under(None)
        if deck := surroundings.find(data["deck"]):
            yield from faults(deck=pairing_fault("battle", deck.card.data["ruleset"]))
        for index, line in enumerate(data["odds"]):
            found = faults(rarity=RARITY.fault(line["rarity"]), weight=WEIGHT.fault(line["weight"]))
            yield from (problem.under("odds", index) for problem in found)
        yield from floor_problems(data["floors"])
        for number, floor in enumerate(data["floors"]):
            for index, line in enumerate(floor["encounters"]):
                encounter = surroundings.find(line["id"])
                if encounter and encounter.card.data["ruleset"] != "battle":
                    yield Problem(NO_BATTLE, ("floors", number, "encounters", index))


def floor_problems(floors: Sequence[Json]) -> Iterator[Problem]:
    yield from faults(floors=FLOORS.fault(floors))
    for number, floor in enumerate(floors):
        pool = floor["encounters"]
        found = [*faults(encounters=POOL.fault(pool))]
        found += faults(**{field.key: field.fault(floor.get(field.key, field.default)) for field in FLOOR})
        found += (Problem(fault, ("encounters", index)) for index, fault in repeated([line["id"] for line in pool]))
        for index, line in enumerate(pool):
            found += (problem.under("encounters", index) for problem in faults(weight=WEIGHT.fault(line["weight"])))
        yield from (problem.under("floors", number) for problem in found)


class PoolEntry(CheckedRow):
    """An encounter that one of a campaign's floors can draw, or a card that the campaign can offer."""

    declared = (WEIGHT,)

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="pools")
    #: From 0.
    floor = models.PositiveIntegerField(default=0)
    encounter = models.ForeignKey(Encounter, models.PROTECT, null=True, blank=True, related_name="pool_entries")
    weight = models.IntegerField(default=1)
    card = models.ForeignKey(Card, models.PROTECT, null=True, blank=True, related_name="pool_entries")

    class Meta:
        ordering = ("pk",)
        default_permissions = ()
        verbose_name, verbose_name_plural = "entry of a campaign", "entries of a campaign"
        constraints = [
            models.CheckConstraint(name="pool_entry_weight", condition=in_bounds([WEIGHT])),
            models.CheckConstraint(
                name="pool_entry_has_one_thing",
                condition=Q(encounter__isnull=False, card=None) | Q(encounter=None, card__isnull=False),
            ),
        ]

    def __str__(self) -> str:
        place = f"{self.card} among the rewards" if self.card else f"{self.encounter} on floor {self.floor + 1}"
        return f"{place} of the campaign “{self.campaign}”"
