from .access import ApiKey
from .artwork import Artwork
from .base import BaseCard
from .battle import Card, Effect, UpgradeEffect
from .duel import DuelCard
from .gwent import GwentCard
from .history import Change, Snapshot, Source
from .library import Library, SyncedFile
from .release import Release, ReleaseFile
from .stored import Edit, Stored

#: The card model of each ruleset.
MODELS: dict[str, type[BaseCard]] = {model.shape.ruleset: model for model in (Card, GwentCard, DuelCard)}

__all__ = [
    "MODELS",
    "ApiKey",
    "Artwork",
    "BaseCard",
    "Card",
    "Change",
    "DuelCard",
    "Edit",
    "Effect",
    "GwentCard",
    "Library",
    "Release",
    "ReleaseFile",
    "Snapshot",
    "Source",
    "Stored",
    "SyncedFile",
    "UpgradeEffect",
]
