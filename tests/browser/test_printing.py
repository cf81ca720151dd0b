"""Printed cards are poker size in every browser."""

import pytest

from tests.samples import add_cards, card

SIZES = """() => [
  document.querySelector(".face-frame").getBoundingClientRect().height,
  parseFloat(getComputedStyle(document.querySelector(".face-text")).fontSize),
]"""


def test_a_printed_face_does_without_container_units(page):
    add_cards(card(description="Deal 6 damage. " * 20))
    page.goto("/admin/cards/card/?view=gallery")
    page.emulate_media(media="print")
    height, text_size = page.evaluate(SIZES)
    assert height == pytest.approx(88 / 25.4 * 96, abs=1)
    page.add_style_tag(content=".card-face { container-type: normal }")  # As Firefox prints it.
    assert page.evaluate(SIZES) == [height, text_size]
