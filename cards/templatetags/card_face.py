"""`{% card_face definition %}`: the one card face, for the form, the gallery and the table. Needs cards/face.css."""

import zlib
from collections.abc import Sequence
from functools import cached_property
from typing import Any, NotRequired, TypedDict
from urllib.parse import urlencode

from django import template
from django.urls import reverse

from cards.assets import AssetsFolder, configured_folder
from cards.library.definitions import CARD_TYPES, RARITIES, CardDefinition, label
from cards.library.face import FULL_SIZE, marks, name_classes, paragraphs, shown_cost, text_size
from cards.library.rulebook import Rulebook
from cards.library.rulebook.layout import NONE, Layout
from cards.library.shapes import Definition, shape_of
from cards.library.text.writing import rules_for
from cards.models import MODELS, Library

register = template.Library()
register.filter("label", label)

# Line drawings on a 24 × 24 grid, for the cards that have no picture.
_SWORD = "M20 4l-1 5-9 8-3-3 8-9zM5 12l7 7M8.5 15.5L4 20"
_SHIELD = "M12 3l7 3v6c0 4-3 7-7 9-4-2-7-5-7-9V6zM12 7v10"
_DROP = "M12 3c3 4 6 7 6 11a6 6 0 0 1-12 0c0-4 3-7 6-11zM9 14a3 3 0 0 0 3 3"
_SUN = "M8 12a4 4 0 1 0 8 0 4 4 0 1 0-8 0M12 2v3M12 19v3M2 12h3M19 12h3M5 5l2 2M17 17l2 2M5 19l2-2M17 7l2-2"
_WIND = "M3 9h11a3 3 0 1 0-3-3M3 13h16a3 3 0 1 1-3 3M3 17h7"
EMBLEMS = {
    "DAMAGE": _SWORD,
    "BLOCK": _SHIELD,
    "HEAL": "M12 20C6 16 3 12 3 9a4.5 4.5 0 0 1 9-1 4.5 4.5 0 0 1 9 1c0 3-3 7-9 11z",
    "POISON": "M9 3h6M10 3v6l-5 10a1.5 1.5 0 0 0 1 2h12a1.5 1.5 0 0 0 1-2L14 9V3M7 15h10",
    "VULNERABLE": "M5 12a7 7 0 1 0 14 0 7 7 0 1 0-14 0M12 2v6M12 16v6M2 12h6M16 12h6",
    "FEEBLE": "M6 5l6 6 6-6M6 12l6 6 6-6",
    "STRENGTH": "M6 12l6-6 6 6M6 19l6-6 6 6",
    "PIERCE": "M4 20L20 4M13 4h7v7M4 16h4v4",
    "SUNDER": "M12 3l7 3v6c0 4-3 7-7 9-4-2-7-5-7-9V6zM13 4l-3 6 4 3-2 7",
    "FORTIFY": "M5 21V4h3v3h2V4h4v3h2V4h3v17zM10 21v-5a2 2 0 0 1 4 0v5",
    "ENERGY_GAIN": "M14 2L5 14h6l-1 8 9-12h-6z",
    "CLEANSE": _SUN,
    "MELEE": _SWORD,
    "RANGED": "M7 3c11 2 11 16 0 18zM3 12h18M18 9l3 3-3 3",
    "SIEGE": "M3 17h18M6 17l12-11M16 4a2 2 0 1 0 4 2M5 20a1 1 0 1 0 2 0M17 20a1 1 0 1 0 2 0M12 12l4 5",
    "FROST": "M12 2v20M3 7l18 10M3 17L21 7M9 4l3 2 3-2M9 20l3-2 3 2",
    "FOG": "M4 7h13M7 11h14M3 15h14M8 19h11",
    "RAIN": "M7 14a4 4 0 0 1 0-8 5 5 0 0 1 10 1 3.5 3.5 0 0 1 0 7zM8 17l-1 3M13 17l-1 3M18 17l-1 3",
    "CLEAR": _SUN,
    "FIRE": "M12 2c1 5 7 7 7 13a7 7 0 0 1-14 0c0-2 1-4 3-6 0 2 1 3 2 3 1-3 0-6 2-10z",
    "AIR": _WIND,
    "EARTH": "M2 20L9 6l4 8 3-4 6 10zM7 10l2 2 2-2",
    "WATER": _DROP,
}


class Pictures:
    """Finds the cards' pictures for one page, in one query a ruleset, and reads the rulebook once."""

    def __init__(self) -> None:
        self._uploads: dict[str, dict[str, str]] = {}

    @cached_property
    def folder(self) -> AssetsFolder | None:
        return configured_folder()

    @cached_property
    def rulebook(self) -> Rulebook:
        return Library.current().rulebook

    def upload(self, card: Definition) -> str | None:
        ruleset = shape_of(card).ruleset
        if ruleset not in self._uploads:
            self._uploads[ruleset] = dict(
                MODELS[ruleset].objects.exclude(artwork=None).values_list("game_id", "artwork")
            )
        return self._uploads[ruleset].get(card.id)

    def url(self, card: Definition, upload: str | None) -> str | None:
        if upload:
            return reverse("cards:upload", args=[upload])
        if self.folder and card.texture_path and self.folder.picture(card.texture_path):
            return f"{reverse('cards:asset')}?{urlencode({'path': card.texture_path})}"
        return None


@register.inclusion_tag("cards/face.html", takes_context=True)
def card_face(context: template.Context, card: Any, **options: Any) -> dict[str, Any]:
    """Draws a card.

    Options: `upload`, the picture's SHA-256 or None, where it is not the saved card's; `draft`; `upgraded`;
    and `rulebook`, where it is not the library's.
    """
    page = context.get("request") or context.render_context
    pictures: Pictures = vars(page).setdefault("card_pictures", Pictures())
    seed = zlib.crc32(str(card.id).encode(errors="replace"))
    face = _DETAILS[shape_of(card).ruleset](card)
    texts = paragraphs(card)
    by_rulebook: dict[str, Any] = {}
    if isinstance(card, CardDefinition):
        rulebook = options.get("rulebook") or pictures.rulebook
        by_rulebook = {"marks": marks(card, rulebook), "number": shown_cost(card, rulebook)}
        if rulebook.layout:
            by_rulebook |= _in_the_games_terms(card, rulebook.layout)
            texts = texts if rulebook.layout.has("description") else [rules_for(card.effects, card.target, rulebook)]
    size = text_size(texts)
    return {
        **options,
        **face,
        **by_rulebook,
        "card": card,
        "picture": pictures.url(card, options["upload"] if "upload" in options else pictures.upload(card)),
        "emblem": EMBLEMS.get(face["emblem"] or "", _SUN),
        "name_classes": name_classes(card.name or ""),
        "paragraphs": texts,
        "text_size": "" if size == FULL_SIZE else str(size),
        "hue": seed % 50 - 25,
        "hills": [_hill_heights(seed, layer) for layer in (0, 1)],
    }


def _hill_heights(seed: int, layer: int) -> list[int]:
    """The five points of a skyline behind the emblem, each taken from other bits of the seed. Layer 1 is nearer."""
    baseline = 38 + 9 * layer
    return [baseline + (seed >> (3 * step + layer)) % 12 for step in range(5)]


class _Details(TypedDict):
    """What differs between the faces of the rulesets."""

    number: int | None
    number_name: str
    colour: str | None
    kinds: Sequence[str | None]
    emblem: str | None
    rarity: NotRequired[str]
    type_hue: NotRequired[str]
    rarity_hue: NotRequired[str]


def _battle(card: Any) -> _Details:
    return {
        "number": card.cost,
        "number_name": "Cost",
        "colour": card.type,
        "kinds": [card.type, card.target],
        "rarity": card.rarity,
        "type_hue": _own_hue(card.type, CARD_TYPES),
        "rarity_hue": _own_hue(card.rarity, (*RARITIES, "BASIC", "STARTER")),
        "emblem": card.effects[0].type if card.effects else None,
    }


def _in_the_games_terms(card: CardDefinition, layout: Layout) -> dict[str, Any]:
    """The details that a layout hides or spells in its own way."""
    details: dict[str, Any] = {
        "kinds": [None if card.type == NONE else card.type, card.target if layout.has("target") else None],
        "rarity": "" if card.rarity == NONE else card.rarity,
    }
    if not layout.has("cost"):
        details["number"] = None
    elif str(card.cost) in layout.spelling["cost"].all:
        details["number"] = layout.cost_label(card.cost)
    return details


def _own_hue(name: str, styled: tuple[str, ...]) -> str:
    """A hue that stays with a rulebook's own type or rarity. Empty for one that the stylesheet colours."""
    return "" if not name or name in styled else str(zlib.crc32(name.encode(errors="replace")) % 360)


def _gwent(card: Any) -> _Details:
    weather = card.type == "WEATHER"
    return {
        "number": None if weather else card.strength,
        "number_name": "Strength",
        "colour": card.type,
        "kinds": [card.type, card.ability],
        "emblem": card.ability if weather else card.type,
    }


def _duel(card: Any) -> _Details:
    element = card.elements[0] if card.elements else None
    return {"number": card.level, "number_name": "Level", "colour": element, "kinds": card.elements, "emblem": element}


_DETAILS = {"battle": _battle, "gwent": _gwent, "duel": _duel}
