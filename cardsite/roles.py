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
    return "Lead" if codename in _LEAD_ONLY else "Viewer" if codename.startswith("view_") else "Designer"


def make_roles() -> None:
    """Each permission is given once, so one that a team takes away stays away, and a later version's are added."""
    for permission in Permission.objects.filter(content_type__app_label__in=("cards", "combat")):
        if SetupStep.claim(f"permission {permission.codename}"):
            for role in ROLES[ROLES.index(least_role(permission.codename)) :]:
                Group.objects.get_or_create(name=role)[0].permissions.add(permission)
