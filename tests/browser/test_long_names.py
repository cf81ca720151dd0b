"""A name is set small enough for the face, or else has a warning."""

from cards.library.face import fit_warnings
from cards.models import Card
from tests.samples import add_cards, card

NAMES = [
    "Strike",
    "WWW WWWWWWW WWWW",
    "Overwhelming Counterattack Now",
    "天地玄黄宇宙洪荒日月盈昃辰宿列张寒来暑往秋收冬藏闰余成岁",
    "Сокрушительный Широкомасштабный Замах Мщения",
    "Defend with a very long and winding name, Donaudampfschifffahrtsgesellschaft",
    " ".join(["Endless"] * 20),
]
# More than half a line, since letters reach a little beyond a tight line.
CUT_OFF = """() => [...document.querySelectorAll(".face-name")]
  .filter((name) => name.scrollHeight - name.clientHeight > parseFloat(getComputedStyle(name).fontSize) / 2)
  .map((name) => name.textContent)"""


def test_only_a_name_with_a_warning_is_cut_off(page):
    add_cards(*(card(f"card_{number}", name=name) for number, name in enumerate(NAMES)))
    page.goto("/admin/cards/card/?view=gallery")
    warned = [row.name for row in Card.objects.all() if any(fit_warnings(row.definition))]
    assert page.evaluate(CUT_OFF) == warned == NAMES[-1:]
