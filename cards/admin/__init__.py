"""The designers' workspace. Importing a module registers its admin."""

from . import access, battle, history, library, proposals, releases, rulebook, rulesets

__all__ = ["access", "battle", "history", "library", "proposals", "releases", "rulebook", "rulesets"]
