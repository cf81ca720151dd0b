"""Takes a user back to a list as they had filtered, searched and sorted it, as the admin's own forms do."""

from urllib.parse import urlencode

from django.contrib.admin.views.main import PAGE_VAR
from django.http import HttpRequest, QueryDict

_KEPT = "_changelist_filters"


def filtered_list(request: HttpRequest, list_url: str) -> str:
    """The list's address, with the query that it had when the user left it for this page."""
    query = _query(request)
    return f"{list_url}?{query}" if query else list_url


def keeping_filter(request: HttpRequest, url: str) -> str:
    """The address of another page, which will lead back to the same view of the list."""
    query = _query(request)
    return f"{url}?{urlencode({_KEPT: query})}" if query else url


def _query(request: HttpRequest) -> str:
    is_action = request.resolver_match and (request.resolver_match.url_name or "").endswith("_changelist")
    query = request.GET.copy() if is_action else QueryDict(request.GET.get(_KEPT, ""), mutable=True)
    query.pop(PAGE_VAR, None)  # The list may have shrunk, and the admin drops the whole query for a page past its end.
    return query.urlencode()
