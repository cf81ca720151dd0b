"""Random Gwent matches for the property tests."""

from hypothesis import strategies as st

from cards.library.gwent import ROWS, UNIT_ABILITIES, WEATHER, WEATHER_ABILITIES, GwentDefinition
from combat.engine.gwent import DECK_SIZE

from .matches import matches

units = st.tuples(st.sampled_from(ROWS), st.integers(1, 9), st.sampled_from((None, *UNIT_ABILITIES)))
weather = st.tuples(st.just(WEATHER), st.just(0), st.sampled_from(WEATHER_ABILITIES))


def setups():
    return matches(GwentDefinition, units | weather, DECK_SIZE)
