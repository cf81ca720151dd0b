"""The whole search for combos in the example game."""

import json
from time import process_time

import pytest

from combat.balance import battles
from combat.balance.crews import Crew
from combat.reports.combos.study import ComboStudy
from tests.conftest import ROOT

pytestmark = pytest.mark.benchmark


def test_the_sieves_find_each_archetype_in_a_fraction_of_the_fights(db, run):
    assert run("setup", "--format", "deckbuilder").code == 0
    assert battles.get_ready(lambda *progress: None)
    start = process_time()
    result = ComboStudy().weigh(Crew(), lambda *progress: None)
    seconds, unsieved = process_time() - start, result["pairs_tried"] * result["games"]
    print(f"\n{result['pairs_tried']:,} pairs and {result['sets_tried']:,} sets in {seconds:.0f} s of CPU")
    print(f"{result['fights']:,} fights, where confirming every pair takes over {unsieved:,}")
    cards = json.loads((ROOT / "fixtures/deckbuilder/cards.json").read_bytes())["cards"]
    tags = {card["id"]: set(card.get("tags", ())) for card in cards}
    shared = [tag for pair in result["pairs"][:15] for tag in tags[pair["cards"][0]] & tags[pair["cards"][1]]]
    print(f"The best 15 pairs, by archetype: {sorted(shared)}")
    assert set(shared) == {"seawall", "lamp", "gaff"}
    assert result["fights"] <= unsieved / 5
