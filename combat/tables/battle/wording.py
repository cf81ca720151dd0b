"""The battle's table in words, for the page and the terminal alike."""

from cards.library.definitions import label
from cards.library.effects import EFFECTS
from cards.library.problems import count
from combat.engine import Json

_MOVES = {"DAMAGE": "Attack", "FORTIFY": "Armour", "ENERGY_GAIN": "Energy"}


def status_text(status: Json) -> str:
    amount = f" {status['value']}" if EFFECTS[status["type"]].scales else ""
    return f"{label(status['type'])}{amount} · {count(status['duration'], 'turn')}"


def intent_text(intent: Json | None, size: int | None) -> str:
    """`size` is the forecast's: what the move will really do, or None if it will not be made."""
    if intent is None:
        return "Waits"
    if size is None:
        return "Dies of poison first"
    kind = EFFECTS[intent["type"]]
    sign = "+" if kind.helpful else ""
    amount = f" {sign}{size}" if kind.scales else ""
    turns = f" · {count(intent['duration'], 'turn')}" if intent["duration"] else ""
    return f"{_MOVES.get(intent['type'], label(intent['type']))}{amount}{turns}"


def hit_text(hit: Json) -> str:
    absorbed = f", {hit['absorbed']} off defences" if hit["absorbed"] else ""
    return f"{hit['damage']} damage{absorbed}{', lethal' if hit['lethal'] else ''}"
