"""What is guessed about a file's cards means what the file does."""

from dataclasses import replace

import pytest

from cards.library.face import shown_cost
from cards.library.frozen import Values
from cards.library.layouts.files import read_game_file, write_game_file
from cards.library.rulebook import rulebook_for
from tests.other_games import learnt_from
from tests.samples import card, effect


def learnt_from_ours(*cards, extends="extended"):
    return learnt_from({"cards": list(cards)}, "cards.json", rulebook_for(extends))


@pytest.mark.parametrize("extends", ["base", "extended"])
@pytest.mark.parametrize(
    ("name", "target", "runs_once_on_me"),
    [("DRAW", "ALL_ENEMIES", True), ("DAMAGE_ALL", "ALL_ENEMIES", True), ("WEAK", "SELF", False)],
)
def test_a_guessed_script_runs_on_whom_it_was_written_for(name, target, runs_once_on_me, extends):
    file, learnt = learnt_from_ours(card(target=target, effects=[effect(name, 2)]), extends=extends)
    assert learnt.rulebook.simulates(file.cards[0].effects[0])
    assert learnt.rulebook.effects[name].helpful is runs_once_on_me
    assert "allow mixed_targets" in [lesson.name for lesson in learnt.lessons]


def test_a_namesake_that_suits_its_cards_loosens_no_rule():
    _, learnt = learnt_from_ours(card(target="SELF", effects=[effect("DRAW", 2)]))
    assert not learnt.rulebook.allows("mixed_targets")


@pytest.mark.parametrize("spell", [float, str])
def test_numbers_are_learnt_from_however_they_are_spelt(spell):
    first = card("a", cost=spell(-1), effects=[effect("GLOW", spell(6))])
    _, learnt = learnt_from_ours(first, card("b", effects=[effect("GLOW", 0)]))
    assert learnt.rulebook.effects["GLOW"].scales
    assert learnt.rulebook.allows("negative_cost")


@pytest.mark.parametrize("types", ["", "string,string,int,int\n"])
@pytest.mark.parametrize("cost", ["X", "-", ""])
def test_a_first_card_without_numbers_is_no_row_of_column_types(types, cost):
    text = f"id,name,cost,damage\n{types}gloom,Gloom,{cost},\njab,Jab,1,6\nhook,Hook,2,9\n"
    assert [found.id for found in learnt_from(text, "game.csv")[0].cards] == ["gloom", "jab", "hook"]


def test_effects_in_text_may_be_parted_by_spaces():
    _, learnt = learnt_from("id,name,cost,effects\njab,Jab,1,damage:6;block:2\n", "game.csv")
    rulebook = learnt.rulebook.changed(layout=replace(learnt.rulebook.layout, separators=(" ", ":")))
    data = b"id,name,cost,effects\njab,Jab,1,damage:6 block:2\n"
    cards = read_game_file(data, rulebook).cards
    assert [str(each) for each in cards[0].effects] == ["DAMAGE 6", "BLOCK 2"]
    assert write_game_file(cards, rulebook) == data


def test_a_face_shows_x_by_either_of_the_games_ways_to_say_so():
    rows = [("a", 0, True), ("b", -1, False), ("c", 2, False)]
    file, learnt = learnt_from([{"id": id, "cost": cost, "isXCost": is_x, "damage": 3} for id, cost, is_x in rows])
    assert [shown_cost(each, learnt.rulebook) for each in file.cards] == ["X", "X", 2]
    retyped = learnt.rulebook.changed(keywords=Values({"all_energy": "card.cost==-1"}))
    assert [shown_cost(each, retyped) for each in file.cards] == [0, "X", 2]
