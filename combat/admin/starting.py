"""What the pages that start a report share."""

from collections.abc import Callable

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from cards.library.problems import Refused
from cards.models.rows import sentence
from combat.engine.streams import MAX_SEED
from combat.reports import running

#: More than this is a job for the command line.
MOST_GAMES = 100_000
REPORT_PAGE = "admin:combat_balancereport_change"


def seed_field() -> forms.IntegerField:
    return forms.IntegerField(
        min_value=0, max_value=MAX_SEED, initial=0, help_text="The same seed gives the same numbers."
    )


def start_report(
    request: HttpRequest, form: forms.Form, study: Callable[[], running.LongStudy], **columns: object
) -> HttpResponse | None:
    """Starts the study of a valid form, and redirects to its report. Otherwise None, and the form says why."""
    if not form.is_valid():
        return None
    try:
        report = running.start(study(), request.user, **columns)
    except Refused as refusal:
        form.add_error(None, sentence(str(refusal)))
        return None
    return redirect(REPORT_PAGE, report.pk)
