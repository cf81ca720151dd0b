"""Discussing a proposal, and deciding it."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from cards.library.merge import Side
from cards.library.problems import Refused, count, listing, printable
from cards.models import Change, Proposal, Source

from ..review import refuse_unreviewed
from ..writing import author_name, change, locked
from .imports import record_files
from .merging import merge


@contextmanager
def still_open(proposal: Proposal) -> Iterator[None]:
    """Reads the proposal again under the library's lock, so that of two people who decide at once, one is refused."""
    with locked():
        proposal.refresh_from_db()
        if not proposal.is_open:
            raise Refused(f"proposal {proposal.pk} has already been {proposal.status}, by {proposal.decided_by}")
        yield


def comment(proposal: Proposal, user: Any, text: str = "", *, action: str = "") -> None:
    lines = (printable(line.expandtabs(4)) for line in text.strip().splitlines())
    proposal.comments.create(author=author_name(user), action=printable(action), text="\n".join(lines))


def accept(
    proposal: Proposal,
    user: Any = None,
    *,
    choices: Mapping[str, Side] | None = None,
    seen: str | None = None,
    text: str = "",
) -> Change | None:
    """Applies it as one change, which is None if the library has all of it already.

    Every conflict needs one of `choices`. `seen` is the fingerprint of what `merge(proposal)` showed the user.
    """
    choices = choices or {}
    with still_open(proposal):
        refuse_unreviewed(user)
        merged = merge(proposal)
        if seen is not None and seen != merged.fingerprint:
            raise Refused("the proposal or the library has changed since you opened it: here is what it would do now")
        if unsettled := [conflict for conflict in merged.conflicts if conflict.key not in choices]:
            raise Refused(f"choose a side in {count(len(unsettled), 'conflict')}")
        if merged.conflicts:
            merged = merge(proposal, choices)
        merged.check()
        undoes = proposal.undoes if proposal.undoes and proposal.undoes.can_be_undone and not choices else None
        source = Source.UNDO if undoes else Source.PROPOSAL
        with change(user, source, f"#{proposal.pk}, from {proposal.author}", proposal.reason) as writer:
            proposal.change = writer.apply(merged.plan, undoes=undoes)
        record_files(proposal, proposal.change)
        lost = [conflict for conflict in merged.conflicts if choices.get(conflict.key) == "library"]
        places = [f"{conflict.card_id}, {conflict.field}" for conflict in lost]
        kept = [f"Kept the library's: {line}" for line in listing(places)]
        _decide(proposal, user, Proposal.Status.ACCEPTED, "\n".join([text, *kept]))
    return proposal.change


def close(proposal: Proposal, user: Any, status: Proposal.Status, text: str = "") -> None:
    """Rejects or withdraws it. It is kept, and can be reopened."""
    with still_open(proposal):
        _decide(proposal, user, status, text)


def reopen(proposal: Proposal, user: Any, text: str = "") -> None:
    with locked():
        proposal.refresh_from_db()
        if not proposal.can_be_reopened:
            raise Refused("only a proposal that was rejected, withdrawn or undone can be reopened")
        proposal.status, proposal.decided_by, proposal.change = Proposal.Status.OPEN, "", None
        proposal.save()
        comment(proposal, user, text, action="reopened it")


def _decide(proposal: Proposal, user: Any, status: Proposal.Status, text: str) -> None:
    proposal.status, proposal.decided_by = status, author_name(user)
    proposal.save()
    comment(proposal, user, text, action=f"{status} it")
