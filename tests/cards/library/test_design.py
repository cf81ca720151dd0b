import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cards.library import load_cards, ranking
from cards.library.definitions import CARD_TYPES, RARITIES, TARGETS
from cards.library.design import Review
from cards.library.effects import effect_types
from cards.library.shapes import SHAPES
from tests.processes import MANAGE
from tests.samples import card, definition, effect, picture, upgrade

FIXTURES = MANAGE.parent / "fixtures"
VULNERABLE = effect("VULNERABLE", 1, 2)


def codes(data, *others):
    cards = [definition(each) for each in (data, *others)]
    return {problem.code for problem in Review(cards).warnings(cards[0])} - {"text"}


def rival(**changes):
    return card("rival", name="Rival", **changes)


@pytest.mark.parametrize(
    ("data", "other", "found"),
    [
        (card(), rival(), {"duplicate"}),
        (card(name="RIVAL"), rival(effects=[VULNERABLE]), {"duplicate"}),
        (card(), rival(cost=0), {"worse"}),
        (card(), rival(effects=[effect(value=7)]), {"worse"}),
        (card(rarity="RARE"), rival(effects=[effect(), VULNERABLE]), {"worse"}),
        (card(effects=[effect(), VULNERABLE]), rival(effects=[VULNERABLE, effect()]), {"worse"}),
        (card(), rival(cost=0, rarity="RARE"), set()),
        (card(), rival(cost=2, effects=[effect(value=20)]), set()),
        (card(), rival(cost=0, target="ALL_ENEMIES"), set()),
        (card(type="CURSE"), rival(cost=0), set()),
        (card(effects=[VULNERABLE]), rival(effects=[effect("VULNERABLE", 9, 2)]), set()),
        (card(effects=[VULNERABLE, effect()]), rival(effects=[effect(value=7), VULNERABLE]), set()),
    ],
)
def test_cards_are_compared(data, other, found):
    assert codes(data, other) == found


@pytest.mark.parametrize(
    ("changes", "warned"),
    [({"effects": [effect()]}, True), ({"effects": [effect()], "cost": 2}, True), ({"cost": 2}, False), ({}, False)],
)
def test_an_upgrade_must_be_better_in_some_way(changes, warned):
    assert ("upgrade" in codes(card(upgrade=upgrade(**changes)))) == warned


@given(st.lists(st.tuples(st.integers(0, 2), st.integers(1, 3), st.sampled_from(RARITIES), st.booleans()), max_size=12))
def test_the_index_agrees_with_comparing_every_pair(rows):
    cards = [
        definition(card(str(n), cost=cost, rarity=rarity, effects=[effect(value=value), *[VULNERABLE] * more]))
        for n, (cost, value, rarity, more) in enumerate(rows)
    ]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(ranking, "_BLOCK", 5)
        index = ranking.Ranking(cards)
    for one in cards:
        rivals = [other for other in cards if RARITIES.index(other.rarity) <= RARITIES.index(one.rarity)]
        better = [o for o in rivals if ranking.at_least_as_good(o, one) and not ranking.at_least_as_good(one, o)]
        assert index.better_than(one) in (better or [None])


def test_check_reports_design_warnings_and_artwork(run, write, tmp_path):
    (tmp_path / "Art").mkdir()
    (tmp_path / "Art/a.png").write_bytes(picture())
    path = write(
        card(texturePath="Art/a.png", description="Deal 7 damage."),
        rival(texturePath="art/A.png", target="SELF"),
        card("third", name="Third", cost=2, description=""),
    )
    outcome = run("cards", "check", path, "--assets", tmp_path, "--json")
    report = json.loads(outcome.out)
    assert (outcome.code, report["errors"]) == (0, [])
    assert sorted(w["code"] for w in report["warnings"]) == ["artwork", "artwork", "blank", "target", "text", "worse"]
    assert "spells it Art/a.png" in outcome.out


@pytest.mark.parametrize("ruleset", SHAPES)
def test_the_starter_cards_raise_no_warning(ruleset, run):
    outcome = run("cards", "check", FIXTURES / SHAPES[ruleset].filename, "--ruleset", ruleset)
    assert (outcome.code, outcome.err) == (0, "")


def test_the_starter_cards_cover_the_base_format():
    cards = load_cards(FIXTURES / "cards.json", "base")
    assert {c.type for c in cards} | {c.rarity for c in cards} | {c.target for c in cards} == {
        *CARD_TYPES,
        *RARITIES,
        *TARGETS,
    }
    assert {e.type for c in cards for e in c.effects} == set(effect_types("base"))


def test_the_starter_cards_begin_with_the_games_six(game_files):
    def numbers(cards):
        return [(c.id, c.cost, c.type, c.rarity, c.target, c.effects) for c in cards]

    assert numbers(load_cards(FIXTURES / "cards.json")[:6]) == numbers(load_cards(game_files / "cards-base.json"))


@pytest.mark.parametrize(("target", "found"), [("SINGLE_ENEMY", ["text"]), ("ALL_ENEMIES", [])])
def test_text_about_all_enemies_needs_that_target(target, found):
    swing = definition(card(description="Deal 6 damage to all enemies.", target=target))
    assert [problem.code for problem in Review([]).warnings(swing)] == found
