"""The battle as lines of text."""

from collections.abc import Iterator

from cards.library.problems import count
from combat.engine import Answer, Json

from ..table import Scene
from .wording import hit_text, intent_text, status_text


def lines(scene: Scene) -> Iterator[str]:
    player, forecast = scene.view["player"], scene.view["forecast"]
    width = max(len(fighter["name"]) for fighter in (player, *scene.view["enemies"]))
    for enemy, size in zip(scene.view["enemies"], forecast["intents"], strict=True):
        plan = f"next: {intent_text(enemy['intent'], size)}" if enemy["health"] else "defeated"
        yield f"{_fighter(enemy, width)}  {plan}{'  (approximate)' if enemy['approximate'] else ''}"
    yield f"{_fighter(player, width)}  energy {player['energy']}/{player['max_energy']}"
    cooling = (f"{scene.cards[card['id']].name} ({count(card['rounds'], 'round')})" for card in player["cooling"])
    away = f"Cooling down: {', '.join(cooling)}" if player["cooling"] else f"Discards {len(player['discard_pile'])}"
    yield f"Draw pile {len(player['undrawn'])}. {away}."
    for option in forecast["hand"]:
        card = scene.cards[option["id"]]
        line = f"  ({option.get('cost', card.cost)}) {card.name}: {' '.join(card.description.split())}"
        if "not_simulated" in option:
            line += f"  [Not simulated: skips {', '.join(option['not_simulated'])}.]"
        yield f"{line}  [{option['reason']}]" if option["reason"] else line


def _fighter(fighter: Json, width: int) -> str:
    filled = -(-10 * fighter["health"] // fighter["max_health"])
    notes = [f"{key} {fighter[key]}" for key in ("block", "armour", "strength") if fighter[key]]
    notes += map(status_text, fighter["statuses"])
    health = f"[{'#' * filled:.<10}] {fighter['health']}/{fighter['max_health']}"
    return "  ".join([fighter["name"].ljust(width), health, *notes])


def describe(scene: Scene, answer: Answer) -> str:
    forecast, enemies = scene.view["forecast"], scene.view["enemies"]
    match answer:
        case ("end_turn",):
            return f"End turn (you lose {forecast['incoming']} health)" if forecast["incoming"] else "End turn"
        case ("new_hand",):
            return "Pick a new hand, for 1 energy"
        case ("pick", card_id):
            return f"Pick {scene.cards[card_id].name} ({scene.view['picks']} to go)"
    hits = next(play["hits"] for option in forecast["hand"] for play in option["plays"] if play["action"] == answer)
    aim = f" on {enemies[answer[2]]['name']}" if len(answer) > 2 else ""
    return f"Play {scene.cards[answer[1]].name}{aim}" + (f" ({'; '.join(map(hit_text, hits))})" if hits else "")
