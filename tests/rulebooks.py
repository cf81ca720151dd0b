"""A rulebook for tests, cards that use it, and strategies for any rulebook with cards that fit it."""

import json

from hypothesis import strategies as st

from cards import store
from cards.library.definitions import TARGETS
from cards.library.reader import read_entries
from cards.library.rulebook import read_rulebook
from cards.library.rulebook.files import as_rulebook
from cards.library.shapes import BATTLE
from cards.models import Card, Source, Stored
from cards.store.rulebook import plan_rulebook
from tests.card_strategies import lines, texts
from tests.samples import card, effect

RULES = {
    "extends": "extended",
    "rarities": ["BASIC", "COMMON", "UNCOMMON", "RARE"],
    "fields": [
        {"key": "exhaust", "kind": "flag"},
        {"key": "tags", "kind": "list"},
        {"key": "notes", "kind": "text", "private": True},
    ],
    "effects": [
        {"type": "DRAW", "helpful": True, "text": "Draw {value} {value:card|cards}."},
        {
            "type": "FLURRY",
            "text": "Deal {value} damage {times} times.",
            "params": [{"key": "times", "kind": "number", "default": 2}],
        },
    ],
}
STUDY = card(
    "study",
    name="Study",
    description="Draw 2 cards.",
    type="SKILL",
    rarity="BASIC",
    target="SELF",
    effects=[effect("DRAW", 2)],
    exhaust=True,
    tags=["wits", "calm"],
)
FLURRY = card(
    "flurry", name="Flurry", description="Deal 3 damage 4 times.", effects=[effect("FLURRY", 3) | {"times": 4}]
)


def rulebook(**changes):
    return read_rulebook(RULES | changes)


def adopt(rules=RULES, *cards, source=Source.SCRIPT):
    """Gives the library these rules and adds the cards, in one change. Returns the cards' rows."""
    rules = as_rulebook(rules)
    added = map(Stored, read_entries(json.loads(json.dumps(cards)), BATTLE, rulebook=rules).cards)
    with store.change(source=source) as change:
        current = Card.objects.stored()
        change.apply(
            store.Plan.together(plan_rulebook(rules), store.Plan.between("battle", current, [*current, *added]))
        )
    return list(Card.objects.all()[len(current) :])


_KEYS = [
    "exhaust",
    "x-cost",
    "flavor text",
    "draft",
    "status",
    "artwork",
    "a.b",
    "{0}",
    "é'\"; --",
    "upgradeCost",
    "%s",
]
_NAMES = ["BASIC", "Epic", "a b", "null", "霜", "<i>"]
_json = st.recursive(
    st.none() | st.booleans() | st.integers(-(10**25), 10**25) | st.sampled_from([0.5, 1.0, -2.25]) | texts,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(texts, inner, max_size=3),
    max_leaves=5,
)
_words = texts | st.sampled_from(["null", '""', "a; b", "[x", " "])


def _values_of(field):
    return {
        "flag": st.booleans(),
        "number": st.integers(-5, 2000),
        "text": _words,
        "choice": st.sampled_from(_NAMES),
        "list": st.lists(_words, max_size=3),
        "card": lines.map(str.strip),
        "status": st.just("POISON"),
        "json": _json,
    }[field["kind"]]


@st.composite
def _fields(draw, keys):
    kinds = st.sampled_from(["flag", "number", "text", "choice", "list", "card", "status", "json"])
    fields = [
        {"key": key, "kind": draw(kinds)} for key in draw(st.lists(st.sampled_from(keys), unique=True, max_size=4))
    ]
    return [field | {"choices": _NAMES} if field["kind"] == "choice" else field for field in fields]


@st.composite
def rulebooks(draw):
    names = draw(st.lists(st.sampled_from(["DRAW", "draw2", "apply-weak", "mod:burn", "抽"]), unique=True, min_size=1))
    others = st.sampled_from(["no_effects", "negative_cost", "effect_targets", "partial_upgrades"])
    return {
        "extends": "extended",
        "allow": ["mixed_targets", *draw(st.lists(others, unique=True))],
        "rarities": draw(st.lists(st.sampled_from(_NAMES), unique=True, min_size=1, max_size=2)),
        "fields": draw(_fields(_KEYS)),
        "effects": [
            {
                "type": name,
                "duration": "optional",
                "value": {"min": -9},
                "params": draw(_fields(["times", "token", "é"])),
            }
            for name in names
        ],
    }


def _optional(fields):
    return {field["key"]: st.none() | _values_of(field) for field in fields}


def cards_under(rules):
    """Lists of valid cards, as a file has them."""
    allow = rules["allow"]
    own_target = {"target": st.sampled_from(TARGETS)} if "effect_targets" in allow else {}
    one_effect = st.one_of(
        st.fixed_dictionaries(
            {"type": st.just(each["type"]), "value": st.integers(-9, 20), "duration": st.integers(0, 3)},
            optional=_optional(each["params"]) | own_target,
        )
        for each in rules["effects"]
    )
    own = {
        "name": lines,
        "description": texts.filter(str.strip),
        "cost": st.integers(-2 if "negative_cost" in allow else 0, 5),
        "rarity": st.sampled_from(rules["rarities"]),
        "effects": st.lists(one_effect, min_size=0 if "no_effects" in allow else 1, max_size=3),
    }
    upgrade = st.fixed_dictionaries(own)
    if "partial_upgrades" in allow:
        changes = own | _optional(rules["fields"]) | {"target": st.sampled_from(TARGETS)}
        upgrade = st.fixed_dictionaries({}, optional=changes)
    rest = {
        "id": st.sampled_from(["a", "b", "c", "é 霜"]),
        "type": st.just("SKILL"),
        "target": st.sampled_from(TARGETS),
        "texturePath": st.just("a.png"),
    }
    one = st.fixed_dictionaries(own | rest, optional=_optional(rules["fields"]) | {"upgrade": upgrade})
    return st.lists(one, min_size=1, max_size=3, unique_by=lambda each: each["id"])


games = rulebooks().flatmap(lambda rules: st.tuples(st.just(rules), cards_under(rules)))
