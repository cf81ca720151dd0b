from .access import ApiKey
from .artwork import Artwork
from .base import BaseCard
from .battle import Card, Effect, UpgradeEffect
from .documents import Document, Reference
from .duel import DuelCard
from .gwent import GwentCard
from .history import Change, Snapshot, Source
from .kinds import KINDS, CardKind, Kind, kind_of, register
from .library import Library, SyncedFile
from .proposals import Proposal, ProposalComment, ProposedEdit
from .release import Release, ReleaseAttachment, ReleaseFile
from .rulebook import LibraryRulebook, RulebookKind
from .stored import Edit, Stored

#: The card model of each ruleset.
MODELS: dict[str, type[BaseCard]] = {model.shape.ruleset: model for model in (Card, GwentCard, DuelCard)}
register(CardKind(Card, parts=(Effect, UpgradeEffect)), CardKind(GwentCard), CardKind(DuelCard), RulebookKind())

__all__ = [
    "KINDS",
    "MODELS",
    "ApiKey",
    "Artwork",
    "BaseCard",
    "Card",
    "Change",
    "Document",
    "DuelCard",
    "Edit",
    "Effect",
    "GwentCard",
    "Kind",
    "Library",
    "LibraryRulebook",
    "Proposal",
    "ProposalComment",
    "ProposedEdit",
    "Reference",
    "Release",
    "ReleaseAttachment",
    "ReleaseFile",
    "Snapshot",
    "Source",
    "Stored",
    "SyncedFile",
    "UpgradeEffect",
    "kind_of",
]
