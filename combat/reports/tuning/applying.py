"""The edit that takes a tuning's suggestions."""

from dataclasses import replace
from typing import NamedTuple

from cards.library import CardLibrary
from cards.library.rulebook import Rulebook
from cards.models import KINDS, MODELS, Library, Stored
from cards.store import Plan
from combat.balance.tuning.enemies import value_of, with_value
from combat.balance.tuning.numbers import numbers_on
from combat.balance.worth import forms_of
from combat.engine import Json
from combat.engine.battle.positions import write_enemy
from combat.models import Enemy

from ..studies import fingerprint


def enemy_fingerprint(entry: Json) -> str:
    return fingerprint(write_enemy(Enemy.define(entry)))


def is_of_enemy(tuning: Json) -> bool:
    """Whether one of a result's tunings is an enemy's, and not a card's."""
    return "target" in tuning


def changes(result: Json) -> list[Json]:
    """The tunings that suggest another value than today's."""
    return [tuning for tuning in result["tunings"] if tuning["suggested"] not in (None, tuning["current"])]


class TuningPlan(NamedTuple):
    plan: Plan
    #: The names of the cards or enemies that it leaves out, because they have changed since they were tuned.
    passed_over: list[str]


def plan_for(result: Json) -> TuningPlan:
    """The plan that takes every suggestion which still applies."""
    rulebook = Library.current().rulebook
    kind = KINDS["enemy" if result["kind"] == "enemy_tuning" else "battle"]
    current = MODELS["battle"].objects.stored() if kind.name == "battle" else kind.read(Enemy.objects.all())
    saved = {stored.card.id: stored for stored in current}
    wanted = dict(saved)
    passed_over = []
    # An upgrade comes after its card, since it may inherit from that.
    for tuning in sorted(changes(result), key=lambda tuning: tuning.get("upgrade", False)):
        key = tuning.get("card", tuning["id"])
        if key not in saved:
            passed_over.append(tuning["name"])
            continue
        if is_of_enemy(tuning):
            edited = _tuned_enemy(saved[key], tuning, rulebook)
        else:
            edited = _tuned_card(saved[key], wanted[key], tuning, rulebook)
        if edited:
            wanted[key] = edited
        elif _saved_value(saved[key], tuning, rulebook) != tuning["suggested"]:
            passed_over.append(tuning["name"])
    return TuningPlan(Plan.between(kind.name, current, list(wanted.values())), passed_over)


def _saved_value(saved: Stored, tuning: Json, rulebook: Rulebook) -> int | None:
    """What the tuned number is today, or None if it is gone."""
    if is_of_enemy(tuning):
        return value_of(Enemy.define(saved.card.to_entry()), tuning["number"], rulebook)
    if tuning["upgrade"] and not saved.card.upgrade:
        return None
    number = numbers_on(saved.card.upgraded() if tuning["upgrade"] else saved.card, rulebook).get(tuning["number"])
    return number.value if number else None


def _tuned_card(saved: Stored, so_far: Stored, tuning: Json, rulebook: Rulebook) -> Stored | None:
    """`so_far`, which has the card's earlier suggestions, with this one too. None if the card was edited since."""
    forms = forms_of(rulebook.for_the_game(saved.card), CardLibrary(()))
    if tuning["fingerprint"] not in [entry.fingerprint for entry in forms]:
        return None
    old = saved.card.upgraded() if tuning["upgrade"] else saved.card
    if not (number := numbers_on(old, rulebook).get(tuning["number"])):
        return None
    new = number.set_on(old, tuning["suggested"], rulebook)
    if not tuning["upgrade"]:
        return replace(so_far, card=new)
    inherited, upgrade = so_far.card.upgraded(), so_far.card.upgrade
    own = {
        key: getattr(new, key)
        for key in ("cost", "effects", "description")
        if getattr(new, key) != getattr(inherited, key)
    }
    fields = {key: value for key, value in new.fields.given.items() if value != inherited.fields.given.get(key)}
    upgrade = replace(upgrade, **own, fields=upgrade.fields.updated(fields))
    return replace(so_far, card=replace(so_far.card, upgrade=upgrade))


def _tuned_enemy(saved: Stored, tuning: Json, rulebook: Rulebook) -> Stored | None:
    """The enemy with the suggested value, or None if it was edited since."""
    entry = saved.card.to_entry()
    if enemy_fingerprint(entry) != tuning["fingerprint"]:
        return None
    enemy = with_value(Enemy.define(entry), tuning["number"], tuning["suggested"], rulebook)
    return replace(saved, card=type(saved.card).from_entry(Enemy.respelled(entry | write_enemy(enemy))))
