"""A Gwent match's `setup` in a scenario file."""

from cards.library.gwent import GwentDefinition
from cards.library.problems import show

from ..matches import HIDDEN, Placed, open_players, read_names, write_player
from ..protocol import Json
from ..reading import Checked, Source
from .game import GEMS, HAND_SIZE, Gwent, Player
from .rows import ROWS, WEAKENS

MOST_GEMS = 10


def read_position(source: Source, seed: int) -> Gwent:
    fields, placed = source.open("players", "turn", "starter", "weather", "weather_owner"), Placed()
    entries = open_players(fields, "gems", "passed", "hand", "deck", "discard", "rows")
    players = [
        Player(
            name,
            deck=placed.pile(seat, entry, "deck"),
            hand=placed.pile(seat, entry, "hand", HAND_SIZE),
            discard=placed.pile(seat, entry, "discard"),
            gems=entry.number("gems", GEMS, 1, MOST_GEMS),
            units=_read_rows(placed, seat, entry.child("rows").open(*ROWS)),
        )
        for seat, (name, entry) in enumerate(zip(read_names(entries), entries, strict=True))
    ]
    owner = fields.number("weather_owner", 0, most=1)
    if weather := fields.card("weather"):
        placed.decks[owner].append(weather)
        if weather.ability not in WEAKENS:
            fields.refuse(f"{show(weather.id)} is not a FROST, FOG or RAIN card", "weather")
    match = Gwent(placed.setup(), players, seed)
    match.weather, match.weather_owner = weather.id if weather else None, owner
    match.turn = fields.number("turn", 0, most=1)
    match.starter = fields.number("starter", match.turn, most=1)
    match.begin_round()
    for seat, entry in enumerate(entries):
        if entry.flag("passed"):
            match.pass_round(seat)
    match.settle()
    return match


def _read_rows(placed: Placed, seat: int, rows: Checked) -> dict[str, list[str]]:
    units = {row: placed.pile(seat, rows, row) for row in ROWS}
    types = {card.id: card.type for card in placed.decks[seat]}
    for row, ids in units.items():
        for card_id in dict.fromkeys(ids):
            if types[card_id] != row.upper():
                rows.refuse(f"{show(card_id)} is a {types[card_id]} card, and cannot stand in this row", row)
    return units


def write_position(view: Json) -> tuple[Json, GwentDefinition]:
    players = [write_player(player, "gems", "passed") | {"rows": player["units"]} for player in view["players"]]
    keys = ("turn", "starter", *(("weather", "weather_owner") if view["weather"] else ()))
    return {key: view[key] for key in keys} | {"players": players}, GwentDefinition(HIDDEN, "Hidden", "MELEE", 1)
