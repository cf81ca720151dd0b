"""Random duels for the property tests."""

from hypothesis import strategies as st

from cards.library.duel import ELEMENTS, DuelDefinition
from combat.engine.duel import DECK_SIZE

from .matches import matches

kinds = st.tuples(st.sampled_from([1, 1, 1, 2, 2, 3, 4]), st.lists(st.sampled_from(ELEMENTS), min_size=1, unique=True))


def setups():
    return matches(DuelDefinition, kinds, DECK_SIZE)
