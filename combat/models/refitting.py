"""Carries enemies, encounters and campaigns over to new names in the rulebook, and to cards' new ids."""

from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

from cards.library import Rulebook
from cards.library.battle import write_effect
from cards.library.frozen import frozen, thawed
from cards.library.rulebook.mechanics import Scopes
from cards.library.rulebook.refitting import Refit
from cards.library.rulebook.script_mentions import CARDS, mentions_in
from cards.library.rulebook.script_renames import ScriptRefit
from cards.library.rulebook.terms import Term
from cards.library.scripts import ScriptError
from combat.engine import Json

from .documents import effect_of

_SCOPES = {"script": Scopes.move, "when": Scopes.move_choice, "weight": Scopes.move_choice}


def refitted_data(data: Mapping[str, Any], refit: Refit) -> Json:
    """A document's data with the new names. What is dropped stays, for the store to refuse by name."""
    result = dict(data)
    if "statuses" in data:
        result["statuses"] = [
            status | {"type": refit.name_for(Term("statuses", status["type"])) or status["type"]}
            for status in data["statuses"]
        ]
    if "odds" in data:
        odds: Counter[str] = Counter()
        for line in data["odds"]:
            odds[refit.name_for(Term("rarities", line["rarity"])) or line["rarity"]] += line["weight"]
        result["odds"] = [{"rarity": rarity, "weight": weight} for rarity, weight in odds.items()]
    if "moves" in data:
        scripts = ScriptRefit(refit.old, refit.new, refit.renames)
        result["moves"] = [_move(move, refit, scripts) for move in data["moves"]]
    return result


def cards_named(moves: list[Json], rulebook: Rulebook) -> Iterator[str]:
    """The card ids in these moves' effects and scripts."""
    return _names_in(moves, rulebook, "card", CARDS)


def statuses_named(data: Mapping[str, Any], rulebook: Rulebook) -> Iterator[str]:
    """The statuses that an enemy or an encounter starts with, and those in its moves' effects and scripts."""
    yield from (status["type"] for status in data.get("statuses", ()))
    yield from _names_in(data.get("moves", []), rulebook, "status", "statuses")


def _names_in(moves: list[Json], rulebook: Rulebook, kind: str, group: str) -> Iterator[str]:
    """The values of the effects' parameters of that kind, and the scripts' terms of that group."""
    for move in moves:
        for effect in _effects_of(move):
            yield from (effect[key] for key in _keys_of_kind(effect, rulebook, kind))
        for key, script in _scripts_of(move).items():
            with suppress(ScriptError):
                mentions = mentions_in(script, _SCOPES[key](rulebook.mechanics.scopes))
                yield from (mention.term.name for mention in mentions if mention.term.group == group)


def _move(move: Json, refit: Refit, scripts: ScriptRefit) -> Json:
    effects = [_effect(effect, refit) for effect in _effects_of(move)]
    if "type" in move:
        result = effects[0] | {key: move[key] for key in move if key in _SCOPES}
    else:
        result = move | ({"effects": effects} if effects else {})
    return result | {key: thawed(scripts.script(text, _SCOPES[key])) for key, text in _scripts_of(move).items()}


def _effect(effect: Json, refit: Refit) -> Json:
    ids = {key: refit.name_for(Term(CARDS, effect[key])) for key in _keys_of_kind(effect, refit.old, "card")}
    kept = refit.effects((effect_of(effect | ids),))
    return write_effect(kept[0]) if kept else effect


def _effects_of(move: Json) -> list[Json]:
    if "type" in move:
        return [{key: value for key, value in move.items() if key not in _SCOPES}]
    return list(move.get("effects", ()))


def _scripts_of(move: Json) -> dict[str, Any]:
    return {key: frozen(move[key]) for key in _SCOPES if isinstance(move.get(key), str | list)}


def _keys_of_kind(effect: Json, rulebook: Rulebook, kind: str) -> list[str]:
    declared = (each for each in rulebook.whole.effects if each.type == effect["type"])
    return [param.key for each in declared for param in each.params if param.kind == kind and effect.get(param.key)]
