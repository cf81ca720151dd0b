"""Rules text and design warnings under a rulebook."""

import pytest
from hypothesis import given, settings

from cards.library.definitions import EffectDefinition as Effect
from cards.library.design import Review, text_warnings
from cards.library.reader import read_entries
from cards.library.rulebook import read_rulebook
from cards.library.shapes import BATTLE
from cards.library.text import check_target, check_text, correct_text, follow_effects, rewrite_text, sentence_for
from tests.rulebooks import RULES, games, rulebook
from tests.samples import card, effect

SUMMON = {
    "type": "SUMMON",
    "helpful": True,
    "text": "Add {value} {token} to your hand.",
    "params": [{"key": "token", "kind": "card"}],
}
BURN = {"type": "BURN", "text": "Apply {value} Burn{to} for {turns}.", "duration": "always", "nouns": ["burn", "fire"]}
BOOK = rulebook(
    effects=[*RULES["effects"], SUMMON, BURN],
    allow=["mixed_targets", "effect_targets", "partial_upgrades", "negative_cost"],
)
DRAW, FLURRY, HIT = Effect("DRAW", 2), Effect("FLURRY", 3, params={"times": 4}), Effect("DAMAGE", 3)
WAVES = Effect("SUMMON", 2, params={"token": "iron_wave"})


@pytest.mark.parametrize(
    ("one", "sentence"),
    [
        (Effect("DRAW", 1), "Draw 1 card."),
        (FLURRY, "Deal 3 damage 4 times."),
        (Effect("FLURRY", 3), "Deal 3 damage 2 times."),
        (WAVES, "Add 2 Iron Wave to your hand."),
        (Effect("DAMAGE", 3, params={"target": "ALL_ENEMIES"}), "Deal 3 damage to all enemies."),
        (Effect("NEVER_{HEARD}", 3), "Never {heard} 3."),
    ],
)
def test_an_effect_is_written_in_its_declared_sentence(one, sentence):
    assert sentence_for(one, "SINGLE_ENEMY", BOOK) == sentence
    assert not check_text(sentence, (one,), BOOK)
    assert not check_target(sentence, "SINGLE_ENEMY", (one,), BOOK)


@pytest.mark.parametrize(
    ("text", "effects"),
    [
        ("Deal 3 damage, then draw two cards.", (HIT, DRAW)),
        ("Deal 3 damage 4 times.", (HIT,) * 4),
        ("Hit 4 times for 3 damage.", (FLURRY,)),
        ("Take 2 cards from your deck.", (DRAW,)),
        ("Draw a card.", (Effect("DRAW", 1),)),
        ("Deal 3 damage. Discard 2 cards.", (HIT,)),
        ("Inflige 3 dégâts 4 fois.", (FLURRY,)),
        ("Add 2 Iron Waves to your hand.", (WAVES,)),
        ("Inflict 3 fire for 2 turns.", (Effect("BURN", 3, 2),)),
    ],
)
def test_other_wordings_pass(text, effects):
    assert check_text(text, effects, BOOK) == ()


@pytest.mark.parametrize(
    ("text", "effects", "fixed"),
    [
        ("Think. Draw 1 card.", (DRAW,), "Think. Draw 2 cards."),
        ("Deal 5 damage 2 times.", (FLURRY,), "Deal 3 damage 4 times."),
        ("Hit 5 times for 3 damage.", (FLURRY,), "Hit 4 times for 3 damage."),
        ("Deal 9 damage and draw 3 cards.", (HIT, DRAW), "Deal 3 damage and draw 2 cards."),
        ("Add 2 Shiv to your hand.", (WAVES,), "Add 2 Iron Wave to your hand."),
        ("Apply 3 Burn for 1 turn.", (Effect("BURN", 3, 2),), "Apply 3 Burn for 2 turns."),
        ("Inflict 4 fire for 2 turns.", (Effect("BURN", 3, 2),), "Inflict 3 fire for 2 turns."),
    ],
)
def test_a_wrong_value_is_noticed_and_fixed(text, effects, fixed):
    assert check_text(text, effects, BOOK)
    assert correct_text(text, effects, BOOK) == fixed
    assert not check_text(fixed, effects, BOOK)


@pytest.mark.parametrize(
    ("text", "effects", "message"),
    [
        ("Deal 3 damage.", (HIT, DRAW), "the text does not mention DRAW 2"),
        ("Deal 3 damage.", (FLURRY,), "the text does not say that FLURRY's times is 4"),
        ("Deal 3 damage. Draw 2 cards.", (HIT,), "the text promises DRAW, but the card has no such effect"),
        ("Deal 3 damage. Draw 2 cards.", (DRAW,), "the text says 3 DAMAGE, but the card has no such effect"),
        ("Draw 2 cards. Draw 2 cards.", (DRAW,), "the text gives DRAW more often than the card has it"),
    ],
)
def test_a_missing_or_removed_effect_is_noticed(text, effects, message):
    assert [mismatch.message for mismatch in check_text(text, effects, BOOK)] == [message]


def test_rewriting_replaces_declared_sentences_and_keeps_flavour():
    assert rewrite_text("Think hard. Draw 1 card.", (FLURRY,), "SELF", BOOK) == "Think hard. Deal 3 damage 4 times."


def test_the_text_follows_a_shifted_value():
    old, new = (HIT, DRAW), (HIT, Effect("DRAW", 1))
    assert follow_effects("Deal 3 damage. Draw 2 cards.", old, new, BOOK) == "Deal 3 damage. Draw 1 card."


@given(games)
@settings(max_examples=60, derandomize=True, deadline=None)
def test_written_text_passes_its_own_check(game):
    rules, entries = game
    for declared in rules["effects"][::2]:
        slots = " and ".join(f"{{{param['key']}}}" for param in declared["params"])
        declared["text"] = f"Deal {{value}} damage{{to}} with {slots}."
    book = read_rulebook(rules)
    cards = read_entries(entries, BATTLE, rulebook=book).cards
    review = Review(cards, book)
    for one in cards:
        list(review.warnings(one))
        for side in (one, one.upgraded()):
            effects = (*side.effects, HIT)
            text = rewrite_text("", effects, side.target, book)
            assert not check_text(text, effects, book)
            assert not check_target(text, side.target, effects, book)


def codes(first, second):
    entries = [card("a", name="A", **first), card("b", name="B", **second)]
    cards = read_entries(entries, BATTLE, rulebook=BOOK).cards
    return {problem.code for problem in Review(cards, BOOK).warnings(cards[0])} - {"text"}


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ({}, {"exhaust": True}, set()),
        ({}, {"exhaust": False, "notes": "Only ours."}, {"duplicate"}),
        ({"cost": 2}, {"cost": 1, "exhaust": True}, set()),
        ({"cost": 2, "exhaust": True}, {"cost": 1, "exhaust": True, "rarity": "BASIC"}, {"worse"}),
        ({"cost": 2}, {"cost": -1}, set()),
        ({"effects": [effect("DRAW", 1)]}, {"effects": [effect("DRAW", 2)]}, set()),
        ({"effects": [effect("DAMAGE", 1)]}, {"effects": [effect("DAMAGE", 1), effect("DRAW", 2)]}, set()),
        ({"effects": [effect("DRAW", 1)], "cost": 2}, {"effects": [effect("DRAW", 1)], "cost": 1}, {"worse"}),
        ({"effects": [effect("FLURRY", 1)]}, {"effects": [effect("FLURRY", 1) | {"times": 3}]}, set()),
        ({"effects": [effect("FLURRY", 1)]}, {"effects": [effect("FLURRY", 1) | {"times": 2}]}, {"duplicate"}),
        ({"upgrade": {"exhaust": True}}, {"tags": ["x"]}, set()),
        ({"upgrade": {"name": "A+"}}, {"tags": ["x"]}, {"upgrade"}),
    ],
)
def test_cards_are_compared_only_in_what_we_can_weigh(first, second, expected):
    assert codes(first, second) == expected


def test_a_partial_upgrade_is_checked_against_the_text_that_it_inherits():
    entry = card(
        "a", description="Draw 2 cards.", effects=[effect("DRAW", 2)], upgrade={"effects": [effect("DRAW", 3)]}
    )
    [one] = read_entries([entry], BATTLE, rulebook=BOOK).cards
    assert [problem.path for problem in text_warnings(one, BOOK)] == [("upgrade", "description")]


def test_a_or_an_in_a_declared_sentence_is_the_number_one():
    assert rewrite_text("Draw a card.", (DRAW,), "SELF", BOOK) == "Draw 2 cards."
    assert correct_text("Draw a card.", (DRAW,), BOOK) == "Draw 2 cards."


def test_a_sentence_with_a_choice_promises_its_effect_only_with_one_of_the_choices():
    gain = {"type": "GAIN", "text": "Earn {value} {status}.", "params": [{"key": "status", "kind": "status"}]}
    book = rulebook(effects=[gain])
    assert check_text("Deal 3 damage. Earn 2 Healing.", (HIT,), book)
    assert not check_text("Deal 3 damage. Earn 2 gold.", (HIT,), book)
    assert rewrite_text("Earn a name. Deal 9 damage.", (HIT,), "SINGLE_ENEMY", book) == "Earn a name. Deal 3 damage."
