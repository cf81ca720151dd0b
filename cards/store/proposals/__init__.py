"""Plans that wait: `propose` keeps one, `merge` brings it up to date, and `accept` applies it."""

from .deciding import accept, close, comment, reopen
from .merging import Item, Merged, merge
from .proposing import drop, propose, revise

__all__ = ["Item", "Merged", "accept", "close", "comment", "drop", "merge", "propose", "reopen", "revise"]
