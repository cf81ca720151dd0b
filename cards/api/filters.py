"""The query parameters of the card lists."""

from typing import Any

import django_filters as filters
from django import forms
from django.http import QueryDict
from drf_spectacular.utils import extend_schema_field
from rest_framework import exceptions, pagination, serializers
from rest_framework.request import Request

from cards.library import limits
from cards.library.definitions import CARD_TYPES, RARITIES, TARGETS
from cards.library.effects import EFFECTS
from cards.library.fields import Choice, Flag, ListOf, Number, Unreadable
from cards.library.search import QueryError, find
from cards.models import BaseCard, DuelCard, GwentCard, Library
from cards.models.battle import having_effects, rarity_order
from cards.models.rows import choices
from cards.store.field_index import field_index
from cards.store.searching import catalogue

from .openapi import with_null_links


class NumberedPages(pagination.PageNumberPagination):
    def get_paginated_response_schema(self, schema: Any) -> Any:
        return with_null_links(super().get_paginated_response_schema(schema))

    def get_schema_operation_parameters(self, view: Any) -> Any:
        parameters = super().get_schema_operation_parameters(view)
        return [parameter | {"schema": {"type": "integer", "minimum": 1}} for parameter in parameters]


class Pages(NumberedPages):
    page_size, max_page_size = 100, 1000
    page_size_query_param = "page_size"
    page_size_query_description = "Cards to a page: 100 unless given, and at most 1,000."

    def get_page_size(self, request: Request) -> int:
        try:
            size = serializers.IntegerField(min_value=1).run_validation(request.query_params.get("page_size") or 100)
        except exceptions.ValidationError as error:
            raise exceptions.ValidationError({"page_size": error.detail}) from error
        return min(int(size), self.max_page_size)


@extend_schema_field({"type": "integer", "minimum": 0, "maximum": limits.NUMBER})
class WholeNumber(filters.NumberFilter):
    field_class: Any = forms.IntegerField

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, min_value=0, max_value=limits.NUMBER, **kwargs)


def any_of(constants: Any, **options: Any) -> filters.Filter:
    return filters.MultipleChoiceFilter(choices=choices(constants), distinct=False, **options)


class Ordering(filters.OrderingFilter):
    def __init__(self, *names: str, **columns: str) -> None:
        fields = {"game_id": "id", "name": "name"} | {name: name for name in names} | columns
        super().__init__(fields=fields)

    def filter(self, qs: Any, value: Any) -> Any:
        return qs.order_by(*map(self.get_ordering_value, filter(None, value or ())), "position", "pk")


class CardFilter(filters.FilterSet):
    id = filters.CharFilter("game_id", strip=False, max_length=limits.NAME, help_text="Exactly this id.")
    search = filters.CharFilter(
        method="with_words", max_length=limits.NAME, help_text="Words that must all be in the id, name or text."
    )
    q = filters.CharFilter(
        method="with_query", strip=False, help_text="A query as in the card list: `rarity:common cost=1 damage>6`."
    )

    def __init__(self, data: QueryDict | None = None, *args: Any, **kwargs: Any) -> None:
        given = QueryDict(mutable=True)  # An empty value, as a form sends it, filters nothing.
        if data:
            for name, values in data.lists():
                given.setlist(name, [value for value in values if value])
        super().__init__(given, *args, **kwargs)

    def with_words(self, cards: Any, name: str, words: str) -> Any:
        return cards.search(words)

    def with_query(self, cards: Any, name: str, query: str) -> Any:
        try:
            return cards.among(find(query, catalogue(cards.model.shape.ruleset, public=True)))
        except QueryError as error:
            raise exceptions.ValidationError({name: [str(error)]}) from error


class BattleFilter(CardFilter):
    type = any_of(CARD_TYPES)
    rarity = any_of(RARITIES)
    target = any_of(TARGETS)
    effect = any_of(EFFECTS, method="with_effects", help_text="On the card or on its upgrade.")
    cost = WholeNumber()
    cost_min = WholeNumber("cost", "gte")
    cost_max = WholeNumber("cost", "lte")
    ordering = Ordering("cost", "type", "target", rarity_order="rarity")

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.rulebook = rulebook = Library.current().rulebook
        if not rulebook.is_format:
            self._adjust("type", choices=choices(rulebook.types))
            self._adjust("rarity", choices=choices(rulebook.rarities))
            self._adjust("effect", choices=choices(rulebook.effects))
            if rulebook.allows("negative_cost"):
                for name in ("cost", "cost_min", "cost_max"):
                    self._adjust(name, min_value=-limits.NUMBER)

    def _adjust(self, name: str, **options: Any) -> None:
        """Changes a filter's options, and drops its form field, which describing the API builds on the class."""
        self.filters[name].extra.update(options)
        vars(self.filters[name]).pop("_field", None)

    def filter_queryset(self, queryset: Any) -> Any:
        for parameter, texts in self.data.lists():
            if parameter.startswith("field.") and texts:
                queryset = queryset.among(self._matching(parameter, texts))
        return super().filter_queryset(queryset.alias(rarity_order=rarity_order(self.rulebook.rarities)))

    def _matching(self, parameter: str, texts: list[str]) -> set[int]:
        """The cards that have any of the values. A private field is refused just as one that does not exist."""
        public = {f"field.{field.key}": field for field in self.rulebook.fields if not field.private}
        if parameter not in public:
            raise exceptions.ValidationError({parameter: ["The rulebook has no such field."]})
        try:
            return {pk for text in texts for pk in field_index().matching(public[parameter], text)}
        except Unreadable as error:
            raise exceptions.ValidationError({parameter: [str(error)]}) from error

    def with_effects(self, cards: Any, name: str, types: list[str]) -> Any:
        return cards.filter(having_effects(*types))


def declared_filters(model: type[BaseCard]) -> type[CardFilter]:
    """A filter for each of the card's own fields, and an ordering by those that hold one value."""
    declared: dict[str, filters.Filter] = {}
    for each in model.own_fields():
        field, column = each.field, each.column
        if isinstance(field, Choice):
            declared[field.key] = any_of(field.choices, field_name=column)
        elif isinstance(field, ListOf) and field.choices:
            declared[field.noun] = any_of(field.choices, field_name=column, lookup_expr="contains")
        elif isinstance(field, Flag):
            declared[field.key] = filters.BooleanFilter(column)
        elif isinstance(field, Number):
            for ending, lookup in (("", "exact"), ("_min", "gte"), ("_max", "lte")):
                declared[field.key + ending] = WholeNumber(column, lookup)
    sortable = {each.column: each.field.key for each in model.own_fields() if isinstance(each.field, Choice | Number)}
    return type(f"{model.shape.ruleset.title()}Filter", (CardFilter,), declared | {"ordering": Ordering(**sortable)})


GwentFilter, DuelFilter = declared_filters(GwentCard), declared_filters(DuelCard)
FILTERS = {"battle": BattleFilter, "gwent": GwentFilter, "duel": DuelFilter}
