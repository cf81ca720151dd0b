"""The three roles, as groups of permissions."""

from django.contrib.auth.models import Group, Permission

from .models import SetupStep

ROLES = ("Viewer", "Designer", "Lead")
_LEAD_ONLY = (
    "prune_cards",
    "review_proposal",
    "change_library",
    "add_release",
    "view_apikey",
    "add_apikey",
    "change_apikey",
)


def least_role(codename: str) -> str:
    """The lowest role that has this permission."""
    if codename in _LEAD_ONLY:
        return "Lead"
    return "Viewer" if codename.startswith("view_") else "Designer"


def make_roles() -> None:
    """Makes the groups, and gives them the permissions that they have never been given.

    So one that a team takes away stays away, and a later version's are added.
    """
    ours = Permission.objects.filter(content_type__app_label__in=("cards", "combat"))
    new = [permission for permission in ours if SetupStep.claim(f"permission {permission.codename}")]
    granted = []
    for role in ROLES:
        granted += [permission for permission in new if least_role(permission.codename) == role]
        if granted:
            Group.objects.get_or_create(name=role)[0].permissions.add(*granted)
