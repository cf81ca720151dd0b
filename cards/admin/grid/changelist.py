"""The card list, whose columns and order are named in its address: `?columns=cost,damage&sort=-damage`."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any
from urllib.parse import quote, unquote

from django.contrib.admin.views.main import ORDER_VAR, PAGE_VAR, SEARCH_VAR, ChangeList
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from cards.library.fields import Text
from cards.library.search import Catalogue, Key, QueryError, find
from cards.models import BaseCard
from cards.store.searching import catalogue

COLUMNS, SORT = "columns", "sort"
#: The name of the column chooser's tick boxes. The admin keeps only one value of a parameter, so they are joined.
TICKED = "column"
#: So many of the commonest effects have a column until others are chosen.
_USUAL_EFFECTS = 3


def joined(names: Iterable[str]) -> str:
    return ",".join(quote(name, safe="") for name in names)


def with_ticked_columns(request: HttpRequest) -> HttpResponse:
    """Leads from the column chooser to the list's own address."""
    query = request.GET.copy()
    query[COLUMNS] = joined(query.pop(TICKED))
    return redirect(f"{request.path}?{query.urlencode(safe=',')}")


@dataclass(frozen=True)
class Order:
    key: Key
    descending: bool


class CardList(ChangeList):
    model: type[BaseCard]
    root_queryset: Any

    def __init__(self, request: HttpRequest, model: Any, *args: Any, **kwargs: Any) -> None:
        self.catalogue: Catalogue = catalogue(model.shape.ruleset)
        #: The columns that the address names and the rulebook lacks.
        self.unknown: list[str] = []
        super().__init__(request, model, *args, **kwargs)

    def get_filters_params(self, params: Any = None) -> dict[str, Any]:
        return {
            name: value for name, value in super().get_filters_params(params).items() if name not in (COLUMNS, SORT)
        }

    def get_results(self, request: HttpRequest) -> None:
        super().get_results(request)
        if not self.orders:
            return
        pks = list(self.queryset.values_list("pk", flat=True))
        for order in reversed(self.orders):
            pks = self.catalogue.sorted(pks, order.key, descending=order.descending)
        if self.multi_page and not (self.show_all and self.can_show_all):
            start = (self.page_num - 1) * self.list_per_page
            pks = pks[start : start + self.list_per_page]
        rows = {row.pk: row for row in self.root_queryset.among(pks)}
        self.result_list = [rows[pk] for pk in pks if pk in rows]

    @cached_property
    def mistake(self) -> QueryError | None:
        try:
            if not self.result_count:
                find(self.query, self.catalogue)
        except QueryError as error:
            return error
        return None

    @cached_property
    def orders(self) -> list[Order]:
        found = {}
        for name in self._names(SORT):
            descending = name.startswith("-") and not self.catalogue.keys.get(name)
            for key in self._known([name[1:] if descending else name]):
                found[key] = Order(key, descending)
        return list(found.values())

    @cached_property
    def columns(self) -> list[Key]:
        """The keys that the table shows. The name always comes first, since it leads to the card."""
        names = self._names(COLUMNS) if COLUMNS in self.params else self._usual_columns()
        return list(dict.fromkeys(self._known(["name", *names])))

    def sort_link(self, key: Key) -> str:
        """The address behind a heading. Clicks sort by the column, then the other way, then as the library has it."""
        if not self.orders or self.orders[0].key is not key:
            wanted = joined([key.name])
        elif not self.orders[0].descending:
            wanted = joined([f"-{key.name}"])
        else:
            wanted = None
        return self.get_query_string({SORT: wanted, ORDER_VAR: None, PAGE_VAR: None})

    def query_link(self, query: str) -> str:
        return self.get_query_string({SEARCH_VAR: query})

    @property
    def unfiltered_link(self) -> str:
        """The address that lists every card, in the same view."""
        return self.get_query_string(dict.fromkeys(self.params.keys() - {COLUMNS, SORT, "view"}))

    def _usual_columns(self) -> Iterator[str]:
        keys, model = self.catalogue.keys, self.model
        yield "id"
        short = (each.field.key for each in model.own_fields() if not isinstance(each.field, Text))
        yield from filter(keys.get, short)
        if (types := keys.get("site.effect")) is not None:
            cards = self.catalogue.index(types)
            commonest = sorted(cards, key=lambda name: (-len(cards[name]), name))[:_USUAL_EFFECTS]
            yield from (key.name for key in keys if key.effect in commonest and not key.of_upgrade)
            yield "effects"
        if (sets := keys.get("site.set")) and sets.choices:
            yield sets.name

    def _names(self, parameter: str) -> list[str]:
        return [unquote(name) for name in str(self.params.get(parameter, "")).split(",") if name]

    def _known(self, names: Iterable[str]) -> Iterator[Key]:
        for name in names:
            if key := self.catalogue.keys.get(name):
                yield key
            elif name not in self.unknown:
                self.unknown.append(name)
