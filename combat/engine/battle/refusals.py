"""Why an answer that the request does not list is not legal."""

from typing import TYPE_CHECKING

from cards.library.problems import show

from ..protocol import Answer, Refusal
from .setup import COOLDOWN

if TYPE_CHECKING:
    from .game import Battle


def explain(battle: "Battle", answer: Answer) -> Refusal:
    if battle.picks:
        if answer[0] == "pick" and len(answer) == 2:
            return Refusal("not_available", f"{show(answer[1])} is not among the cards to pick from.")
        return Refusal("wrong_phase", 'Finish picking the new hand first, with ["pick", id].')
    match answer:
        case ("play", card_id) | ("play", card_id, None):
            return _explain_play(battle, card_id, None)
        case ("play", card_id, target):
            return _explain_play(battle, card_id, target)
        case ("new_hand",) if battle.setup.hand_rule != COOLDOWN:
            return Refusal("wrong_hand_rule", "A new hand can be picked only under the cooldown hand rule.")
        case ("new_hand",) if not battle.player.energy:
            return Refusal("not_enough_energy", "A new hand costs 1 energy, and you have 0.")
        case ("new_hand",):
            return Refusal("not_available", "Every card is cooling down.")
    return Refusal("unknown_action", 'The actions now are ["play", id], ["play", id, enemy index] and ["end_turn"].')


def _explain_play(battle: "Battle", card_id: object, target: object) -> Refusal:
    card = battle.setup.cards.get(str(card_id))
    if card is None or card_id not in battle.hand:
        return Refusal("not_in_hand", f"{card.name if card else show(card_id)} is not in your hand.")
    if card.cost > battle.player.energy:
        return Refusal("not_enough_energy", f"{card.name} costs {card.cost} energy; you have {battle.player.energy}.")
    if card.target != "SINGLE_ENEMY":
        return Refusal("bad_target", f"{card.name} takes no target.")
    if target is None:
        return Refusal("missing_target", f"{card.name} needs a target.")
    if isinstance(target, int) and 0 <= target < len(battle.enemies):
        return Refusal("dead_target", f"{battle.enemies[target].name} is already defeated.")
    return Refusal("bad_target", f"There is no such enemy: {show(target)}.")
