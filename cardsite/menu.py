"""The side menu, grouped by what a designer wants to do and not by Django app."""

from typing import Any

#: Each section's models, in order. A model that is not named here, such as a ruleset's cards, heads the first section.
_SECTIONS = {
    "Cards": ("LibraryRulebook",),
    "Fights": ("Deck", "Enemy", "Encounter", "Campaign", "BalanceReport"),
    "Teamwork": ("Proposal", "Change", "Release"),
    "Settings": ("Library", "ApiKey", "User", "Group"),
}


def menu_sections(apps: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """The admin's app list, regrouped in the same shape. A section's heading leads to its first page."""
    entries = [entry for app in apps for entry in app["models"] if entry["admin_url"]]
    sections = {
        title: [entry for name in names for entry in entries if entry["object_name"] == name]
        for title, names in _SECTIONS.items()
    }
    named = {name for names in _SECTIONS.values() for name in names}
    unnamed = [entry for entry in entries if entry["object_name"] not in named]
    sections["Cards"] = unnamed + sections["Cards"]
    return [
        {"name": title, "app_label": title.lower(), "app_url": models[0]["admin_url"], "models": models}
        for title, models in sections.items()
        if models
    ]
