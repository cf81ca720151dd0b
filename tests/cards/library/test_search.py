"""The query language, without a database."""

import random
from typing import NamedTuple

import pytest

from cards.library.rulebook import Rulebook
from cards.library.search import Catalogue, QueryError, card_keys, find
from cards.library.shapes import BATTLE, DUEL, GWENT
from tests.samples import card, definition, duel_card, effect, gwent_card, upgrade

RULES = Rulebook.from_json(
    {
        "extends": "extended",
        "fields": [
            {"key": "exhaust", "kind": "flag"},
            {"key": "tier", "kind": "number", "default": 2},
            {"key": "tags", "kind": "list"},
            {"key": "art credit", "kind": "text"},
            {"key": "heal", "kind": "text"},
            {"key": "save", "kind": "json"},
        ],
    }
)
CARDS = [
    card("jab", upgrade=upgrade(), tags=["blade", "quick"], save={"frames": 8}),
    card("fang", name="Épée Fang", cost=2, rarity="RARE", effects=[effect(value=4), effect(value=4)], exhaust=True),
    card("venom", name="Venom", description="Choose one: apply 3 Poison.", effects=[effect("POISON", 3, 2)], tier=5),
    card(
        "base:mend",
        name="Mend",
        description='Say "ЩИТ". -1 Strength',
        cost=0,
        type="SKILL",
        rarity="UNCOMMON",
        **{"target": "SELF", "effects": [effect("HEAL", 2)], "art credit": "Ann Lee", "heal": "slow"},
    ),
]


class Entry(NamedTuple):
    pk: int
    card: object


def catalogue_of(cards, shape=BATTLE):
    entries = [Entry(pk, definition(data, shape.ruleset)) for pk, data in enumerate(cards)]
    return Catalogue(entries, card_keys(shape, RULES))


LIBRARY = catalogue_of(CARDS)


def found(query, library=LIBRARY):
    return " ".join(library.entries[pk].card.id.removeprefix("base:") for pk in sorted(find(query, library)))


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("  ", "jab fang venom mend"),
        ("EPEE fàng", "fang"),
        ("щит", "mend"),
        ("jab+ 9", "jab"),
        ('"apply 3"', "venom"),
        ("“3 apply”", ""),
        (r'"\"щит\""', "mend"),
        ("-1 strength", "mend"),
        ("base:me", "mend"),
        ("Choose one: apply", "venom"),
        ("or", ""),
        ("blade", "jab"),
        ("rarity:common cost=1 damage>5", "jab"),
        ("damage>6", "fang"),
        ("damage > 6", "fang"),
        ("Damage>=6.5", "fang"),
        ("damage=0", "venom mend"),
        ("cost!=1", "fang mend"),
        ("cost>-1 cost<1", "mend"),
        ("-type:attack (poison>0 or name:fang)", ""),
        ("-type:skill (poison>0 OR name:fang)", "fang venom"),
        ("cost=0 or cost=1 and poison>0", "venom mend"),
        ("-(cost=0 or cost=2)", "jab venom"),
        ("--cost=0", "mend"),
        ("not type:attack", "mend"),
        ("NOT cost != 0", "mend"),
        ("damage>0 not(cost=0 or cost=2)", "jab"),
        ("not fang", ""),
        ("rarity>common", "fang mend"),
        ("rarity: u", "mend"),
        ('target="single enemy" target:single_enemy type!=skill', "jab fang venom"),
        ("name=jab", "jab"),
        ("name=ja", ""),
        ("effect:poison", "venom"),
        ('effects:"for 2"', "venom"),
        ("is:exhaust", "fang"),
        ("exhaust:no tier=2", "jab mend"),
        ("tags=quick", "jab"),
        ("tags!=quick", "fang venom mend"),
        ('tags=""', "fang venom mend"),
        ('"art credit":lee', "mend"),
        ("save:frames", "jab"),
        ("heal:slow field.heal:slow effect.heal=2", "mend"),
        ("has:upgrade", "jab"),
        ("has:poison", "venom"),
        ("upgrade.cost<5", "jab"),
        ("upgrade.damage>damage", "jab"),
    ],
)
def test_a_query_finds_its_cards(query, expected):
    assert found(query) == expected


@pytest.mark.parametrize(
    ("query", "place", "message"),
    [
        ("cost=1 damge>6", "damge", 'position 8: there is no key "damge". Did you mean damage?'),
        ("rarity:comon", "comon", "Did you mean common?"),
        ("rarity=c", "c", "Did you mean common?"),
        ("is:exhast", "exhast", "Did you mean exhaust?"),
        ("is:cost", "cost", "Use one of exhaust"),
        ("cost>cheap", "cheap", "needs a number"),
        ("cost>1,5", "1,5", "needs a number"),
        ("cost=>1", ">1", "needs a number"),
        ("jab cost>", "cost>", "needs a value"),
        ("name: or jab", "name:", "needs a value"),
        ("exhaust:perhaps", "perhaps", "yes or no"),
        ("name>a", ">", "has no order"),
        (">6", ">", "needs a key"),
        ("a (b or c", "(", "never closed"),
        ("a) b", ")", "never opened"),
        ('name:"a b', '"', "never closed"),
        ("a or", "or", "each side"),
        ("and a", "and", "each side"),
        ("()", ")", "missing"),
        ("(" * 500, "(", "20 brackets deep"),
        ("a " * 101, "a", "at most 100"),
        ("a" * 1001, "a", "1,000 characters"),
    ],
    ids=lambda value: value[:20],
)
def test_a_mistake_is_told_with_its_place(query, place, message):
    with pytest.raises(QueryError) as caught:
        find(query, LIBRARY)
    assert query[caught.value.start : caught.value.end] == place
    assert message in str(caught.value)


def test_gwent_and_duel_cards_are_found_by_their_own_fields():
    gwent = catalogue_of([gwent_card(), gwent_card("twin", strength=2, ability="BOND")], GWENT)
    duel = catalogue_of([duel_card(), duel_card("mist", level=3, elements=["AIR", "WATER"])], DUEL)
    assert [found(query, gwent) for query in ("strength>4", "ability:bond", "-has:ability")] == ["pike", "twin", "pike"]
    assert [found(query, duel) for query in ("elements:water level=3", "-elements:air")] == ["mist", "spark"]


PIECES = [
    *'()()--""“\\:=<>!  \n\x00\ud800é٣.+',
    *("or", " or ", " and ", "is", "has", "1", "9" * 400, "nan", "common", "yes", "jab", "upgrade.", "field."),
    *(key.name for key in LIBRARY.keys),
]


def test_any_text_gets_cards_or_a_mistake_inside_it():
    chance, answered = random.Random(17), 0
    for _ in range(5000):
        query = "".join(chance.choices(PIECES, k=chance.randint(1, 8)))
        try:
            assert find(query, LIBRARY) <= LIBRARY.everything
            answered += 1
        except QueryError as error:
            assert 0 <= error.start <= error.end <= len(query), query
            assert str(error).encode()
    assert 500 < answered < 4500


def test_any_well_formed_query_means_what_the_same_condition_does_in_python():
    chance = random.Random(17)
    cards = [card(f"c{n}", cost=n % 4, effects=[effect(value=n % 5 + 1)] * (n % 3)) for n in range(60)]
    library = catalogue_of(cards)

    def written(depth):
        """A query, and the same as a Python expression. Both bind `and` more tightly than `or`."""
        form = chance.choice(["term", "not", "brackets", "and", "or"]) if depth else "term"
        if form == "term":
            key, sign = chance.choice(["cost", "damage"]), chance.choice(["=", ":", "!=", "<", "<=", ">", ">="])
            number = chance.randint(0, 6)
            return f"{key}{sign}{number}", f"{key} {'==' if sign in ':=' else sign} {number}"
        query, python = written(depth - 1)
        if form in ("not", "brackets"):
            return (f"-({query})", f"(not ({python}))") if form == "not" else (f"( {query})", f"({python})")
        other_query, other_python = written(depth - 1)
        joiner = chance.choice([" ", " and "]) if form == "and" else " or "
        return f"{query}{joiner}{other_query}", f"{python} {form} {other_python}"

    numbers = [{"cost": data["cost"], "damage": sum(each["value"] for each in data["effects"])} for data in cards]
    for _ in range(300):
        query, python = written(4)
        condition = compile(python, "query", "eval")
        assert find(query, library) == {pk for pk, values in enumerate(numbers) if eval(condition, values)}, query


def test_an_updated_catalogue_answers_as_a_new_one_does():
    chance, library = random.Random(17), catalogue_of(CARDS * 5)
    for _ in range(50):
        entries = [entry for entry in library.entries if chance.random() < 0.95]
        pk = chance.randrange(25)
        entries = [*(entry for entry in entries if entry.pk != pk), Entry(pk, definition(chance.choice(CARDS)))]
        library, fresh = library.updated(entries), Catalogue(entries, library.keys)
        for query in ("fang", "-cost=1", "damage>6", "tags:blade", "has:upgrade", "effect:poison"):
            assert find(query, library) == find(query, fresh)
