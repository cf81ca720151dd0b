"""Each rule holds in the same way for a file, for a model in a shell, and for the admin's own form."""

import jsonschema
import pytest
from django.core.exceptions import ValidationError
from django.db import IntegrityError

from cards.library import Format
from cards.library.reader import read_json
from cards.library.schema import file_schema
from cards.library.shapes import SHAPES
from cards.models import MODELS, Card, Effect
from tests.forms import card_form
from tests.samples import add_cards, card, duel_card, effect, file_of, gwent_card, library, set_format, upgrade

pytestmark = pytest.mark.django_db


def with_effect(*values, **changes):
    return card(effects=[effect(*values)], **changes)


# The ruleset or format, the card, the place in the file, the model's field, and words of the message.
BROKEN = [
    ("base", card(" "), "id", "game_id", "blank"),
    ("base", card("jab "), "id", "game_id", "whitespace"),
    ("base", card("a\tb"), "id", "game_id", "control character"),
    ("base", card("x" * 201), "id", "game_id", "limit is 200"),
    ("base", card(name="  "), "name", "name", "blank"),
    ("base", card(name="a\x1b"), "name", "name", "control character"),
    ("base", card(name="x" * 201), "name", "name", "limit is 200"),
    ("base", card(description="x" * 10_001), "description", "description", "limit is 10,000"),
    ("base", card(cost=-1), "cost", "cost", "0 or more"),
    ("base", card(cost=2**31), "cost", "cost", "at most 2,147,483,647"),
    ("base", card(cost=None), "cost", "cost", "required"),
    ("base", card(type="DEFENCE"), "type", "type", "SKILL with BLOCK"),
    ("base", card(rarity="RAER"), "rarity", "rarity", "Did you mean RARE"),
    ("base", card(target="ALLY"), "target", "target", "value"),
    ("base", card(texturePath=" "), "texturePath", "texture_path", "blank"),
    ("base", card(texturePath="/a.png"), "texturePath", "texture_path", "inside the game's assets"),
    ("base", card(texturePath="C:/a.png"), "texturePath", "texture_path", "inside the game's assets"),
    ("base", card(texturePath="a/../../b.png"), "texturePath", "texture_path", "inside the game's assets"),
    ("base", card(texturePath="x" * 501), "texturePath", "texture_path", "limit is 500"),
    ("base", card(lore="Old."), "lore", "lore", "extended format"),
    ("base", card(upgrade=upgrade()), "upgrade", "upgrade_name", "extended format"),
    ("base", with_effect("DAMAGE", 0), "effects[0].value", "value", "1 or more"),
    ("base", with_effect("DAMAGE", 2**31), "effects[0].value", "value", "at most"),
    ("base", with_effect("DAMAGE", 1, 2), "effects[0].duration", "duration", "duration of 0"),
    ("base", with_effect("POISON", 1, 0), "effects[0].duration", "duration", "at least 1 turn"),
    ("base", with_effect("POISON", 1, -1), "effects[0].duration", "duration", "0 or more"),
    ("base", with_effect("HEAL", 1, 2, target="SELF"), "effects[0].duration", "duration", "--format extended"),
    ("base", with_effect("PIERCE"), "effects[0].type", "type", "extended format"),
    ("base", with_effect("BURN"), "effects[0].type", "type", "value"),
    ("extended", with_effect("BLOCK"), "effects[0].type", "type", "targets SINGLE_ENEMY"),
    ("extended", card(target="SELF"), "effects[0].type", "type", "targets SELF"),
    ("extended", card(lore="x" * 10_001), "lore", "lore", "limit is 10,000"),
    ("extended", card(upgrade=upgrade(name="")), "upgrade.name", "upgrade_name", "blank"),
    ("extended", card(upgrade=upgrade(description=" ")), "upgrade.description", "upgrade_description", "blank"),
    ("extended", card(upgrade=upgrade(cost=-1)), "upgrade.cost", "upgrade_cost", "0 or more"),
    ("extended", card(upgrade=upgrade(rarity="")), "upgrade.rarity", "upgrade_rarity", "required"),
    ("gwent", gwent_card(strength=0), "strength", "strength", "at least 1"),
    ("gwent", gwent_card(ability="FOG"), "ability", "ability", "MORALE or BOND"),
    ("gwent", gwent_card(type="WEATHER", ability="FOG"), "strength", "strength", "strength of 0"),
    ("gwent", gwent_card(type="WEATHER", strength=0), "ability", "ability", "weather card needs one of"),
    ("gwent", gwent_card(texturePath="../a.png"), "texturePath", "texture_path", "inside the game's assets"),
    ("duel", duel_card(level=5), "level", "level", "at most 4"),
    ("duel", duel_card(level=0), "level", "level", "1 or more"),
    ("duel", duel_card(elements=[]), "elements", "elements", "at least one element"),
    ("duel", duel_card(elements=["FIRE", "MUD"]), "elements[1]", "elements", "value"),
]


@pytest.fixture(params=BROKEN, ids=[f"{case[0]}-{case[2]}-{case[4]}" for case in BROKEN])
def broken(request):
    kind, data, *rest = request.param
    format = Format.EXTENDED if kind == "extended" else Format.BASE
    set_format(format)
    return kind if kind in SHAPES else "battle", format, data, *rest


def test_a_file_is_refused_at_the_place(broken):
    ruleset, format, data, place, _, words = broken
    [error] = [p for p in read_json(file_of(data), SHAPES[ruleset]).problems(format) if p.is_error]
    assert error.place.endswith(f" {place}")
    assert words in error.message


def test_the_schema_refuses_it_too(broken):
    ruleset, format, data, *_ = broken
    assert not jsonschema.Draft202012Validator(file_schema(SHAPES[ruleset], format)).is_valid({"cards": [data]})


def test_full_clean_puts_the_error_on_the_field(broken):
    ruleset, _, data, place, field, words = broken
    model, made = MODELS[ruleset], SHAPES[ruleset].from_json(data)
    texts = {"description": made.description or "", "texture_path": made.texture_path or ""}
    row = model(game_id=made.id, name=made.name, **texts, **model.values_for(made))
    with pytest.raises(ValidationError) as raised:
        (Effect(card=row, **data["effects"][0]) if place.startswith("effects") else row).full_clean(exclude=["card"])
    assert list(raised.value.message_dict) == [field]
    assert words.lower() in raised.value.messages[0].lower()


def test_the_admin_puts_the_error_on_the_field(broken, admin_client):
    ruleset, _, data, place, field, _ = broken
    valid = {"battle": card(), "gwent": gwent_card(), "duel": duel_card()}[ruleset]
    [row] = add_cards(valid, ruleset=ruleset)
    context = card_form(admin_client, row).fill_card(data).post().context
    form = context["inline_admin_formsets"][0].formset[0] if place.startswith("effects") else context["adminform"].form
    assert list(form.errors) == [field]
    assert library(ruleset) == [valid]


@pytest.mark.parametrize(("effects", "words"), [([], "at least one effect"), ([effect()] * 33, "limit is 32")])
def test_the_number_of_effects_is_bounded_everywhere(effects, words, admin_client):
    assert words in str(read_json(file_of(card(effects=effects)), SHAPES["battle"]).problems(Format.BASE)[0])
    assert words in card_form(admin_client).fill_card(card(effects=effects)).refused().text
    [row] = add_cards(card())
    row.effects.all().delete()
    Effect.objects.bulk_create(Effect(card=row, **values) for values in effects)
    with pytest.raises(ValidationError, match=words):
        row.full_clean()


def test_a_saved_card_is_checked_against_its_saved_effects():
    [row] = add_cards(card(lore="Old."))
    row.target = "SELF"
    with pytest.raises(ValidationError, match="DAMAGE is harmful"):
        row.full_clean()


def test_an_id_is_unique_but_case_sensitive(admin_client):
    add_cards(card("strike"))
    assert "already exists" in card_form(admin_client).fill_card(card("strike")).refused().text
    card_form(admin_client).fill_card(card("Strike")).save()


@pytest.mark.parametrize(
    "write",
    [
        lambda: Card.objects.update(cost=-1),
        lambda: Card.objects.update(type="DEFENCE"),
        lambda: Card.objects.update(name=""),
        lambda: Effect.objects.update(value=0),
        lambda: Effect.objects.update(type="POISON"),
    ],
)
def test_the_database_backs_up_the_single_row_rules(write):
    add_cards(card())
    with pytest.raises(IntegrityError):
        write()
