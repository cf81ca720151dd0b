"""How messages say who made a change, and when."""

from django.utils import timezone

from cards.models import Change


def when(change: Change) -> str:
    return f"{timezone.localtime(change.created_at):%Y-%m-%d %H:%M %Z}"


def who_and_when(change: Change) -> str:
    return f"{change.author}, {when(change)}"
