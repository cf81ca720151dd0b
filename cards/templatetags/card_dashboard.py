"""`{% card_dashboard %}`: the library at a glance, on the admin's home page."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any
from urllib.parse import urlencode

from django import template

from cards import store
from cards.library import CardDefinition, Rulebook
from cards.library.definitions import label
from cards.library.face import shown_cost
from cards.library.shapes import BATTLE
from cards.models import MODELS, Change, Library
from cards.store.guesses import unsettled
from cards.store.warnings import open_warnings

register = template.Library()
TOP_COST = 6  # Higher costs share the curve's last column.
SHOWN = 8
MOST_BARS = 12


@dataclass
class Bar:
    label: str
    cards: int
    query: str
    percent: int = 0


def _scaled(bars: Iterable[Bar]) -> list[Bar]:
    bars = list(bars)
    most = max((bar.cards for bar in bars), default=0)
    for bar in bars:
        bar.percent = 100 * bar.cards // max(1, most)
    return bars


def _mix(values: Iterable[str], constants: Iterable[str], parameter: str) -> list[Bar]:
    counts = Counter(values)
    return _scaled(Bar(label(constant), counts[constant], urlencode({parameter: constant})) for constant in constants)


def _longest(bars: list[Bar]) -> list[Bar]:
    """All the bars if they are few, or else the longest of them."""
    return bars if len(bars) <= MOST_BARS else sorted(bars, key=lambda bar: -bar.cards)[:MOST_BARS]


def _cost_curve(cards: Sequence[CardDefinition], rulebook: Rulebook) -> list[Bar]:
    costs = Counter(min(card.cost, TOP_COST) for card in cards)
    bars = []
    if negative := [card for card in cards if card.cost < 0]:
        is_x = all(shown_cost(card, rulebook) == "X" for card in negative)
        bars.append(Bar("X" if is_x else "<0", len(negative), "cost__lt=0"))
    bars += (Bar(str(cost), costs[cost], f"cost={cost}") for cost in range(TOP_COST))
    bars.append(Bar(f"{TOP_COST}+", costs[TOP_COST], f"cost__gte={TOP_COST}"))
    return _scaled(bars)


def _mixes(cards: Sequence[CardDefinition], rulebook: Rulebook) -> dict[str, list[Bar]]:
    """The charts of how many cards have each type, rarity and effect, by title."""
    layout, mixes = rulebook.layout, {}
    if not layout or layout.has("type"):
        mixes["Types"] = _mix((card.type for card in cards), rulebook.types, "type__exact")
    if not layout or layout.has("rarity"):
        mixes["Rarities"] = _mix((card.rarity for card in cards), rulebook.rarities, "rarity__exact")
    used: list[str] = []
    for card in cards:
        used += {effect.type for effect in (*card.effects, *card.upgraded().effects)}
    mixes["Effect use"] = _longest(_mix(used, rulebook.effects, "effect"))
    return mixes


@register.inclusion_tag("admin/cards/dashboard.html", takes_context=True)
def card_dashboard(context: template.Context) -> dict[str, Any]:
    stored, library = store.all_cards(BATTLE.ruleset), Library.current()
    cards = [each.card for each in stored]
    return {
        "csrf_token": context.get("csrf_token"),
        "unsettled": unsettled(cards, library.rulebook),
        "perms": context["perms"],
        "library": library,
        "total": len(cards),
        "drafts": sum(each.draft for each in stored),
        "curve": _cost_curve(cards, library.rulebook),
        "mixes": _mixes(cards, library.rulebook),
        "warned": list(filter(None, map(_warned, MODELS))),
        "changes": Change.objects.defer("moves")[:SHOWN],
    }


def _warned(ruleset: str) -> dict[str, Any] | None:
    found = open_warnings(ruleset)
    cards = islice((stored for stored in store.all_cards(ruleset) if stored.pk in found), SHOWN)
    listed = [(stored, found[stored.pk][0]) for stored in cards]  # Each with its first warning.
    return {"opts": MODELS[ruleset]._meta, "total": len(found), "cards": listed} if found else None
