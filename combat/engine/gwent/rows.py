"""A unit's strength, which is worked out from its row and never stored."""

from collections.abc import Mapping, Sequence

from cards.library.gwent import GwentDefinition

ROWS = ("melee", "ranged", "siege")
#: The row that each weather weakens.
WEAKENS: dict[str | None, str] = {"FROST": "melee", "FOG": "ranged", "RAIN": "siege"}


def row_strengths(units: Sequence[GwentDefinition], weakened: bool) -> list[int]:
    bonded = [unit.name for unit in units if unit.ability == "BOND"]
    morale = sum(unit.ability == "MORALE" for unit in units)
    found = []
    for unit in units:
        strength = 1 if weakened else unit.strength
        if unit.ability == "BOND":
            strength *= bonded.count(unit.name)
        morale_of_others = morale - 1 if unit.ability == "MORALE" else morale
        found.append(strength + morale_of_others)
    return found


def strengths(
    cards: Mapping[str, GwentDefinition], units: Mapping[str, Sequence[str]], weather: str | None
) -> dict[str, list[int]]:
    """Of one side's units, by row. `weather` is the id of the card in the weather slot."""
    weak = WEAKENS.get(cards[weather].ability) if weather else None
    return {row: row_strengths([cards[unit] for unit in ids], row == weak) if ids else [] for row, ids in units.items()}


def total(rows: Mapping[str, Sequence[int]]) -> int:
    return sum(map(sum, rows.values()))
