"""The inputs of a campaign's floors and odds."""

import json
from typing import Any

from django import forms
from django.core.exceptions import ValidationError

from cards.library import Problem
from cards.models import Library, Reference
from cards.models.rows import sentence
from combat.campaigns.declarations import FLOOR, MOST_FLOORS, RARITY
from combat.engine import Json
from combat.engine.declarations import WEIGHT
from combat.models import Encounter
from combat.models.campaigns import floor_json, floor_problems

from .rows import DELETED_CHOICE

_LABELS = {"enemy_health": "enemy health", "encounters": "its encounters"}


def _battles() -> dict[int, Encounter]:
    return {row.pk: row for row in Encounter.objects.filter(ruleset="battle").only("key", "name")}


class FloorsInput(forms.Widget):
    """One hidden input, which `campaign-floors.js` edits. It names encounters by primary key."""

    template_name = "admin/combat/campaign/floors.html"

    class Media:
        css = {"all": ["combat/campaigns.css"]}
        js = ["combat/campaign-floors.js"]

    def get_context(self, name: str, value: Any, attrs: Any) -> dict[str, Any]:
        encounters = [[pk, row.name] for pk, row in _battles().items()]
        return super().get_context(name, value, attrs) | {"encounters": encounters, "most": MOST_FLOORS}


class FloorsField(forms.Field):
    widget = FloorsInput

    @staticmethod
    def text_of(floors: list[Json]) -> str:
        """What the input holds for a document's floors."""
        pools = ([{"id": line["id"].pk, "weight": line["weight"]} for line in floor["encounters"]] for floor in floors)
        return json.dumps([floor | {"encounters": pool} for floor, pool in zip(floors, pools, strict=True)])

    def clean(self, value: Any) -> list[Json]:
        """The floors as a document has them."""
        battles = _battles()
        floors = []
        try:
            for number, floor in enumerate(json.loads(value or "[]"), 1):
                pool = []
                for line in floor["encounters"]:
                    if line["id"] not in battles:
                        raise ValidationError(f"Floor {number}: {DELETED_CHOICE.format(noun='encounter')}")
                    pool.append((Reference("encounter", battles[line["id"]].key, line["id"]), line["weight"]))
                floors.append(floor_json(pool, {field.key: floor.get(field.key, field.default) for field in FLOOR}))
        except (ValueError, TypeError, LookupError, RecursionError) as error:
            raise ValidationError("The floors could not be read. Reload the page.") from error
        if problems := list(floor_problems(floors)):
            raise ValidationError([_worded(problem) for problem in problems])
        return floors


def _worded(problem: Problem) -> str:
    if len(problem.path) < 3:
        return sentence(f"a campaign {problem.message}")
    _, number, *keys = problem.path
    key = [str(key) for key in keys if isinstance(key, str)][-1]
    return f"Floor {int(number) + 1}, {_LABELS.get(key, key)}: {problem.message}."


class OddsInput(forms.Widget):
    """A number for each rarity. Its value is a list of each rarity with what was typed."""

    template_name = "admin/combat/campaign/odds.html"

    def value_from_datadict(self, data: Any, files: Any, name: str) -> list[tuple[str, str]]:
        return [(key.removeprefix(f"{name}-"), data[key]) for key in data if key.startswith(f"{name}-")]

    def get_context(self, name: str, value: Any, attrs: Any) -> dict[str, Any]:
        weights = dict(value or ())
        blanks = {rarity: "" for rarity in Library.current().rulebook.rarities if rarity not in weights}
        return super().get_context(name, None, attrs) | {"weights": [*weights.items(), *blanks.items()]}


class OddsField(forms.Field):
    widget = OddsInput

    def clean(self, value: Any) -> list[Json]:
        """The odds as a document has them."""
        number = forms.IntegerField(min_value=0, max_value=WEIGHT.most, required=False)
        odds = []
        for rarity, text in value:
            try:
                if fault := RARITY.fault(rarity):
                    raise ValidationError(fault)
                if weight := number.clean(text):
                    odds.append({"rarity": rarity, "weight": weight})
            except ValidationError as error:
                raise ValidationError(f"{rarity}: {error.messages[0]}") from error
        return odds
