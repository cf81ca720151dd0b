"""Learning another game's file, against a tenth of it in the same run."""

import json

import pytest

from cards.library.learning import read_learning
from cards.library.rulebook import rulebook_for
from tests.benchmarks.test_library import seconds
from tests.other_games import BARE_LIST

pytestmark = pytest.mark.benchmark


def as_json(size):
    cards = json.loads(BARE_LIST)
    return json.dumps([cards[n % 4] | {"id": f"card_{n}", "name": f"Card {n}"} for n in range(size)], indent=2)


def as_csv(size):
    rows = (f"{n},Card {n},{n % 4},Attack,Deal {n} damage to one enemy.,{n},{n % 3}\n" for n in range(size))
    return "ID,Name,Energy,Card Type,Text,Damage,Block\n" + "".join(rows)


@pytest.mark.parametrize(("name", "make"), [("game.json", as_json), ("game.csv", as_csv)])
def test_learning_from_10_000_cards_against_1_000(name, make):
    def learning(size):
        data = make(size).encode()
        return seconds(lambda: read_learning(name, data, rulebook_for("base")), 3)

    many, few = learning(10_000), learning(1_000)
    print(f"\n{name}: 10,000 cards learnt in {many:.2f} s, 1,000 in {few:.2f} s")
    assert many / few <= 15
