"""Checking battle cards, and the rules of a whole list of cards.

Each takes a rulebook, or the name of a format. None accepts whatever either released format accepts.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator

from . import battle, limits
from .definitions import CardDefinition, EffectDefinition, Effects, Format
from .problems import Problem, show
from .rulebook import Duration, Rules, rulebook_for
from .rulebook.effect_lists import effect_types_of, needs_extended
from .values import appearance, id_fault, invisible_fault

#: As a command words it. Such problems have the code EXTENDED_ONLY.
NEEDS_EXTENDED = needs_extended().message


def faults(**by_key: str | None) -> Iterator[Problem]:
    """The value rules' verdicts as problems, each on its key."""
    return (Problem(fault, (key,)) for key, fault in by_key.items() if fault)


def validate_card(card: CardDefinition, format: Rules, *, draft: bool = False) -> Iterator[Problem]:
    return iter(battle.record(format, draft).problems(card))


def validate_effects(effects: Effects, target: str, format: Rules, *, draft: bool = False) -> Iterator[Problem]:
    if fault := battle.record(format, draft).by_key["effects"].fault(effects):
        yield Problem(fault, ("effects",))
        return
    for index, effect in enumerate(effects):
        for problem in validate_effect(effect, format, target):
            yield problem.under("effects", index)


def validate_effect(effect: object, format: Rules, target: str | None = None) -> Iterator[Problem]:
    types = effect_types_of(rulebook_for(format))
    yield from types.problems(effect)
    if problem := types.target_problem(effect, target):
        yield problem


def place_in_list(index: int, card_id: object, name: str = "cards") -> str:
    return f"{name}[{index}] ({card_id})" if not id_fault(card_id) else f"{name}[{index}]"


def repeated_ids(ids: Iterable[object], place: Callable[[int], str]) -> dict[int, Problem]:
    """For each index whose id came earlier too, a problem that names the earlier place."""
    first: dict[str, int] = {}
    repeats = {}
    for index, id_ in enumerate(ids):
        if not isinstance(id_, str) or not id_:
            continue
        if id_ in first:
            repeats[index] = Problem(f"{show(id_)} is already the id of {place(first[id_])}", ("id",))
        else:
            first[id_] = index
    return repeats


def lookalike_faults(new_ids: Iterable[str], all_ids: Iterable[str]) -> dict[str, str]:
    """For each new id that looks just like another id, what sets the two apart."""
    alike = defaultdict(list)
    for each in all_ids:
        alike[appearance(each)].append(each)
    found = {}
    for new in new_ids:
        if twin := next((other for other in alike[appearance(new)] if other != new), None):
            if hidden := invisible_fault(new):
                found[new] = f"{hidden}, and so only looks like the id {show(twin)}: type it again"
            else:
                cause = invisible_fault(twin) or "has its accents encoded in another way"
                found[new] = f"looks just like the id {show(twin)}, which {cause}: make the two the same"
    return found


def size_fault(cards: int) -> str | None:
    return f"has {cards:,} cards, and the limit is {limits.CARDS:,}" if cards > limits.CARDS else None


def detect_format(cards: Iterable[CardDefinition]) -> Format:
    """Extended if a card has lore, an upgrade or an added effect type. A timed HEAL is not enough."""
    added = tuple(rulebook_for(Format.EXTENDED).effects.keys() - rulebook_for(Format.BASE).effects.keys())
    for card in cards:
        if card.lore is not None or card.upgrade is not None or any(e.type in added for e in _effects(card)):
            return Format.EXTENDED
    return Format.BASE


def fitting_format(cards: Iterable[CardDefinition]) -> Format:
    """The first format that has all that the cards use, which includes a timed HEAL."""
    cards = list(cards)
    timed = tuple(name for name, kind in rulebook_for(None).effects.items() if kind.duration is Duration.OPTIONAL)
    has_timed = any(effect.type in timed and effect.duration for card in cards for effect in _effects(card))
    return Format.EXTENDED if has_timed else detect_format(cards)


def _effects(card: CardDefinition) -> list[EffectDefinition]:
    """The effects that could be read, as the card may be invalid."""
    effects = card.effects if isinstance(card.effects, tuple) else ()
    return [effect for effect in effects if isinstance(effect, EffectDefinition)]
