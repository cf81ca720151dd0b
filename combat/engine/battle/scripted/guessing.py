"""A battle rebuilt from its player's view, for a bot that is given nothing else."""

from cards.library.battle import write_effect

from ...protocol import Json
from ..fighters import NUMBERS
from ..setup import BattleSetup, EnemyDefinition
from .game import ScriptedBattle
from .state import COOLING, Combatant, State

#: By pile: its key in the view.
_PILES = {"hand": "hand", "draw_pile": "undrawn", "discard_pile": "discard_pile", "exhaust_pile": "exhaust_pile"}


def guess_battle(setup: BattleSetup, view: Json, played: int) -> ScriptedBattle:
    """What the view leaves out is as at a fight's start. Raises a LookupError if the view is not of this setup."""
    state, seen = State(setup, 0), view["player"]
    state.round, state.picks, state.played = view["round"], view["picks"], played
    for pile, key in _PILES.items():
        state.fill(state.piles[pile], (setup.cards[card_id] for card_id in seen.get(key, ())))
    for card in seen["cooling"]:
        state.fill(state.piles[COOLING], [setup.cards[card["id"]]])
        state.piles[COOLING][-1].due = state.round + card["rounds"]
    unmatched = list(state.hand)
    for shown in view.get("copies", {}).values():
        if copy := next((card for card in unmatched if card.id == shown["id"]), None):
            copy.cost, copy.counter = shown["cost"], shown["counter"]
            unmatched.remove(copy)
    tallies = [name for name in state.player.doses if state.mechanics.statuses[name].declared.always]
    state.player, start = _fighter(seen), state.player
    for name in tallies:
        state.player.set_doses(name, start.doses[name])
    state.enemies = [_enemy(setup, enemy) for enemy in view["enemies"]]
    return ScriptedBattle.resume(setup, {"scripted": {"state": state.save(), "step": [], "choices": []}})


def _fighter(seen: Json) -> Combatant:
    fighter = Combatant(seen["name"], **{key: seen.get(key, 0) for key in NUMBERS})
    fighter.start_with((dose["type"], dose["value"], dose["duration"]) for dose in seen["statuses"])
    return fighter


def _enemy(setup: BattleSetup, seen: Json) -> Combatant:
    enemy = _fighter(seen)
    kinds = {definition.name: kind for kind, definition in enumerate(setup.roster)}
    kinds |= {name: kind for kind, name in enumerate(setup.enemy_names)}
    # A summoned namesake has a letter after its name.
    enemy.kind = kinds[enemy.name if enemy.name in kinds else enemy.name.rpartition(" ")[0]]
    if seen["intent"]:
        enemy.intent = enemy.chosen = _place_of_move(setup.roster[enemy.kind], seen["intent"])
    return enemy


def _place_of_move(definition: EnemyDefinition, intent: Json) -> int:
    for place, move in enumerate(definition.moves):
        is_shown = write_effect(move.effect) == intent if move.effect else move.name == intent.get("name")
        if is_shown:
            return place
    raise LookupError(f"{definition.name} has no such move")
