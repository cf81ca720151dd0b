from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cards.library import EffectDefinition, load_cards
from cards.library.definitions import TARGETS
from cards.library.text import check_text, correct_text, follow_effects, rewrite_text
from tests.card_strategies import effect_lists, texts


def effects(spelling):
    return tuple(EffectDefinition(name, *map(int, numbers)) for name, *numbers in map(str.split, spelling.split(";")))


@pytest.mark.parametrize(
    ("text", "spelling"),
    [
        ("Hit an enemy for 6.", "DAMAGE 6"),
        ("Deal six damage.", "DAMAGE 6"),
        ("6 dmg", "DAMAGE 6"),
        ("Damage: 6", "DAMAGE 6"),
        ("Inflige 6 dégâts.", "DAMAGE 6"),
        ("Forged in 1066 by 3 smiths. One strike is enough. Deal 6 damage.", "DAMAGE 6"),
        ("It took 100 strikes to forge. Deal 6 damage to 1 enemy.", "DAMAGE 6"),
        ("One good turn deserves another. Gain 5 Block this turn.", "BLOCK 5"),
        ("Prevent the next 5 damage.", "BLOCK 5"),
        ("Block 5 damage.", "BLOCK 5"),
        ("Deal 3 damage twice.", "DAMAGE 3; DAMAGE 3"),
        ("Deal 3 damage 2 times.", "DAMAGE 3; DAMAGE 3"),
        ("Deal 7 damage in two blows.", "DAMAGE 4; DAMAGE 3"),
        ("Restore 6 HP.", "HEAL 6"),
        ("Recover 6 hit points.", "HEAL 6"),
        ("Inflict 3 stacks of poison for two rounds.", "POISON 3 2"),
        ("Deal 3 poison damage each turn for 2 turns.", "POISON 3 2"),
        ("Poison an enemy: it loses 3 health a turn for 2 turns.", "POISON 3 2"),
        ("For 2 turns, enemies are Vulnerable and take 50% more damage.", "VULNERABLE 1 2"),
        ("Apply 2 Vulnerable.", "VULNERABLE 1 2"),
        ("Apply 3 Poison. Lasts 2 turns.", "POISON 3 2"),
        ("Your attacks deal 2 more damage.", "STRENGTH 2"),
        ("Deal 4 damage and poison the enemy.", "DAMAGE 4; POISON 3 2"),
        ("Deal 10 piercing damage, then strike again.", "PIERCE 10; DAMAGE 4"),
        ("+2 Strength", "STRENGTH 2"),
        ("Deal 4 damage and apply 3 Poison for 2 turns, then Feeble for 1 turn.", "DAMAGE 4; POISON 3 2; FEEBLE 1 1"),
    ],
)
def test_rewordings_and_flavour_are_left_alone(text, spelling):
    assert check_text(text, effects(spelling)) == ()


@pytest.mark.parametrize(
    ("text", "spelling", "fixed"),
    [
        ("Forged by 6 smiths. Deal 6 damage.", "DAMAGE 7", "Forged by 6 smiths. Deal 7 damage."),
        ("Deal six damage.", "DAMAGE 7", "Deal 7 damage."),
        ("Hit an enemy for 6.", "DAMAGE 7", "Hit an enemy for 7."),
        ("Apply 3 Poison for 3 turns.", "POISON 3 1", "Apply 3 Poison for 1 turn."),
        ("Apply 3 Poison for 2 turns.", "POISON 2 3", "Apply 2 Poison for 3 turns."),
        ("Gain 4 Block. Heal 3.", "BLOCK 3; HEAL 4", "Gain 3 Block. Heal 4."),
        ("Deal 4 damage. Deal 3 damage.", "DAMAGE 4; DAMAGE 5", "Deal 4 damage. Deal 5 damage."),
    ],
)
def test_a_wrong_number_is_caught_and_fixed(text, spelling, fixed):
    assert check_text(text, effects(spelling))
    assert correct_text(text, effects(spelling)) == fixed
    assert not check_text(fixed, effects(spelling))


@pytest.mark.parametrize(
    ("text", "spelling", "words"),
    [
        ("Deal 4 damage.", "DAMAGE 4; POISON 3 3", "does not mention POISON 3 for 3"),
        ("Deal 4 damage.", "DAMAGE 4; DAMAGE 2", "does not mention DAMAGE 2"),
        ("Just flavour.", "BLOCK 5", "does not mention BLOCK 5"),
        ("Deal 4 damage. Gain 5 Block.", "DAMAGE 4", "5 BLOCK, but the card has no such effect"),
        ("Apply Vulnerable and 2 Poison for 2 turns.", "VULNERABLE 1 2; POISON 2 3", "POISON lasts 3"),
        ("Heal 6 for 3 turns.", "HEAL 6", "no effect lasts that long"),
        ("Heal 6.", "HEAL 6 3", "spread over 3 turns"),
    ],
)
def test_where_it_is_not_clear_there_is_a_warning_and_no_fix(text, spelling, words):
    [mismatch] = check_text(text, effects(spelling))
    assert words in mismatch.message
    assert correct_text(text, effects(spelling)) == text


@pytest.mark.parametrize(
    ("text", "written"),
    [
        ("", "Deal 7 damage to all enemies."),
        ("It bites.", "It bites. Deal 7 damage to all enemies."),
        ("It bites. Gain 2 Block. Apply Feeble.\n“Ouch!”", "It bites. Deal 7 damage to all enemies.\n“Ouch!”"),
        ("Forged by 7 smiths.", "Forged by 7 smiths. Deal 7 damage to all enemies."),
        ("It slept for 7 years.", "It slept for 7 years. Deal 7 damage to all enemies."),
        ("Stab for 7. It stings.", "Deal 7 damage to all enemies. It stings."),
        ("It whispers: deal 4 damage.\nGain 3 Block.\n\nHush.", "It whispers: Deal 7 damage to all enemies.\n\nHush."),
        ("Deal with the devil. Deal 1 damage.", "Deal with the devil. Deal 7 damage to all enemies."),
    ],
)
def test_writing_the_rules_keeps_the_flavour(text, written):
    assert rewrite_text(text, effects("DAMAGE 7"), "ALL_ENEMIES") == written


@given(st.data())
def test_written_text_passes_the_check_and_is_stable(data):
    target = data.draw(st.sampled_from(TARGETS))
    listed = tuple(EffectDefinition(**values) for values in data.draw(effect_lists(target)))
    text = rewrite_text("Old tales tell.", listed, target)
    assert check_text(text, listed) == ()
    assert rewrite_text(text, listed, target) == text


@given(texts)
def test_any_text_can_be_checked(text):
    assert rewrite_text(correct_text(text, effects("POISON 2 2")), effects("BLOCK 1"), "SELF").count("Gain 1 Block.")


def test_each_amount_follows_its_own_effect():
    text = "Deal 3 damage. Deal 4 damage. Apply 3 Poison for 3 turns."
    old, new = effects("DAMAGE 3; DAMAGE 4; POISON 3 3"), effects("DAMAGE 4; DAMAGE 5; POISON 3 3")
    assert follow_effects(text, old, new) == "Deal 4 damage. Deal 5 damage. Apply 3 Poison for 3 turns."


def test_the_games_descriptions_raise_no_alarm_until_a_number_changes(game_files):
    cards = load_cards(game_files / "cards-extended.json")
    sides = [*cards, *(card.upgraded() for card in cards if card.upgrade)]
    assert len(sides) == 48
    for side in sides:
        assert not check_text(side.description, side.effects), side.description
        flavour = side.description.partition(". ")[0]
        if not any(character.isdigit() for character in flavour):
            assert flavour in rewrite_text(side.description, side.effects, side.target)
        for index, effect in enumerate(side.effects):
            names = ["value"] * (effect.type not in ("VULNERABLE", "FEEBLE", "CLEANSE")) + ["duration"] * bool(
                effect.duration
            )
            for changes in (
                {name: number} for name in names for number in range(1, 30) if number != getattr(effect, name)
            ):
                changed = (*side.effects[:index], replace(effect, **changes), *side.effects[index + 1 :])
                assert check_text(side.description, changed), (side.description, changed)


@pytest.mark.parametrize(
    ("text", "spelling", "missed"),
    [
        ("Deal 10 piercing damage.", "PIERCE 10; DAMAGE 11", "DAMAGE 11"),
        ("Poison is a coward's weapon. Deal 4 damage.", "DAMAGE 4; POISON 3 3", "POISON 3 for 3"),
    ],
)
def test_another_effects_words_and_flavour_are_no_mention(text, spelling, missed):
    assert [found.message for found in check_text(text, effects(spelling))] == [f"the text does not mention {missed}"]
