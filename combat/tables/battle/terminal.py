"""The battle as lines of text."""

from collections.abc import Iterator

from cards.library.problems import count
from combat.engine import Answer, Json

from ..table import Scene
from .wording import hit_text, plan_text, status_text


def lines(scene: Scene) -> Iterator[str]:
    player, forecast = scene.view["player"], scene.view["forecast"]
    width = max(len(fighter["name"]) for fighter in (player, *scene.view["enemies"]))
    for index, enemy in enumerate(scene.view["enemies"]):
        plan = f"next: {plan_text(scene.view, index)}" if enemy["health"] else "defeated"
        yield f"{_fighter(enemy, width)}  {plan}{'  (approximate)' if enemy['approximate'] else ''}"
    yield f"{_fighter(player, width)}  energy {player['energy']}/{player['max_energy']}"
    cooling = (f"{scene.cards[card['id']].name} ({count(card['rounds'], 'round')})" for card in player["cooling"])
    away = f"Cooling down: {', '.join(cooling)}" if player["cooling"] else f"Discards {len(player['discard_pile'])}"
    yield f"Draw pile {len(player['undrawn'])}. {away}."
    if exhausted := player.get("exhaust_pile"):
        yield f"Exhausted: {', '.join(scene.cards[card_id].name for card_id in exhausted)}."
    statuses = (status for fighter in (player, *scene.view["enemies"]) for status in fighter["statuses"])
    yield from dict.fromkeys(
        f"{each['name']}: {' '.join(each['help'].split())}" for each in statuses if each.get("help")
    )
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


def _name(scene: Scene, handle: str) -> str:
    """The name of the card that an answer means, with what sets a changed copy apart."""
    copy = scene.view.get("copies", {}).get(handle)
    if not copy or copy["id"] == handle:
        return str(scene.cards[handle].name)
    return f"{scene.cards[copy['id']].name} [cost {copy['cost']}, counter {copy['counter']}]"


def describe(scene: Scene, answer: Answer) -> str:
    forecast, enemies = scene.view["forecast"], scene.view["enemies"]
    match answer:
        case ("end_turn",):
            verb = "may lose" if forecast.get("chance") else "lose"
            return f"End turn (you {verb} {forecast['incoming']} health)" if forecast["incoming"] else "End turn"
        case ("new_hand",):
            return "Pick a new hand, for 1 energy"
        case ("pick", card_id):
            return f"Pick {_name(scene, card_id)} ({scene.view['picks']} to go)"
        case ("choose", card_id):
            return f"Choose {_name(scene, card_id)}"
    hits = next(play["hits"] for option in forecast["hand"] for play in option["plays"] if play["action"] == answer)
    aim = f" on {enemies[answer[2]]['name']}" if len(answer) > 2 else ""
    return f"Play {_name(scene, answer[1])}{aim}" + (f" ({'; '.join(map(hit_text, hits))})" if hits else "")
