"""The search help's examples, made of this library's own keys so that each of them works."""

import re
from collections.abc import Iterator

from cards.library.search import Catalogue, Key, Kind


def written(text: str) -> str:
    """A key or a value as a query has it."""
    if re.fullmatch(r"\w[\w.+-]*", text) and text.lower() not in ("or", "and"):
        return text
    return '"{}"'.format(re.sub(r'(["“”„\\])', r"\\\1", text))


def examples(catalogue: Catalogue) -> Iterator[tuple[str, str]]:
    """Queries, each with what it finds."""
    keys = catalogue.keys

    def pick(key: Key) -> str:
        return f"{written(key.name)}:{written(next(iter(key.choices), '').lower())}"

    number = next((f"{written(key.name)}<=2" for key in keys if key.kind is Kind.NUMBER), "has:name")
    choice = next((pick(key) for key in keys if key.choices), "has:id")
    yield 'draw "all enemies"', "Words and phrases, in any text"
    yield f"{choice} {number}", "Cards that match every part"
    yield f"-{choice} ({number} or name:fang)", "A minus leaves out, and brackets group"
    if effect := next((key for key in keys if key.effect), None):
        yield f"{written(effect.name)}>6", "An effect's name is the sum of its values"
        if upgraded := keys.get(f"upgrade.effect.{effect.effect}"):
            yield f"{written(upgraded.name)}>{written(effect.name)}", "Upgrades that raise it"
            yield "-has:upgrade", "Cards without an upgrade"
    for name, query, meaning in (("draft", "is:{}", "Drafts"), ("warning", "has:{}", "Cards with a warning")):
        if key := keys.get(f"site.{name}"):
            yield query.format(key.name), meaning
    for name, meaning in (("set", "The cards of a set"), ("deck", "The cards in a deck")):
        if (key := keys.get(f"site.{name}")) and key.choices:
            yield pick(key), meaning
    if key := keys.get("site.verdict"):
        yield f"{key.name}:strong", "What the balance lab last found too strong"
