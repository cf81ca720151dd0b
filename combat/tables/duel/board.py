"""What the duel's template draws. Cards on the table go by their place, since copies share an id."""

from collections.abc import Iterator, Sequence
from itertools import combinations

from cards.library.duel import ELEMENTS
from combat.engine import Answer, Json
from combat.engine.duel.game import FATAL_DAMAGE
from combat.engine.duel.moves import SLOTS, power

from ..matches import just_arrived, pile, sides
from ..table import Scene

TARGET_KEYS = "asdf"


def board(scene: Scene) -> Json:
    mine, theirs = (_side(scene, player) for player in sides(scene))
    moves = [answer for answer in scene.request.answers if answer[0] != "end_phase"] if scene.request else []
    battle = scene.view["phase"] == "battle"
    if battle:
        _arm(scene, mine["field"], theirs["field"], moves)
    loser = max(mine, theirs, key=lambda side: side["damage_count"])
    full = loser["damage_count"] >= FATAL_DAMAGE
    return {
        "mine": mine,
        "theirs": theirs,
        "hand": [_held(scene, card_id, [] if battle else moves) for card_id in mine["hand"]],
        "can_move": bool(moves),
        "end_label": end_label(scene),
        "fatal": FATAL_DAMAGE,
        "wheel": (*ELEMENTS, ELEMENTS[0]),
        "ending": f"as {loser['name']} reached {FATAL_DAMAGE} damage" if full else "as a deck ran out",
    }


def end_label(scene: Scene) -> str:
    return "To battle" if scene.view["phase"] == "placement" and not scene.view["first_turn"] else "End turn"


def _side(scene: Scene, player: Json) -> Json:
    field, damage, seat = player["field"], player["damage"], player["seat"]
    spent = _places(field, player["attacked"])
    placed = just_arrived(scene, "card_placed", seat, field)
    taken = just_arrived(scene, "damage_taken", seat, damage)
    return player | {
        "field": [
            {"card": scene.cards[card_id], "spent": place in spent, "new": placed[place], "key": TARGET_KEYS[place]}
            for place, card_id in enumerate(field)
        ],
        "free_slots": range(SLOTS - len(field)),
        "damage": [{"card": scene.cards[card_id], "new": new} for card_id, new in zip(damage, taken, strict=True)],
        "damage_count": len(damage),
        "damage_left": range(FATAL_DAMAGE - len(damage)),
        "discards": pile(scene, player["discard"]),
    }


def _places(field: Sequence[str], card_ids: Sequence[str]) -> list[int]:
    """Where the first copies of these cards lie."""
    return [place for place, card_id in enumerate(field) if field[:place].count(card_id) < card_ids.count(card_id)]


def _held(scene: Scene, card_id: str, moves: Sequence[Answer]) -> Json:
    card, field = scene.cards[card_id], scene.view["players"][scene.seat]["field"]
    ways = [move for move in moves if move[1] == card_id]
    lacks = "The field is full" if card.level == 1 else f"Needs field levels that sum to {card.level}"
    return {
        "card": card,
        "action": next((move for move in ways if not move[2]), None),
        "fusions": [
            {"action": move, "names": names(scene, move[2]), "places": _places(field, move[2])}
            for move in ways
            if move[2]
        ],
        "reason": lacks if not ways and scene.view["phase"] == "placement" else "",
    }


def _arm(scene: Scene, attackers: list[Json], targets: list[Json], moves: Sequence[Answer]) -> None:
    """Gives each attacker its strike at the deck, or each target what every choice of attackers would do to it."""
    legal = {(*sorted(move[1]), move[2]): move for move in moves}
    ready = {place: slot["card"].id for place, slot in enumerate(attackers) if not slot["spent"]}
    for place, card_id in ready.items():
        attackers[place] |= {"strike": legal.get((card_id, None)), "pickable": bool(targets and moves)}
    for target in targets:
        target["attacks"] = [
            {
                "picked": " ".join(map(str, places)),
                "power": power(scene.cards, ids, target["card"].id),
                "action": legal.get((*sorted(ids), target["card"].id)),
            }
            for places, ids in _choices(ready)
        ]


def _choices(ready: dict[int, str]) -> Iterator[tuple[tuple[int, ...], list[str]]]:
    for size in range(1, len(ready) + 1):
        for places in combinations(ready, size):
            yield places, [ready[place] for place in places]


def names(scene: Scene, card_ids: Sequence[str]) -> str:
    return " + ".join(scene.cards[card_id].name for card_id in card_ids)
