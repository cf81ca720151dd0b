"""Reading what an address or a post holds outside any Django form."""

from django.http import QueryDict

from cards.library.merge import Side

#: Any number of up to so many digits fits a primary key's column.
_MOST_DIGITS = 18


def primary_key_in(text: str) -> int:
    """The primary key that the text spells. Anything else gives 0, which no row has."""
    return int(text) if text.isdecimal() and len(text) <= _MOST_DIGITS else 0


def values_under(data: QueryDict, prefix: str) -> dict[str, str]:
    """The values of the inputs whose names start with `prefix`, by the rest of each name."""
    return {name.removeprefix(prefix): str(value) for name, value in data.items() if name.startswith(prefix)}


def chosen_sides(data: QueryDict) -> dict[str, Side]:
    """The side that was chosen in each conflict of a merge, by the conflict's key."""
    sides: dict[str, Side] = {}
    for key, value in values_under(data, "conflict-").items():
        if value == "file":
            sides[key] = "file"
        elif value == "library":
            sides[key] = "library"
    return sides
