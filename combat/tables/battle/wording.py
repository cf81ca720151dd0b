"""The battle's table in words, for the page and the terminal alike."""

from cards.library import CardDefinition
from cards.library.definitions import label
from cards.library.effects import EFFECTS
from cards.library.problems import count, listing
from combat.engine import Json

_MOVES = {"DAMAGE": "Attack", "FORTIFY": "Armour", "ENERGY_GAIN": "Energy"}


def status_text(status: Json) -> str:
    """A built-in status whose stacks mean nothing is shown without them."""
    kind = EFFECTS.get(status["type"])
    amount = f" {status['value']}" if not kind or kind.scales or status["value"] != 1 else ""
    turns = f" · {count(status['duration'], 'turn')}" if status["duration"] else ""
    return f"{status.get('name') or label(status['type'])}{amount}{turns}"


def copy_text(card: CardDefinition, cost: int, counter: int) -> str:
    """The card's name, with what scripts have changed in this copy."""
    changes = [f"cost {cost}"] if cost != card.cost else []
    if counter:
        changes.append(f"counter {counter}")
    return f"{card.name} [{', '.join(changes)}]" if changes else card.name


def plan_text(view: Json, index: int) -> str:
    """What that enemy will do if the turn ends now."""
    intent, forecast = view["enemies"][index]["intent"], view["forecast"]
    if "parts" not in forecast or intent is None:
        return intent_text(intent, forecast["intents"][index])
    name, parts = intent.get("name"), forecast["parts"][index]
    if parts is None:
        title = name or label(intent["type"])
        return title if forecast["chance"] else f"{title}, which it will not get to make"
    text = " · ".join(part[0].upper() + part[1:] for part in listing(parts, 6))
    text = f"{name}: {text}" if name and text else text or name or label(intent["type"])
    return f"{text} (may vary)" if forecast["chance"] else text


def is_hostile(intent: Json | None) -> bool:
    if intent and "effects" in intent:
        return bool(intent["damage"])
    return bool(intent and intent["type"] in EFFECTS and not EFFECTS[intent["type"]].helpful)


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
    text = f"{hit['damage']} damage{absorbed}{', lethal' if hit['lethal'] else ''}"
    return f"{text} (may vary)" if hit.get("chance") else text
