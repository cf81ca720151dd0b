"""Searching and sorting a large library, against its plain list in the same run."""

import time
from statistics import median

import pytest

from tests.forms import admin_url
from tests.samples import add_cards, edit, many_cards

pytestmark = pytest.mark.benchmark
VIEWS = {
    "words": {"q": "deal poison"},
    "keys": {"q": "rarity:common cost=1 damage>6"},
    "groups": {"q": "-type:skill (poison>3 or name:99) -is:draft -verdict:strong"},
    "sorted by an effect": {"q": "damage>0", "sort": "-damage"},
}


def test_a_search_at_ten_thousand_cards_against_the_plain_list(db, admin_client):
    def seconds(query):
        start = time.process_time()
        page = admin_client.get(admin_url("changelist"), query)
        taken = time.process_time() - start
        assert len(page.context["cl"].result_list) == 90
        return taken

    def after_a_save(query):
        edit("card_0", name=str(time.time()))
        return seconds(query)

    add_cards(*many_cards(10_000))
    seconds({})
    for name, query in VIEWS.items():
        turns = [(after_a_save({}), seconds({}), after_a_save(query), seconds(query)) for _ in range(9)]
        plain_first, plain, first, warm = map(median, zip(*turns, strict=True))
        print(
            f"\n{name}: {warm * 1000:.0f} ms against {plain * 1000:.0f} ({warm / plain:.2f}×); after a save "
            f"{first * 1000:.0f} ms against {plain_first * 1000:.0f} ({first / plain_first:.2f}×)",
            end="",
        )
        assert warm / plain <= 1.5
        assert first / plain_first <= 2
