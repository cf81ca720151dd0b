"""Content other than cards, as values: JSON documents that may refer to other content."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Self

from cards.library.diff import Difference, differences

#: The key under which history keeps the primary keys of what a document refers to, by kind and id.
_PRIMARY_KEYS = "primaryKeys"


@dataclass(frozen=True, slots=True, eq=False)
class Reference:
    """Names other content. Its primary key, once that is known, is what counts: so it survives a new id."""

    kind: str
    id: str
    pk: int = 0

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Reference) and (self.kind, self.pk or self.id) == (other.kind, other.pk or other.id)

    def __hash__(self) -> int:
        return hash((self.kind, self.pk or self.id))

    def __str__(self) -> str:
        return self.id


#: Makes the reference to a kind's id.
Refer = Callable[[str, str], Reference]


@dataclass(frozen=True)
class Document:
    """An entry as its file spells it, with a Reference wherever the file has the id of other content."""

    data: Mapping[str, Any]

    @property
    def id(self) -> str:
        return str(self.data["id"])

    @property
    def name(self) -> str:
        return str(self.data["name"])

    @classmethod
    def from_entry(cls, entry: Mapping[str, Any], refer: Refer = Reference) -> Self:
        """The document of a checked entry. A kind that refers to others overrides this, to say where."""
        return cls(entry)

    def to_entry(self) -> dict[str, Any]:
        return dict(_swap(self.data, str))

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Self:
        entry = dict(data)
        pks = entry.pop(_PRIMARY_KEYS, {})
        return cls.from_entry(entry, lambda kind, id: Reference(kind, id, pks.get(kind, {}).get(id, 0)))

    def to_json(self) -> dict[str, Any]:
        """The entry, and the primary keys of its references."""
        pks: dict[str, dict[str, int]] = {}
        for reference in self.references:
            pks.setdefault(reference.kind, {})[reference.id] = reference.pk
        data = self.to_entry()
        if pks:
            data[_PRIMARY_KEYS] = pks
        return data

    @property
    def references(self) -> list[Reference]:
        """What it refers to, each once, in the document's order."""
        return list(dict.fromkeys(_references(self.data)))

    def relinked(self, link: Callable[[Reference], Reference]) -> Self:
        return type(self)(_swap(self.data, link))

    def outline(self) -> Mapping[str, object]:
        """The values that are compared to word a change, each by its label."""
        return self.to_entry()

    def differences_from(self, old: Self) -> list[Difference]:
        """What differs. A reference whose target only got another id is no difference."""
        names = {reference: reference for reference in self.references}
        return differences(old.relinked(lambda reference: names.get(reference, reference)).outline(), self.outline())


def _swap(value: Any, swap: Callable[[Reference], object]) -> Any:
    if isinstance(value, Reference):
        return swap(value)
    if isinstance(value, Mapping):
        return {key: _swap(item, swap) for key, item in value.items()}
    if isinstance(value, list):
        return [_swap(item, swap) for item in value]
    return value


def _references(value: object) -> Iterator[Reference]:
    if isinstance(value, Reference):
        yield value
    elif isinstance(value, Mapping | list):
        for item in value.values() if isinstance(value, Mapping) else value:
            yield from _references(item)
