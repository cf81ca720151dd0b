"""Random battles for the property tests. Each ruleset has a module like this one, with `setups`."""

from hypothesis import strategies as st

from cards.library import CardDefinition, EffectDefinition
from cards.library.definitions import TARGETS
from cards.library.effects import EFFECTS, Duration
from combat.engine.battle import BattleSetup, EnemyDefinition, Move
from combat.engine.battle.setup import HAND_RULES, MOVE_ORDERS

DURATIONS = {Duration.NEVER: st.just(0), Duration.ALWAYS: st.integers(1, 4), Duration.OPTIONAL: st.integers(0, 3)}

effects = st.one_of(
    st.builds(EffectDefinition, st.just(name), st.integers(1, 12), DURATIONS[kind.duration])
    for name, kind in EFFECTS.items()
)
enemies = st.builds(
    EnemyDefinition,
    name=st.sampled_from(["Rat", "Wolf"]),
    health=st.integers(1, 40),
    armour=st.integers(0, 5),
    moves=st.lists(st.builds(Move, effects, st.integers(1, 5)), max_size=4).map(tuple),
    order=st.sampled_from(MOVE_ORDERS),
)


@st.composite
def setups(draw):
    kinds = st.tuples(st.integers(0, 3), st.sampled_from(TARGETS), st.lists(effects, min_size=1, max_size=3))
    cards = [
        CardDefinition(f"c{n}", f"Card {n}", "Text.", cost, "SKILL", "COMMON", target, tuple(does), "c.png")
        for n, (cost, target, does) in enumerate(draw(st.lists(kinds, min_size=1, max_size=6)))
    ]
    deck = tuple(draw(st.lists(st.sampled_from(cards), min_size=1, max_size=14)))
    return BattleSetup(
        deck=deck,
        enemies=tuple(draw(st.lists(enemies, min_size=1, max_size=5))),
        health=draw(st.integers(1, 60)),
        energy=draw(st.integers(0, 4)),
        hand_size=draw(st.integers(1, 6)),
        hand_rule=draw(st.sampled_from(HAND_RULES)),
        opening=draw(st.sampled_from([(), (deck[-1].id,)])),
    )
