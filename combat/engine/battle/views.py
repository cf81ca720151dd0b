"""A battle as JSON, for its player."""

from cards.library.battle import write_effect

from ..protocol import Json
from .forecast import forecast_card, forecast_enemies
from .refusals import explain
from .rulebooks import skipped_effects
from .state import BattleState, target_of


def view(battle: BattleState) -> Json:
    player = battle.player.to_json() | {
        "hand": battle.hand[:],
        # Sorted: the player knows which cards are left, and not in what order.
        "undrawn": sorted(battle.draw_pile),
        "discard_pile": battle.discard_pile[:],
        "cooling": [{"id": card, "rounds": due - battle.round} for card, due in battle.cooling],
    }
    enemies = []
    for fighter, definition, move in zip(battle.enemies, battle.setup.enemies, battle.moves(), strict=True):
        enemy = {key: value for key, value in fighter.to_json().items() if key not in ("energy", "max_energy")}
        enemies.append(enemy | {"intent": write_effect(move) if move else None, "approximate": definition.approximate})
    return {
        "result": battle.result,
        "round": battle.round,
        "phase": battle.phase,
        "picks": battle.picks,
        "hand_rule": battle.setup.hand_rule,
        "hand_size": battle.setup.hand_size,
        "player": player,
        "enemies": enemies,
    }


def table(battle: BattleState) -> Json:
    """The view, with what each card in hand and each intent would do."""
    sizes, incoming = forecast_enemies(battle.player, battle.enemies, battle.moves())
    playing = battle.phase == "play"
    options = [_option(battle, card_id) for card_id in battle.hand] if playing else []
    return view(battle) | {"forecast": {"hand": options, "intents": sizes, "incoming": incoming if playing else 0}}


def _option(battle: BattleState, card_id: str) -> Json:
    card = battle.setup.plain_cards[card_id]
    plays = [
        {"action": answer, "hits": forecast_card(card, battle.player, battle.enemies, target_of(answer))}
        for answer in battle.request().answers
        if answer[:2] == ("play", card_id)
    ]
    option = {"id": card_id, "plays": plays, "reason": None if plays else str(explain(battle, ("play", card_id)))}
    skipped = skipped_effects(battle.setup.cards[card_id], battle.setup.rulebook)
    return option | {"not_simulated": skipped} if skipped else option
