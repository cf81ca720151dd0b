"""Warnings that are brought up to date from a change are those that a fresh look would give."""

from dataclasses import replace
from random import Random

import pytest

from cards.library import CardDefinition, EffectDefinition, Format, ranking
from cards.library.definitions import RARITIES
from cards.library.design import Review
from cards.models import Stored
from cards.store.reading import rank_of
from cards.store.texture_paths import TexturePaths
from cards.store.warnings import RunningReview


def random_card(random, card_id):
    """From so few values that cards often repeat and beat each other. A few are invalid."""
    effects = [EffectDefinition("DAMAGE", random.randint(1, 5))]
    if random.random() < 0.4:
        effects.append(EffectDefinition("POISON", random.randint(1, 2), random.randint(1, 2)))
    text = " ".join(f"{e.value} {e.type}" + (f" for {e.duration} turns." if e.duration else ".") for e in effects)
    return CardDefinition(
        id=card_id,
        name=f"Card {random.randrange(60)}",
        description=text,
        cost=random.choice([0, 1, 2, 3] * 5 + [-1]),
        type=random.choice(["ATTACK"] * 9 + ["CURSE"]),
        rarity=random.choice(RARITIES),
        target="SINGLE_ENEMY",
        effects=tuple(effects),
        texture_path=f"art/{random.randrange(12)}.png",
    )


def edit_at_random(random, cards, serial):
    pk = random.choice(list(cards))
    old, other = cards[pk], random_card(random, f"card_{serial}")
    field = random.choice(["id", "name", "cost", "rarity", "type", "effects", "texture_path"])
    match random.randrange(9):
        case 0:
            cards[serial] = Stored(other, pk=serial, position=random.randrange(40))
        case 1:
            del cards[pk]
        case 2:
            cards[pk] = replace(old, draft=not old.draft)
        case 3:
            cards[pk] = replace(old, position=random.randrange(40))
        case 4:
            cards[pk] = replace(old, artwork=random.choice([None, None, "a", "b"]))
        case _:
            cards[pk] = replace(old, card=replace(old.card, **{field: getattr(other, field)}))


def plainly(cards):
    """Each card's messages, by asking about every card."""
    valid = [stored for stored in cards if stored.card.cost >= 0]
    review, paths = Review(stored.card for stored in valid if not stored.draft), TexturePaths(valid)
    found = {s.pk: [*review.warnings(s.card), *paths.warnings(s, s.pk)] for s in valid}
    return {pk: problems for pk, problems in found.items() if problems}


@pytest.mark.parametrize("seed", range(8))
def test_an_update_gives_what_starting_again_would(seed, monkeypatch):
    monkeypatch.setattr(ranking, "_BLOCK", 7)
    monkeypatch.setattr(ranking, "_RECENT", 9)
    random, empty = Random(seed), RunningReview("battle", Format.BASE)
    cards = {pk: Stored(random_card(random, f"card_{pk}"), pk % 4 == 0, pk=pk, position=pk) for pk in range(1, 25)}
    kept = empty
    for step in range(1, 60):
        for count in range(random.choice([1, 1, 1, 4])):
            edit_at_random(random, cards, step * 100 + count)
        listed = sorted(cards.values(), key=rank_of)
        earlier, earlier_kinds = kept, dict(kept.kinds)
        kept, fresh = kept.updated(listed), empty.updated(listed)
        assert kept.kinds == fresh.kinds
        assert kept.problems == fresh.problems
        assert {pk: found for pk, found in kept.problems.items() if not found[0].is_error} == plainly(listed)
        assert {pk: {p.code for p in found} for pk, found in earlier.problems.items()} == earlier_kinds
