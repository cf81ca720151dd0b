"""What games call things, from `words.json`, and comparing names whatever their case and punctuation."""

import json
import re
import unicodedata
from collections.abc import Collection, Iterable, Mapping
from functools import lru_cache
from importlib.resources import files
from typing import Any

from ... import limits

WORDS: dict[str, Any] = json.loads((files(__package__) / "words.json").read_bytes())
_BREAK = re.compile(r"[\W_]+|(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])|(?<=[^\W\d])(?=\d)")
#: Chinese and Japanese have no spaces, so a word that says "upgraded" is parted from the rest by itself.
_UPGRADED_MARK = re.compile("(升[级級][后後]?|[强強]化[后後])")
_UPGRADED = "upgraded, upgrade, upg, plus, 升级, 升级后, 升級, 升級後, 强化后, 強化後"
_ACCENT = re.compile("(?<=[A-Za-z])[\u0300-\u036f]+")


@lru_cache(maxsize=4096)
def words_of(name: str) -> tuple[str, ...]:
    """The name's words in lower case, without accents: the same for `energyCost` and `Energy Cost`."""
    plain = unicodedata.normalize("NFC", _ACCENT.sub("", unicodedata.normalize("NFKD", name[:200])))
    words = _BREAK.split(_UPGRADED_MARK.sub(r" \1 ", plain))
    return tuple(word.casefold() for word in words if word) or (name[:200],)


@lru_cache(maxsize=256)
def _ranks(names: str) -> dict[str, int]:
    ranks: dict[str, int] = {}
    for rank, name in enumerate(names.split(", ")):
        ranks.setdefault("".join(words_of(name)), rank)
    return ranks


def rank_in(names: str, name: object) -> int | None:
    """The name's place in a list from `words.json`, which has the likeliest first."""
    return _ranks(names).get("".join(words_of(str(name))))


def is_in(names: str, name: object) -> bool:
    """Whether the whole name is in the list, which is a text with commas between its names."""
    return rank_in(names, name) is not None


def mentions(names: str, name: object) -> bool:
    """Whether any one word of the name is in the list."""
    return any(word in _ranks(names) for word in words_of(str(name)))


def group_of(groups: Mapping[str, str], name: object) -> str | None:
    """The first group whose list has the name, or None."""
    return next((group for group, names in groups.items() if is_in(names, name)), None)


def target_meant(value: object) -> str | None:
    """The one of our targets that a game's value stands for, or None if its words do not say."""
    words = words_of(str(value))
    if value is None or not str(value).strip() or "allies" in words:
        return "SELF"
    if words in (("true",), ("false",)):
        return "SINGLE_ENEMY" if words == ("true",) else "SELF"
    if "random" in words or {"self", "enemy"} <= set(words):
        return "SINGLE_ENEMY"
    return next((target for target, names in WORDS["targets"].items() if mentions(names, value)), None)


def core_of(name: object) -> list[str]:
    """An effect's name without the words that say nothing: `weak` for `apply_weak`."""
    return [word for word in words_of(str(name)) if not is_in(WORDS["fillers"], word)]


def effect_meant(name: object) -> str | None:
    """The familiar effect type that a game's name stands for: FEEBLE for `apply_weak`. None for any other name."""
    return group_of(WORDS["effects"], "_".join(core_of(name)))


def upgraded_key(key: str, keys: Iterable[str]) -> str | None:
    """The one of `keys` whose upgraded value this key is named for: `damage` for `upgradedDamage` or `Damage+`."""

    def bare(name: str) -> list[str]:
        return [word for word in words_of(name) if not is_in(f"base, {_UPGRADED}", word)]

    def is_marked(name: str) -> bool:
        return name.rstrip().endswith("+") or mentions(_UPGRADED, name)

    if not is_marked(key):
        return None
    return next((other for other in keys if bare(other) == bare(key) and not is_marked(other)), None)


def constant(value: object, noun: str, taken: Collection[str]) -> str:
    """A name of ours for one of the game's, such as APPLY_BUFF, or EFFECT_1 for a number."""
    name = re.sub(r"\W", "", "_".join(words_of(str(value))).upper())[: limits.KEY - 20]
    if not name or not re.match(r"[^\W\d]", name):
        name = f"{noun}_{name}".rstrip("_")
    return unused(name, taken)


def unused(name: str, taken: Collection[str]) -> str:
    """The name, with `_2` or a higher number after it if it is taken in any letter case."""
    letters = {each.casefold() for each in taken}
    candidates = (name if number == 1 else f"{name}_{number}" for number in range(1, len(letters) + 2))
    return next(candidate for candidate in candidates if candidate.casefold() not in letters)
