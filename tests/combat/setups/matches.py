"""Two random decks, of the ruleset's size or much shorter."""

from hypothesis import strategies as st

from combat.engine.matches import MatchSetup


@st.composite
def matches(draw, definition, kinds, deck_size):
    drawn = draw(st.lists(kinds, min_size=3, max_size=8))
    cards = [definition(f"c{n}", f"Card {n % 5}", *kind) for n, kind in enumerate(drawn)]
    sizes = [draw(st.sampled_from([deck_size, deck_size, deck_size, 12, 1])) for _ in range(2)]
    return MatchSetup(tuple(tuple(draw(st.lists(st.sampled_from(cards), min_size=n, max_size=n))) for n in sizes))
