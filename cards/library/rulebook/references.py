"""The fields and parameters that hold another card's id."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

from ..definitions import CardDefinition, Effects
from ..frozen import Values
from ..problems import Location
from .declarations import FieldDeclaration
from .rulebook import Rulebook
from .terms import declared_keys


@dataclass(frozen=True)
class Mention:
    """One id, and where it stands. The place stays the same when effects of other types come and go."""

    id: str
    key: str
    effect: str = ""
    #: How many effects of that type come before this one.
    nth: int = 0
    in_upgrade: bool = False

    @property
    def path(self) -> Location:
        key = "effects" if self.effect else self.key
        return ("upgrade", key) if self.in_upgrade else (key,)


class References:
    """Finds and renames the card ids on a card. It is false for a rulebook that has no key of kind `card`."""

    def __init__(self, rulebook: Rulebook) -> None:
        self._keys: dict[str, list[FieldDeclaration]] = {}
        for owner, keys in declared_keys(rulebook).items():
            if of_cards := [declared for declared in keys.values() if declared.kind == "card"]:
                self._keys[owner] = of_cards

    def __bool__(self) -> bool:
        return bool(self._keys)

    def on(self, card: CardDefinition, *, defaults: bool = False) -> list[Mention]:
        """The ids that the card names. With `defaults`, also those that it names by leaving a key out."""
        found = []

        def note(mention: Mention) -> str:
            found.append(mention)
            return mention.id

        self._mapped(card, note, defaults=defaults)
        return found

    def following(self, card: CardDefinition, before: CardDefinition, renames: Mapping[str, str]) -> CardDefinition:
        """The card with the new ids, wherever it still has the id that it had `before`."""
        unchanged = set(self.on(before))
        if not any(mention.id in renames for mention in unchanged):
            return card
        return self._mapped(card, lambda found: renames.get(found.id, found.id) if found in unchanged else found.id)

    def _mapped(self, card: CardDefinition, id_for: Callable[[Mention], str], defaults: bool = False) -> CardDefinition:
        def values(given: Values, effect: str = "", nth: int = 0, in_upgrade: bool = False) -> Values:
            for declared in self._keys.get(effect, ()):
                value = given.given.get(declared.key)
                if value is None and defaults and (effect or not in_upgrade):
                    value = declared.default
                if isinstance(value, str) and value:
                    given = given.updated({declared.key: id_for(Mention(value, declared.key, effect, nth, in_upgrade))})
            return given

        def effects(listed: Effects, in_upgrade: bool) -> Effects:
            result = []
            seen = Counter[str]()
            for effect in listed:
                result.append(replace(effect, params=values(effect.params, effect.type, seen[effect.type], in_upgrade)))
                seen[effect.type] += 1
            return tuple(result)

        if upgrade := card.upgrade:
            fields = values(upgrade.fields, in_upgrade=True)
            upgrade = replace(upgrade, fields=fields, effects=upgrade.effects and effects(upgrade.effects, True))
        return replace(card, fields=values(card.fields), effects=effects(card.effects, False), upgrade=upgrade)


def with_defaults_renamed(rulebook: Rulebook, before: Rulebook, kind: str, renames: Mapping[str, str]) -> Rulebook:
    """The rulebook with new names in the defaults of its keys of this kind, where they are as they were `before`."""
    earlier = declared_keys(before)

    def follow(declared: FieldDeclaration, owner: str) -> FieldDeclaration:
        was = earlier.get(owner, {}).get(declared.key)
        if declared.kind == kind and was and was.default == declared.default and declared.default in renames:
            return replace(declared, default=renames[declared.default])
        return declared

    return rulebook.changed(
        fields=tuple(follow(declared, "") for declared in rulebook.declared.fields),
        effects=tuple(
            replace(effect, params=tuple(follow(declared, effect.type) for declared in effect.params))
            for effect in rulebook.declared.effects
        ),
    )
