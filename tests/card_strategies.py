"""Hypothesis strategies for valid cards, and for damaging files."""

from hypothesis import strategies as st

from cards.library.definitions import CARD_TYPES, RARITIES, TARGETS
from cards.library.effects import EFFECTS, Duration

_TRICKY = ["0042", "+1 Edge", "=1+1", "'=x", "'Tis", "a/b", "é 霜", "TRUE", "1,0", "_x001B_", '"; x', "<b>&", "mar1"]
_line = st.text(st.characters(exclude_categories=["Cc", "Cs"]), min_size=1, max_size=12)
lines = (st.sampled_from(_TRICKY) | _line).filter(str.strip)
texts = st.sampled_from([*_TRICKY, " a\n\n b \n", "\n\x1b"]) | st.text(
    st.characters(exclude_categories=["Cs"], exclude_characters="\x00\r"), max_size=30
)
numbers = st.integers(1, 20) | st.just(2**31 - 1)


@st.composite
def effect_lists(draw, target):
    names = draw(
        st.lists(st.sampled_from([n for n, kind in EFFECTS.items() if kind.suits(target)]), min_size=1, max_size=4)
    )
    durations = {Duration.NEVER: st.just(0), Duration.ALWAYS: numbers, Duration.OPTIONAL: st.integers(0, 3)}
    return [{"type": n, "value": draw(numbers), "duration": draw(durations[EFFECTS[n].duration])} for n in names]


@st.composite
def extended_cards(draw):
    target = draw(st.sampled_from(TARGETS))
    own = {
        "name": lines,
        "cost": st.just(0) | numbers,
        "rarity": st.sampled_from(RARITIES),
        "effects": effect_lists(target),
    }
    upgrade = st.fixed_dictionaries(own | {"description": texts.filter(str.strip)})
    rest = {
        "id": lines.map(str.strip),
        "description": texts,
        "type": st.sampled_from(CARD_TYPES),
        "target": st.just(target),
        "texturePath": st.sampled_from(["a.png", "images/é x.png", "-a..b"]),
    }
    return draw(st.fixed_dictionaries(own | rest, optional={"lore": texts.filter(str.strip), "upgrade": upgrade}))


libraries = st.lists(extended_cards(), min_size=1, max_size=4, unique_by=lambda card: card["id"])

json_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters(), max_size=8),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=5), inner, max_size=3),
    max_leaves=6,
)


@st.composite
def with_one_value_replaced(draw, data):
    if not isinstance(data, dict | list) or not data or draw(st.integers(0, 7)) == 7:
        return draw(json_values)
    key = draw(st.sampled_from(list(data) if isinstance(data, dict) else range(len(data))))
    changed = data.copy()
    changed[key] = draw(with_one_value_replaced(data[key]))
    return changed


@st.composite
def with_bytes_damaged(draw, data):
    start = draw(st.integers(0, len(data)))
    insert = draw(st.binary(max_size=4) | st.sampled_from([b'"', b",", b"/*", b"\n", b"\\", b";", b"9" * 30]))
    return data[:start] + insert + data[start + draw(st.integers(0, 6)) :]
