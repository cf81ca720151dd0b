"""What the battle's template draws."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from zlib import crc32

from cards.library.face import shown_cost
from cards.models import Card, Library
from combat.engine import Answer, Json

from ..table import Scene
from .wording import choice_text, hit_text, incoming_text, is_hostile, plan_of, status_text

CREATURES = 5


def board(scene: Scene) -> Json:
    view, player, forecast = scene.view, scene.view["player"], scene.view["forecast"]
    answers = scene.request.answers if scene.request else ()
    faces = _faces(scene)
    options = forecast["hand"] or [{"id": card_id, "plays": [], "reason": ""} for card_id in player["hand"]]
    return {
        "player": _fighter(scene, player, "player"),
        "enemies": [_enemy(scene, index) for index in range(len(view["enemies"]))],
        "hand": [_priced(faces[option["id"]], option) | _option(option) for option in options],
        "choices": _choices(view, faces, answers),
        "choice": choice_text(view, scene.cards) if view.get("choice") else "",
        "explained": _explained(view),
        "incoming": incoming_text(view),
        "exhausted": _pile(faces, player.get("exhaust_pile", ())),
        "undrawn": _pile(faces, player["undrawn"]),
        "discards": _pile(faces, player["discard_pile"]),
        "cooling": [faces[entry["id"]] | entry for entry in player["cooling"]],
        "ending": f"with {player['health']} of {player['max_health']} health left" if player["health"] else "",
        "cause": next((event.text for event in scene.log[-2:] if event.kind == "endless"), ""),
        "can_end_turn": ("end_turn",) in answers,
        "can_pick": ("new_hand",) in answers,
        "nothing_to_play": all(answer[0] != "play" for answer in answers),
    }


def _faces(scene: Scene) -> dict[str, Json]:
    """What to draw for each id. An upgrade has its card's picture, which goes by the id without the `+`."""
    upgrades = {card_id for card_id in scene.cards if card_id.endswith("+")}
    upgrades -= set(Card.objects.filter(game_id__in=upgrades).values_list("game_id", flat=True))
    return {
        key: {"card": replace(card, id=key[:-1]) if key in upgrades else card, "upgraded": key in upgrades}
        for key, card in scene.cards.items()
    }


def _pile(faces: dict[str, Json], card_ids: Sequence[str]) -> list[Json]:
    """A face for each different card, with its number of copies."""
    return [faces[card_id] | {"copies": copies} for card_id, copies in Counter(card_ids).items()]


def _priced(face: Json, copy: Json) -> Json:
    """The face with what that copy costs now, and with its counter. X, or a cost below 0, is no price to change."""
    card = face["card"]
    face = face | {"counter": copy.get("counter")}
    if copy.get("cost", card.cost) == card.cost or card.cost < 0:
        return face
    if shown_cost(card, Library.current().rulebook) == "X":
        return face
    return face | {"card": replace(card, cost=copy["cost"]), "repriced": True, "usual_cost": card.cost}


def _choices(view: Json, faces: dict[str, Json], answers: Sequence[Answer]) -> list[Json]:
    """The cards to choose from, or to pick a new hand from."""
    if view.get("choice") and answers:
        offered = [(("choose", handle), copies) for handle, copies in view["choice"]["copies"].items()]
    else:
        offered = [(answer, view["player"]["undrawn"].count(answer[1])) for answer in answers if answer[0] == "pick"]
    choices = []
    for answer, copies in offered:
        copy = view.get("copies", {}).get(answer[1], {"id": answer[1]})
        choices.append(_priced(faces[copy["id"]], copy) | {"action": answer, "copies": copies})
    return choices


def _explained(view: Json) -> list[Json]:
    """Each living fighter that has statuses with a text, and those statuses."""
    found = []
    for fighter in (view["player"], *view["enemies"]):
        texts = [(status_text(status), status["help"]) for status in fighter["statuses"] if status.get("help")]
        if texts and fighter["health"]:
            found.append({"name": fighter["name"], "statuses": texts})
    return found


def _option(option: Json) -> Json:
    plays = option["plays"]
    damages = sorted({hit["damage"] for play in plays for hit in play["hits"]})
    return {
        "reason": option["reason"],
        "not_simulated": option.get("not_simulated"),
        "aimed": bool(plays) and len(plays[0]["action"]) > 2,
        "action": plays[0]["action"] if plays else None,
        "damage": f"{damages[0]}–{damages[-1]}" if len(damages) > 1 else "".join(map(str, damages)),
        "chance": any(play.get("chance") for play in plays),
    }


def _fighter(scene: Scene, fighter: Json, place: int | str) -> Json:
    changes = [event.data.get("health_change", 0) for event in scene.news if event.data.get("fighter") == place]
    return fighter | {
        "percent": round(100 * fighter["health"] / fighter["max_health"], 1),
        "statuses": [status | {"text": status_text(status)} for status in fighter["statuses"]],
        "lost": -sum(change for change in changes if change < 0),
        "healed": sum(change for change in changes if change > 0),
    }


def _enemy(scene: Scene, index: int) -> Json:
    enemy, forecast = scene.view["enemies"][index], scene.view["forecast"]
    intent, size = enemy["intent"], forecast["intents"][index]
    may_move = bool(intent) and (size is not None or ("varies" in forecast and forecast["varies"][index]))
    hostile = may_move and is_hostile(intent)
    # What each card in hand would do to this enemy, by the card's place in the hand.
    threats = []
    for place, option in enumerate(forecast["hand"]):
        for play in option["plays"]:
            hit = next((hit_text(hit) for hit in play["hits"] if hit["enemy"] == index), "")
            if (aimed := play["action"][2:] == (index,)) or hit:
                name = scene.cards[option["id"]].name
                threats.append({"place": place, "card": name, "text": hit, "action": aimed and play["action"]})
    look = crc32(re.sub(" [A-E]$", "", enemy["name"]).encode())  # Namesakes look alike.
    return _fighter(scene, enemy, index) | {
        "plan": plan_of(scene.view, index),
        "plan_type": intent.get("type", "DAMAGE" if hostile else "") if may_move else "",
        "hostile": hostile,
        "threats": threats,
        "creature": look % CREATURES,
        "hue": (look >> 6) % 360,
    }
