"""The text check on effects that are gone, repeats, durations, targets and other languages."""

from dataclasses import replace

import pytest
from hypothesis import given, seed
from hypothesis import strategies as st

from cards.library import EffectDefinition
from cards.library.definitions import TARGETS
from cards.library.effects import EFFECTS
from cards.library.text import check_target, check_text, correct_text, rewrite_text
from tests.card_strategies import effect_lists
from tests.cards.library.test_text import effects


@pytest.mark.parametrize(
    ("text", "spelling", "message"),
    [
        ("Deal 2 damage. Apply Feeble for 1 turn.", "DAMAGE 2", "promises FEEBLE, but the card has no such effect"),
        ("Apply Vulnerable and Feeble for 2 turns.", "VULNERABLE 1 2", "promises FEEBLE"),
        ("Deal 4 damage and poison the enemy.", "DAMAGE 4", "promises POISON"),
        ("Weaken the enemy. Deal 4 damage.", "DAMAGE 4", "promises FEEBLE"),
        ("Gain 3 Block. Remove all your debuffs.", "BLOCK 3", "promises CLEANSE"),
        ("Deal 4 damage. Deal 4 damage.", "DAMAGE 4", "4 DAMAGE twice, but the card has it once"),
        ("Deal 4 damage 3 times.", "DAMAGE 4; DAMAGE 4", "4 DAMAGE 3 times, but the card has it twice"),
        ("Deal 4 damage twice.", "DAMAGE 4", "4 DAMAGE twice, but the card has it once"),
        ("Deal 4 damage.", "DAMAGE 4; DAMAGE 4", "4 DAMAGE once, but the card has it twice"),
        ("Gain 2 Block 2 times.", "BLOCK 2; BLOCK 2; HEAL 2", "does not mention HEAL 2"),
        ("Apply 3 Poison.", "POISON 3 3", "does not say that POISON lasts 3 turns"),
        ("Apply Vulnerable. Apply 2 Poison for 3 turns.", "VULNERABLE 1 2; POISON 2 3", "VULNERABLE lasts 2 turns"),
        ("造成4点伤害。", "DAMAGE 4; POISON 3 3", "does not mention POISON 3"),
    ],
)
def test_text_that_promises_something_else_gets_one_warning(text, spelling, message):
    [mismatch] = check_text(text, effects(spelling))
    assert message in mismatch.message


def test_plain_damage_is_not_piercing():
    assert "10 PIERCE" in check_text("Deal 10 piercing damage.", effects("DAMAGE 10"))[0].message


@pytest.mark.parametrize(
    ("text", "spelling"),
    [
        ("Deal 10 piercing damage, ignoring Block and Armour.", "PIERCE 10"),
        ("Gain strength from your scars. Gain 5 Block.", "BLOCK 5"),
        ("Make every strike count. Strike! Gain 5 Block.", "BLOCK 5"),
        ("Give your life to the cause. Deal 4 damage.", "DAMAGE 4"),
        ("Think twice, then deal 4 damage.", "DAMAGE 4"),
        ("Deal 4 damage, which hurts twice as much.", "DAMAGE 4"),
        ("Gain 5 Block. That 5 Block is all you have.", "BLOCK 5"),
        ("Deal 4 damage, then do it again.", "DAMAGE 4; DAMAGE 4"),
        ("Deal 4 damage x2.", "DAMAGE 4; DAMAGE 4"),
        ("Strike three times for 2 damage.", "DAMAGE 2; DAMAGE 2; DAMAGE 2"),
        ("Deal 4 damage. Deal 4 piercing damage.", "PIERCE 4; DAMAGE 4"),
        ("Deal 3 damage. Deal 4 damage.", "DAMAGE 4; DAMAGE 3"),
        ("Remove 3 armour.", "SUNDER 3"),
        ("Apply Feeble.", "FEEBLE 1 1"),
        ("造成6点伤害。", "DAMAGE 6"),
        ("造成六点伤害。", "DAMAGE 6"),
        ("造成4点伤害2次。", "DAMAGE 4; DAMAGE 4"),
        ("敵に６ダメージを与え、弱体を付与する。", "DAMAGE 6; VULNERABLE 1 2"),
        ("피해를 6 줍니다.", "DAMAGE 6"),
        ("Накладывает уязвимость.", "VULNERABLE 1 2"),
        ("Applique 4 Poison pendant 3 tours et Faiblesse.", "POISON 4 3; FEEBLE 1 1"),
        ("Verursache sechs Schaden.", "DAMAGE 6"),
        ("Dapatkan 5 Block lalu bersihkan diri.", "BLOCK 5; CLEANSE 1"),
    ],
)
def test_true_text_is_left_alone(text, spelling):
    assert check_text(text, effects(spelling)) == ()


@pytest.mark.parametrize(
    ("text", "spelling", "fixed"),
    [
        ("Deal 4 damage. Deal 4 damage.", "DAMAGE 5; DAMAGE 4", "Deal 5 damage. Deal 4 damage."),
        ("Deal 4 damage. Deal 4 damage.", "DAMAGE 4; DAMAGE 5", "Deal 4 damage. Deal 5 damage."),
        ("Deal 3 damage. Deal 4 damage.", "DAMAGE 4; DAMAGE 5", "Deal 4 damage. Deal 5 damage."),
        ("Deal 4 damage 3 times.", "DAMAGE 4; DAMAGE 4", "Deal 4 damage twice."),
        ("Deal 4 damage twice.", "DAMAGE 4; DAMAGE 4; DAMAGE 4", "Deal 4 damage 3 times."),
        ("Deal 4 damage, twice.", "DAMAGE 4", "Deal 4 damage."),
        (
            "Apply 1 Poison for 2 turns. Apply 4 Poison for 2 turns.",
            "POISON 1 3; POISON 4 2",
            "Apply 1 Poison for 3 turns. Apply 4 Poison for 2 turns.",
        ),
        ("造成6点伤害。", "DAMAGE 7", "造成7点伤害。"),
        ("Applique 4 Poison pendant 3 tours.", "POISON 4 2", "Applique 4 Poison pendant 2 tours."),
    ],
)
def test_the_fix_changes_the_number_that_is_wrong(text, spelling, fixed):
    assert correct_text(text, effects(spelling)) == fixed
    assert check_text(fixed, effects(spelling)) == ()


@pytest.mark.parametrize(
    ("text", "target", "words"),
    [
        ("Deal 5 damage to one enemy.", "ALL_ENEMIES", "to one enemy"),
        ("Hit an enemy for 6.", "ALL_ENEMIES", "an enemy"),
        ("Reduce the enemy's armour by 3.", "ALL_ENEMIES", "the enemy"),
        ("Reduce every enemy's armour by 3.", "SINGLE_ENEMY", "every enemy"),
        ("Deal 5 damage to all enemies.", "SINGLE_ENEMY", "to all enemies"),
        ("Deal 5 damage to yourself.", "SINGLE_ENEMY", "to yourself"),
        ("Death to all enemies! Deal 5 damage.", "SINGLE_ENEMY", None),
        ("Deal 5 damage to the enemy line.", "ALL_ENEMIES", None),
        ("One enemy is never enough. Deal 5 damage to all enemies.", "ALL_ENEMIES", None),
        ("Deal 2 more damage to all enemies.", "SELF", None),
    ],
)
def test_a_rule_must_name_the_cards_own_target(text, target, words):
    mismatch = check_target(text, target)
    assert (mismatch and mismatch.message.split("“")[1].split("”")[0]) == words


@seed(1)
@given(st.data())
def test_written_text_notices_any_effect_removed_and_follows_any_amount(data):
    target = data.draw(st.sampled_from(TARGETS))
    listed = tuple(EffectDefinition(**values) for values in data.draw(effect_lists(target)))
    text = rewrite_text("", listed, target)
    assert check_target(text, target) is None
    for index, effect in enumerate(listed):
        before, after = listed[:index], listed[index + 1 :]
        if before or after:
            assert check_text(text, before + after)
        if EFFECTS[effect.type].scales:
            changed = (*before, replace(effect, value=effect.value + 1), *after)
            assert correct_text(text, changed) == rewrite_text("", changed, target)
