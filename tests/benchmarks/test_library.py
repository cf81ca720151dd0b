"""Importing, serving and browsing a large library, each against a baseline in the same run."""

import os
import subprocess
import sys
import time
from statistics import median

import pytest
from django.core.management import call_command
from django.db.models import signals
from django.test.utils import override_settings
from django.urls import path
from rest_framework import generics, serializers

from cards.models import Card, Effect, Snapshot
from cards.signals import card_was_saved, connect, row_will_change
from cardsite import urls
from tests.forms import admin_url, card_form
from tests.processes import MANAGE, Site
from tests.rulebooks import adopt
from tests.samples import add_cards, edit, many_cards

pytestmark = pytest.mark.benchmark

#: Runs a command and prints its peak memory. A child of pytest itself would count pytest's memory as its own.
PEAK_MEMORY = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""

#: Each with its declaration, and the value that every card has.
TEN_FIELDS = {
    "exhaust": ({"kind": "flag"}, True),
    "innate": ({"kind": "flag"}, False),
    "tier": ({"kind": "number"}, 2),
    "price": ({"kind": "number"}, 50),
    "flavour": ({"kind": "text"}, "It was sharper yesterday."),
    "artist": ({"kind": "text"}, "Ann"),
    "school": ({"kind": "choice", "choices": ["FIRE", "ICE"]}, "ICE"),
    "tags": ({"kind": "list"}, ["blade", "quick"]),
    "pools": ({"kind": "list"}, ["shop"]),
    "animation": ({"kind": "json"}, {"frames": 8}),
}
TEN_FIELD_RULES = {"extends": "extended", "fields": [{"key": key} | kind for key, (kind, _) in TEN_FIELDS.items()]}
with_and_without_fields = pytest.mark.parametrize("added", [False, True], ids=["plain", "ten added fields"])


def with_ten_fields(cards):
    return [card | {key: value for key, (_, value) in TEN_FIELDS.items()} for card in cards]


def described(size, added):
    return f"{size:,} cards with ten added fields" if added else f"{size:,} cards"


def seconds(work, times=1):
    def once():
        start = time.perf_counter()
        work()
        return time.perf_counter() - start

    return median(once() for _ in range(times))


@with_and_without_fields
def test_import_against_loaddata(transactional_db, run, write, added):
    if added:
        adopt(TEN_FIELD_RULES)
    file = write(*(with_ten_fields(many_cards(10_000)) if added else many_cards(10_000)))
    ours = seconds(lambda: run("cards", "import", file))
    assert Card.objects.count() == Snapshot.objects.filter(kind="battle").count() == 10_000
    assert len(Card.objects.last().fields) == (10 if added else 0)
    run("dumpdata", "cards.card", "cards.effect", "--output", "dump.json")
    call_command("flush", interactive=False)
    try:  # The baseline is stock Django, without the cost of our signals.
        for model in (Card, Effect):
            signals.pre_save.disconnect(row_will_change, model)
        signals.post_save.disconnect(card_was_saved, Card)
        baseline = seconds(lambda: run("loaddata", "dump.json"))
    finally:
        connect()
    assert Effect.objects.count() == 20_000
    ratio = baseline / ours
    print(f"\n{described(10_000, added)}: import {ours:.2f} s, loaddata {baseline:.2f} s, {ratio:.1f}× as fast")
    assert ratio >= (4 if added else 5)


class NestedEffect(serializers.ModelSerializer):
    class Meta:
        model, fields = Effect, ("type", "value", "duration")


class NestedCard(serializers.ModelSerializer):
    effects = NestedEffect(many=True)

    class Meta:
        model = Card
        fields = ("game_id", "name", "description", "cost", "type", "rarity", "target", "effects", "texture_path")


class Baseline:
    view = generics.ListAPIView.as_view(
        queryset=Card.objects.prefetch_related("effects"),
        serializer_class=NestedCard,
        authentication_classes=(),
        permission_classes=(),
    )
    urlpatterns = [*urls.urlpatterns, path("nested", view)]


@with_and_without_fields
@override_settings(ROOT_URLCONF=Baseline, WHITENOISE_AUTOREFRESH=False)
def test_the_whole_file_against_a_nested_serializer(db, client, added):
    if added:
        adopt(TEN_FIELD_RULES, *with_ten_fields(many_cards(1000)))
    else:
        add_cards(*many_cards(1000))
    served = client.get("/api/v1/cards.json").json()["cards"]
    assert len(served) == len(client.get("/nested").json()) == 1000
    assert (served[0].keys() >= TEN_FIELDS.keys()) == added
    ours, baseline = seconds(lambda: client.get("/api/v1/cards.json"), 1000), seconds(lambda: client.get("/nested"), 15)
    rates = f"whole file {1 / ours:,.0f} requests/s, nested {1 / baseline:.1f}/s"
    print(f"\n{described(1000, added)}: {rates}, {baseline / ours:.0f}×")
    assert baseline / ours >= 50


@pytest.mark.skipif(os.name == "nt", reason="reads a child's peak memory from getrusage")
def test_a_hundred_thousand_cards_against_ten_thousand(tmp_path, write):
    def measure(size):
        with Site(tmp_path, CARDSITE_HOME=str(tmp_path / str(size)), DATABASE_URL="") as site:
            site.run("setup", "--empty")
            file, start = write(*many_cards(size)), time.perf_counter()
            command = [sys.executable, "-c", PEAK_MEMORY, sys.executable, MANAGE, "cards", "import", file]
            peak = int(subprocess.check_output(command, cwd=site.folder, env=site.env))
            return time.perf_counter() - start, peak / (2**20 if sys.platform == "darwin" else 2**10)

    (small, _), (large, megabytes) = measure(10_000), measure(100_000)
    print(f"\nImport: 10,000 in {small:.1f} s, 100,000 in {large:.1f} s ({large / small:.1f}×), {megabytes:.0f} MB")
    assert large / small <= 12
    assert megabytes < 1024


def test_pages_at_ten_thousand_cards_against_a_hundred(db, admin_client):
    def measure():
        found = {}
        for name, url in (
            ("home", "/admin/"),
            ("list", admin_url("changelist")),
            ("form", admin_url("change", row.pk)),
        ):
            after_a_save = seconds(lambda url=url: (edit(row.game_id, name=str(time.time())), admin_client.get(url)), 3)
            found[name] = seconds(lambda url=url: admin_client.get(url), 5), after_a_save
        form = card_form(admin_client, row)
        found["live preview"] = (seconds(lambda: form.post(f"{admin_url('preview')}?card={row.pk}"), 5),) * 2
        return found

    cards = many_cards(10_000)
    row, *_ = add_cards(*cards[:100])
    small = measure()
    add_cards(*cards[100:])
    for name, (warm, cold) in measure().items():
        ratio = warm / small[name][0]
        print(
            f"\n{name} at 10,000: {warm * 1000:.0f} ms ({ratio:.1f}× that at 100), {cold * 1000:.0f} ms after a save",
            end="",
        )
        assert ratio < 10


def test_the_first_page_after_a_save_against_a_warm_one(db, admin_client):
    row, *_ = add_cards(*many_cards(10_000))
    form = card_form(admin_client, row)
    pages = {
        "home": lambda: admin_client.get("/admin/"),
        "list": lambda: admin_client.get(admin_url("changelist")),
        "form": lambda: admin_client.get(admin_url("change", row.pk)),
        "live preview": lambda: form.post(f"{admin_url('preview')}?card={row.pk}"),
    }
    ratios = []
    for name, load in pages.items():
        assert load().status_code == 200
        first, warm = [], []
        for turn in range(9):
            # The first card is the one that most warnings name, and its cost decides which cards it beats.
            edit(row.game_id, name=f"{name} {turn}", cost=turn % 3)
            first.append(seconds(load))
            warm.append(seconds(load))
        ratios.append(median(first) / median(warm))
        print(f"\n{name} at 10,000: {median(first) * 1000:.0f} ms after a save, {ratios[-1]:.1f}× a warm page", end="")
    assert max(ratios) <= 3
