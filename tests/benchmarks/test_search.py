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


def at_depth(depth, call, *arguments):
    """CPython calls slowly at the few depths where its stack needs a new block, so no two turns share a depth."""
    return at_depth(depth - 1, call, *arguments) if depth else call(*arguments)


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
    print(f"\nthe first list, which checks the whole library: {seconds({}):.1f} s", end="")
    for name, query in VIEWS.items():
        depths = range(0, 105, 7)
        after_saves = [at_depth(n, after_a_save, query) / at_depth(n, after_a_save, {}) for n in depths[::2]]
        turns = [(at_depth(n, seconds, query), at_depth(n, seconds, {})) for n in depths]
        warm, first = median(ours / plain for ours, plain in turns), median(after_saves)
        milliseconds = median(ours for ours, _ in turns) * 1000
        print(f"\n{name}: {milliseconds:.0f} ms, {warm:.2f}× the plain list, and {first:.2f}× after a save", end="")
        assert max(warm, first) <= 2
