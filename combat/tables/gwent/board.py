"""What the Gwent template draws."""

from collections.abc import Sequence

from combat.engine import Json
from combat.engine.gwent.game import GEMS
from combat.engine.gwent.rows import ROWS, WEAKENS

from ..matches import just_arrived, pile, sides
from ..table import Scene


def board(scene: Scene) -> Json:
    view, (mine, theirs) = scene.view, sides(scene)
    lead = mine["strength"] - theirs["strength"]
    scores = [(pair[scene.seat], pair[1 - scene.seat]) for pair in view["scores"]]
    return {
        "mine": _side(scene, mine, ROWS) | {"ahead": lead > 0},
        "theirs": _side(scene, theirs, ROWS[::-1]) | {"ahead": lead < 0},
        "weather": scene.cards.get(view["weather"]),
        "hand": [_held(scene, option) for option in view["forecast"]],
        "scores": scores,
        "round_is_new": any(event.kind == "round_ended" for event in scene.news),
        "pass_wins": theirs["passed"] and lead > 0,
        "outlook": outlook(scene),
        "ending": "after " + ", ".join(_round_score(scene, totals) for totals in view["scores"]),
    }


def _round_score(scene: Scene, totals: Sequence[int]) -> str:
    """A round's score, for whoever won it."""
    best, worst = max(totals), min(totals)
    winner = scene.view["players"][totals.index(best)]["name"]
    return f"a tie at {best}–{worst}" if best == worst else f"{best}–{worst} for {winner}"


def outlook(scene: Scene) -> str:
    """What a pass would lead to."""
    mine, theirs = sides(scene)
    if not theirs["passed"]:
        return ""
    lead = mine["strength"] - theirs["strength"]
    if not lead:
        return "tie the round"
    return "win the round" if lead > 0 else "lose the round"


def _side(scene: Scene, player: Json, order: tuple[str, ...]) -> Json:
    return player | {
        "rows": [_row(scene, player, row) for row in order],
        "gem_slots": [slot < player["gems"] for slot in range(GEMS)],
        "discards": pile(scene, player["discard"]),
    }


def _row(scene: Scene, player: Json, row: str) -> Json:
    ids, strengths = player["units"][row], player["rows"][row]
    weather = scene.cards.get(scene.view["weather"])
    new = just_arrived(scene, "card_played", player["seat"], ids)
    return {
        "type": row.upper(),
        "total": sum(strengths),
        "weather": weather.ability if weather and WEAKENS[weather.ability] == row else "",
        "units": [
            {"card": scene.cards[card_id], "strength": strength, "new": is_new}
            for card_id, strength, is_new in zip(ids, strengths, new, strict=True)
        ],
    }


def _held(scene: Scene, option: Json) -> Json:
    totals = option["totals"]
    return {
        "card": scene.cards[option["id"]],
        "action": ("play", option["id"]),
        "mine": totals[scene.seat],
        "theirs": totals[1 - scene.seat],
    }
