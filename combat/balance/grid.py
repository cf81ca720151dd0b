"""Every deck against every encounter."""

from collections.abc import Sequence
from itertools import product

from combat.engine import Json

from .lab import Lab
from .simulation import summary, unjudged_in

GAMES = 500


def play_grid(lab: Lab, decks: Sequence[Json], encounters: Sequence[Json]) -> Json:
    """The grid's result. The lab must have an arena for each cell, encounter by encounter.

    An arena has its encounter's id, and so all decks meet that encounter on the same seeds.
    """
    cells = []
    for (encounter, deck), arena, record in zip(product(encounters, decks), lab.arenas, lab.simulate(), strict=True):
        cell = {"deck": deck["id"], "encounter": encounter["id"], **summary(lab, record), **unjudged_in(lab, arena)}
        cell["first_seed"] = lab.seeds(arena, "Playing")[0]
        cells.append(cell)
    return {
        "kind": "grid",
        **lab.to_json(),
        "games": lab.games,
        "decks": decks,
        "encounters": encounters,
        "cells": cells,
    }
