"""Why an answer that the request does not list is not legal."""

from collections import Counter
from typing import Any

from ..protocol import Answer, Refusal
from .moves import SLOTS, levels, power, without
from .state import PLACEMENT, DuelState


def explain(duel: DuelState, answer: Answer) -> Refusal:
    placing = duel.phase == PLACEMENT
    match answer:
        case ("place", card_id, tuple(fused)) if placing:
            return _explain_placement(duel, card_id, fused)
        case ("attack", tuple(attackers), target) if not placing:
            return _explain_attack(duel, attackers, target)
        case ("place", *_) if not placing:
            return Refusal("wrong_phase", "Cards are placed before the battle phase.")
        case ("attack", *_) if placing and duel.first_turn:
            return Refusal("wrong_phase", "The first turn of the match has no battle phase.")
        case ("attack", *_) if placing:
            return Refusal("wrong_phase", "End the placement phase before attacking.")
    move = '["place", id, [fused ids]]' if placing else '["attack", [ids], target id or null]'
    return Refusal("unknown_action", f'The actions now are {move} and ["end_phase"].')


def _explain_placement(duel: DuelState, card_id: Any, fused: tuple[Any, ...]) -> Refusal:
    if card_id not in duel.players[duel.turn].hand:
        return duel.not_in_hand(card_id)
    card = duel.cards[card_id]
    if card.level == 1 and fused:
        return Refusal("bad_fusion", f"{card.name} is level 1, and is placed without fusing.")
    if card.level == 1:
        return Refusal("field_full", f"All {SLOTS} slots of your field are taken.")
    if refusal := _not_on_field(duel, fused):
        return refusal
    needs = f"{card.name} is fused from field cards whose levels sum to exactly {card.level}"
    return Refusal("bad_fusion", f"{needs}, not {levels(duel.cards, fused)}." if fused else f"{needs}.")


def _explain_attack(duel: DuelState, attackers: tuple[Any, ...], target: Any) -> Refusal:
    player, targets = duel.players[duel.turn], duel.players[1 - duel.turn].field
    if not attackers:
        return Refusal("no_attackers", "An attack needs at least one attacker.")
    if refusal := _not_on_field(duel, attackers):
        return refusal
    for card_id in Counter(attackers) - Counter(without(player.field, player.attacked)):
        return Refusal("already_attacked", f"{duel.named(card_id)} has already attacked this turn.")
    if target is None and targets:
        return Refusal("missing_target", "The deck can be struck only when the other field is empty.")
    if target is None:
        return Refusal("strike_alone", "Cards strike the deck one at a time.")
    if target not in targets:
        return Refusal("bad_target", f"{duel.named(target)} is not on the other field.")
    card, brought = duel.cards[target], power(duel.cards, attackers, target)
    return Refusal("too_weak", f"Beating {card.name} takes more than {card.level}, and this attack has {brought}.")


def _not_on_field(duel: DuelState, card_ids: tuple[Any, ...]) -> Refusal | None:
    field = duel.players[duel.turn].field
    for card_id in Counter(card_ids) - Counter(field):
        return Refusal(
            "not_on_field", f"Your field has {'too few of' if card_id in field else 'no'} {duel.named(card_id)}."
        )
    return None
