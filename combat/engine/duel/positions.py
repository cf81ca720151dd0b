"""A duel's `setup` in a scenario file."""

from collections import Counter

from cards.library.duel import DuelDefinition
from cards.library.problems import show

from ..matches import HIDDEN, Placed, open_players, read_names, write_player
from ..protocol import Json
from ..reading import Source
from .game import BATTLE, FATAL_DAMAGE, PHASES, PLACEMENT, Duel, Player
from .moves import SLOTS


def read_position(source: Source, seed: int) -> Duel:
    fields, placed = source.open("players", "turn", "phase", "first_turn"), Placed()
    turn, phase = fields.number("turn", 0, most=1), fields.choice("phase", PHASES, PLACEMENT)
    entries = open_players(fields, "hand", "deck", "field", "attacked", "discard", "damage")
    players = []
    for seat, (name, entry) in enumerate(zip(read_names(entries), entries, strict=True)):
        player = Player(
            name,
            deck=placed.pile(seat, entry, "deck"),
            hand=placed.pile(seat, entry, "hand"),
            discard=placed.pile(seat, entry, "discard"),
            field=placed.pile(seat, entry, "field", SLOTS),
            damage=placed.pile(seat, entry, "damage", FATAL_DAMAGE),
            attacked=[card.id for card in entry.pile("attacked", SLOTS)],
        )
        if player.attacked and (seat, phase) != (turn, BATTLE):
            entry.refuse("must be empty outside this player's battle phase", "attacked")
        for card_id in Counter(player.attacked) - Counter(player.field):
            entry.refuse(f"the field has too few copies of {show(card_id)}", "attacked")
        players.append(player)
    duel = Duel(placed.setup(), players, seed)
    duel.turn, duel.phase, duel.first_turn = turn, phase, fields.flag("first_turn")
    if duel.first_turn and phase == BATTLE:
        fields.refuse("the first turn has no battle phase", "first_turn")
    duel.settle()
    return duel


def write_position(view: Json) -> tuple[Json, DuelDefinition]:
    players = [write_player(player, "field", "attacked", "damage") for player in view["players"]]
    position = {key: view[key] for key in ("turn", "phase", "first_turn")} | {"players": players}
    return position, DuelDefinition(HIDDEN, "Hidden", 1, ("FIRE",))
