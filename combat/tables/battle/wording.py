"""The battle's table in words, for the page and the terminal alike."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from cards.library import CardDefinition
from cards.library.definitions import label
from cards.library.effects import EFFECTS
from cards.library.problems import count, listing
from combat.engine import Json

MOST_PARTS = 6
_MOVES = {"DAMAGE": "Attack", "FORTIFY": "Armour", "ENERGY_GAIN": "Energy"}


def status_text(status: Json) -> str:
    """A status in words, such as "Poison 3 · 2 turns". Stacks that mean nothing are left out."""
    kind = EFFECTS.get(status["type"])
    is_bare = status.get("only_a_timer") or (kind and not kind.scales and status["value"] == 1)
    amount = "" if is_bare else f" {status['value']}"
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
    title, parts, varies = plan_of(view, index)
    text = f"{title}: {' · '.join(parts)}" if parts else title
    return f"{text} (may vary)" if varies else text


class Plan(NamedTuple):
    title: str
    #: What a named move does.
    parts: Sequence[str] = ()
    varies: bool = False


def plan_of(view: Json, index: int) -> Plan:
    intent, forecast = view["enemies"][index]["intent"], view["forecast"]
    if "parts" not in forecast or intent is None:
        return Plan(intent_text(intent, forecast["intents"][index]))
    done, varies = forecast["parts"][index], forecast["varies"][index]
    title = intent.get("name") or label(intent["type"])
    if done is None and not varies:
        return Plan(f"{title}, which it will not get to make")
    counts = Counter(part[0].upper() + part[1:] for part in done or ())
    parts = listing([f"{part} ×{times}" if times > 1 else part for part, times in counts.items()], MOST_PARTS)
    return Plan(title, parts, varies) if "name" in intent else Plan(" · ".join(parts) or title, (), varies)


def incoming_text(view: Json) -> str:
    """What ending the turn costs. Blank if that is certainly nothing."""
    forecast = view["forecast"]
    if forecast.get("chance") and not view["result"]:
        return f"may lose {forecast['incoming']} health" if forecast["incoming"] else "may lose health"
    return f"lose {forecast['incoming']} health" if forecast["incoming"] else ""


def choice_text(view: Json, cards: Mapping[str, CardDefinition]) -> str:
    """Who asks the player for a card, with the text that says what for."""
    asker, pile = view["choice"]["asker"], view["choice"]["pile"]
    texts = {
        each["name"]: each["help"] for fighter in (view["player"], *view["enemies"]) for each in fighter["statuses"]
    }
    texts |= {card.name: card.description for card in cards.values()}
    request = f"Choose a card from your {pile.replace('_', ' ')}" if pile else "Choose a card"
    reason = f": “{' '.join(texts[asker].split())}”" if texts.get(asker) else "."
    return f"{request}, for {asker}{reason}" if asker else f"{request}."


def is_hostile(intent: Json | None) -> bool:
    if intent and "effects" in intent:
        return bool(intent["damage"])
    return bool(intent and intent["type"] in EFFECTS and not EFFECTS[intent["type"]].helpful)


def intent_text(intent: Json | None, size: int | None) -> str:
    """An enemy's move in words. `size` is what the move will really do, or None if it will not be made."""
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
