"""The battle as lines of text."""

from collections.abc import Iterator
from math import ceil

from cards.library import CardDefinition
from cards.library.problems import count
from combat.engine import Answer, Json

from ..table import Scene
from .wording import choice_text, copy_text, hit_text, incoming_text, plan_text, status_text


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
        line = _card_line(card, option)
        if "not_simulated" in option:
            line += f"  [Not simulated: skips {', '.join(option['not_simulated'])}.]"
        yield f"{line}  [{option['reason']}]" if option["reason"] else line
    if choice := scene.view.get("choice"):
        if choice["pile"] != "hand" and player["hand"]:
            yield f"Hand: {', '.join(scene.cards[card_id].name for card_id in player['hand'])}."
        yield choice_text(scene.view, scene.cards)
        for copy in map(scene.view["copies"].get, sorted(choice["copies"])):
            yield _card_line(scene.cards[copy["id"]], copy)


def _card_line(card: CardDefinition, copy: Json) -> str:
    cost = copy.get("cost", card.cost)
    price = f"{cost}, usually {card.cost}" if cost != card.cost else cost
    counter = f"  [Counter {copy['counter']}.]" if copy.get("counter") else ""
    return f"  ({price}) {card.name}: {' '.join(card.description.split())}{counter}"


def _fighter(fighter: Json, width: int) -> str:
    filled = ceil(10 * fighter["health"] / fighter["max_health"])
    notes = [f"{key} {fighter[key]}" for key in ("block", "armour", "strength") if fighter[key]]
    notes += map(status_text, fighter["statuses"])
    health = f"[{'#' * filled:.<10}] {fighter['health']}/{fighter['max_health']}"
    return "  ".join([fighter["name"].ljust(width), health, *notes])


def _name(scene: Scene, handle: str) -> str:
    """The name of the card that an answer means, with what sets a changed copy apart."""
    copy = scene.view.get("copies", {}).get(handle)
    return copy_text(scene.cards[copy["id"]], copy["cost"], copy["counter"]) if copy else scene.cards[handle].name


def describe(scene: Scene, answer: Answer) -> str:
    forecast, enemies = scene.view["forecast"], scene.view["enemies"]
    match answer:
        case ("end_turn",):
            return f"End turn (you {cost})" if (cost := incoming_text(scene.view)) else "End turn"
        case ("new_hand",):
            return "Pick a new hand, for 1 energy"
        case ("pick", card_id):
            return f"Pick {_name(scene, card_id)} ({scene.view['picks']} to go)"
        case ("choose", card_id):
            return f"Choose {_name(scene, card_id)}"
    hits = next(play["hits"] for option in forecast["hand"] for play in option["plays"] if play["action"] == answer)
    aim = f" on {enemies[answer[2]]['name']}" if len(answer) > 2 else ""
    return f"Play {_name(scene, answer[1])}{aim}" + (f" ({'; '.join(map(hit_text, hits))})" if hits else "")
