"""Cards for tests, as they stand in a file."""

import io
import json

from PIL import Image

from cards import store
from cards.library.reader import read_entries
from cards.library.shapes import SHAPES, to_json
from cards.models import MODELS, Artwork, Card, Library, Source, Stored


def effect(type="DAMAGE", value=6, duration=0):
    return {"type": type, "value": value, "duration": duration}


def card(id="jab", **changes):
    return {
        "id": id,
        "name": "Jab",
        "description": "Deal 6 damage.",
        "cost": 1,
        "type": "ATTACK",
        "rarity": "COMMON",
        "target": "SINGLE_ENEMY",
        "effects": [effect()],
        "texturePath": "images/cards/jab.png",
    } | changes


def upgrade(**changes):
    data = {"name": "Jab+", "description": "Deal 9 damage.", "cost": 1, "rarity": "COMMON"}
    return data | {"effects": [effect(value=9)]} | changes


def gwent_card(id="pike", **changes):
    return {"id": id, "name": "Pike", "type": "MELEE", "strength": 5, "ability": None} | changes


def duel_card(id="spark", **changes):
    return {"id": id, "name": "Spark", "level": 1, "elements": ["FIRE"]} | changes


def file_of(*cards):
    return json.dumps({"cards": cards}).encode()


def definition(data, ruleset="battle"):
    return SHAPES[ruleset].from_json(data)


def add_cards(*cards, ruleset="battle", draft=False):
    """Puts cards in the library, switching it to the extended format if they need it, and returns their rows."""
    file, model = read_entries(cards, SHAPES[ruleset]), MODELS[ruleset]
    with store.change() as change:
        current = model.objects.stored()
        plan = store.Plan.between(ruleset, current, [*current, *(Stored(card, draft) for card in file.cards)])
        if file.format == "extended" != change.library.format:
            plan.format = file.format
        change.apply(plan)
    return list(model.objects.all()[len(current) :])


def library(ruleset="battle"):
    """The cards that an export would hold."""
    return [to_json(stored.card) for stored in MODELS[ruleset].objects.published().stored()]


def ids(ruleset="battle"):
    return list(MODELS[ruleset].objects.values_list("game_id", flat=True))


def many_cards(size):
    """Valid cards with two effects each, and varied numbers."""
    return [
        card(
            f"card_{n}",
            name=f"Card {n}",
            description=f"Deal {n % 30 + 1} damage. Apply {n % 7 + 1} Poison for 3 turns.",
            cost=n % 4,
            effects=[effect(value=n % 30 + 1), effect("POISON", n % 7 + 1, 3)],
        )
        for n in range(size)
    ]


def picture(colour="red", format="PNG", size=(8, 8)):
    out = io.BytesIO()
    Image.new("RGB", size, colour).save(out, format)
    return out.getvalue()


def upload_art(card_id, content):
    artwork = Artwork.from_bytes(content)
    artwork.save()
    edit(card_id, artwork=artwork)


def edit(card_id, user=None, **values):
    """Changes a battle card's own fields, as the admin would."""
    with store.change(user, Source.ADMIN):
        Card.objects.filter(game_id=card_id).update(**values)


def set_format(format):
    Library.objects.update_or_create(pk=1, defaults={"format": format})
