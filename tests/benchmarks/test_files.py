"""Awkward files and long histories, each against an ordinary case in the same run."""

import tracemalloc

import pytest

from cards.library import CardLoadError
from cards.library.containers import read_file
from cards.library.shapes import BATTLE
from cards.models import Change, Snapshot, Source
from cards.store.importing import plan_import
from cards.store.overwriting import overwritten_edits
from tests.benchmarks.test_library import seconds
from tests.samples import add_cards, file_of, many_cards
from tests.sheets import HEADER, row, with_xml, workbook_of

pytestmark = pytest.mark.benchmark


def test_refusing_millions_of_empty_cards_against_reading_the_largest_library():
    data = b'{"cards": [' + b"{}," * 20_000_000 + b"{}]}"

    def refuse():
        with pytest.raises(CardLoadError, match="values"):
            read_file("a.json", data, BATTLE)

    valid = file_of(*many_cards(100_000))
    ours, baseline = seconds(refuse), seconds(lambda: read_file("a.json", valid, BATTLE))
    print(f"\n60 MB of {{}}: refused in {ours:.1f} s, 100,000 valid cards read in {baseline:.1f} s")
    assert ours / baseline <= 1


def test_a_workbook_styled_to_its_last_column_against_a_plain_one():
    plain = workbook_of(HEADER, *(row(f"card_{number}") for number in range(2500)))
    styled = with_xml(plain, ("</row>", '<c r="XFD1" s="0"/></row>'))
    ours, baseline = (seconds(lambda data=data: read_file("a.xlsx", data, BATTLE), 3) for data in (styled, plain))
    print(f"\n2,500 rows: {ours:.2f} s with a cell in column XFD of each, {baseline:.2f} s without")
    assert ours / baseline <= 2


def test_finding_overwritten_edits_against_loading_the_history(db):
    cards = many_cards(1000)
    rows = add_cards(*cards)
    for number in range(100):
        change = Change.objects.create(source=Source.ADMIN, ruleset="battle")
        Snapshot.objects.bulk_create(
            Snapshot(change=change, card_pk=row.pk, position=0, before=card | {"cost": number + 10}, after=card)
            for row, card in zip(rows, cards, strict=True)
        )
    plan = plan_import(read_file("a.json", file_of(*(card | {"cost": 9} for card in cards)), BATTLE)).plan

    def megabytes(work):
        tracemalloc.start()
        try:
            assert len(work()) >= 1000
            return tracemalloc.get_traced_memory()[1] / 2**20
        finally:
            tracemalloc.stop()

    ours, baseline = megabytes(lambda: list(overwritten_edits(plan))), megabytes(lambda: list(Snapshot.objects.all()))
    took = seconds(lambda: list(overwritten_edits(plan)))
    print(f"\n100,000 revisions: {ours:.1f} MB and {took:.1f} s, against {baseline:.0f} MB to load them")
    assert baseline / ours >= 20
