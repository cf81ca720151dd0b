"""History's filter by date."""

from datetime import date, timedelta
from typing import Any

from django.contrib import admin
from django.contrib.admin.options import IncorrectLookupParameters
from django.contrib.admin.views.main import PAGE_VAR
from django.http import HttpRequest
from django.utils import timezone

_SHORTCUTS = {"Today": 0, "Past 7 days": 6, "Past 30 days": 29}


class DateFilter(admin.ListFilter):
    """From one day to another, both included, in the site's time zone. Either may be left open."""

    title = "date"
    template = "admin/cards/date_filter.html"

    def __init__(self, request: HttpRequest, params: Any, model: Any, model_admin: Any) -> None:
        super().__init__(request, params, model, model_admin)
        self.since, self.until = (_day(params.pop(name, [""])[-1]) for name in self.expected_parameters())
        #: The rest of the address, which the filter's form must carry.
        replaced = (*self.expected_parameters(), PAGE_VAR)
        self.others = [(name, value) for name, value in request.GET.items() if name not in replaced]

    def expected_parameters(self) -> list[Any]:
        return ["since", "until"]

    def has_output(self) -> bool:
        return True

    def queryset(self, request: HttpRequest, queryset: Any) -> Any:
        if self.since:
            queryset = queryset.filter(created_at__date__gte=self.since)
        return queryset.filter(created_at__date__lte=self.until) if self.until else queryset

    def choices(self, changelist: Any) -> Any:
        today = timezone.localdate()
        starts = {"Any date": None} | {name: today - timedelta(days) for name, days in _SHORTCUTS.items()}
        for name, start in starts.items():
            yield {
                "display": name,
                "selected": (self.since, self.until) == (start, None),
                "query_string": changelist.get_query_string({"since": start, "until": None}),
            }


def _day(text: str) -> date | None:
    try:
        return date.fromisoformat(text) if text else None
    except ValueError as error:
        raise IncorrectLookupParameters(error) from error
