"""Why an answer that the request does not list is not legal."""

from collections.abc import Sequence

from cards.library.problems import show

from ..protocol import Answer, Refusal
from .setup import COOLDOWN
from .state import BattleState


def explain(battle: BattleState, answer: Answer) -> Refusal:
    if battle.picks:
        if answer[0] == "pick" and len(answer) == 2:
            return Refusal("not_available", f"{show(answer[1])} is not among the cards to pick from.")
        return Refusal("wrong_phase", 'Finish picking the new hand first, with ["pick", id].')
    match answer:
        case ("play", card_id) | ("play", card_id, None):
            return _explain_play(battle, card_id, None)
        case ("play", card_id, target):
            return _explain_play(battle, card_id, target)
    return explain_other(answer, battle.setup.hand_rule, battle.player.energy)


def explain_other(answer: Answer, hand_rule: str, energy: int) -> Refusal:
    """For an answer that plays no card."""
    match answer:
        case ("new_hand",) if hand_rule != COOLDOWN:
            return Refusal("wrong_hand_rule", "A new hand can be picked only under the cooldown hand rule.")
        case ("new_hand",) if not energy:
            return Refusal("not_enough_energy", "A new hand costs 1 energy, and you have 0.")
        case ("new_hand",):
            return Refusal("not_available", "Every card is cooling down.")
    return Refusal("unknown_action", 'The actions now are ["play", id], ["play", id, enemy index] and ["end_turn"].')


def _explain_play(battle: BattleState, card_id: object, target: object) -> Refusal:
    card = battle.setup.cards.get(str(card_id))
    if card is None or card_id not in battle.hand:
        return Refusal("not_in_hand", f"{card.name if card else show(card_id)} is not in your hand.")
    if card.cost > battle.player.energy:
        return Refusal("not_enough_energy", f"{card.name} costs {card.cost} energy; you have {battle.player.energy}.")
    return explain_target(card.name, card.target == "SINGLE_ENEMY", target, [enemy.name for enemy in battle.enemies])


def explain_target(card: str, aimed: bool, target: object, enemies: Sequence[str]) -> Refusal:
    """For a card that could be played with another target. The card and the enemies are given by name."""
    if not aimed:
        return Refusal("bad_target", f"{card} takes no target.")
    if target is None:
        return Refusal("missing_target", f"{card} needs a target.")
    if isinstance(target, int) and 0 <= target < len(enemies):
        return Refusal("dead_target", f"{enemies[target]} is already defeated.")
    return Refusal("bad_target", f"There is no such enemy: {show(target)}.")
