"""The review setting: who may change the library directly. The writer asks before it records any change."""

from typing import Any

from django.core.exceptions import PermissionDenied

from cards.library.problems import Refused
from cards.models import Library

REVIEWER = "cards.review_proposal"


class ReviewRequired(Refused, PermissionDenied):
    """A page that does not show it as a refusal answers 403."""


def needs_review(user: Any) -> bool:
    """Whether this user's changes must be proposals. Commands and scripts have no user, and write directly."""
    return bool(user) and Library.current().requires_review and not user.has_perm(REVIEWER)


def refuse_unreviewed(user: Any) -> None:
    if needs_review(user):
        raise ReviewRequired("this library requires review: save the change as a proposal, for a Lead to accept")
