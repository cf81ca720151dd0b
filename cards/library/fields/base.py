"""What every kind of field does."""

import re
from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from typing import Any, ClassVar

from ..frozen import frozen
from ..problems import Problem
from ..repairs import Fields

Schema = dict[str, Any]


class Unreadable(ValueError):
    """A cell that holds no usable value. Containers put one in the cell's place."""


@dataclass(frozen=True)
class Field:
    """One key of a JSON object. A subclass says what its values are."""

    key: str
    _: KW_ONLY
    required: bool = True
    #: What an optional field holds when the file lacks it. Such a value is not written, unless `always_written`.
    default: Any = None
    always_written: bool = False
    #: A further rule, which is given the whole object once this field's own value has passed.
    rule: Callable[[Any], str | None] | None = None
    #: Set where the game lacks this field. The key is still read, and this gives the problem with having a value.
    lacking: Callable[[], Problem] | None = None
    #: For the team only: in forms and spreadsheets, and in nothing that reaches the game.
    private: bool = False
    label: str = ""
    help: str = ""

    #: The value of this kind that says nothing, which stands in for a missing default.
    empty: ClassVar[Any] = ""

    @cached_property
    def attribute(self) -> str:
        """The name of its value on a definition: `texture_path` for `texturePath`."""
        return re.sub(r"(?<=[a-z])(?=[A-Z])", "_", self.key).lower()

    @property
    def title(self) -> str:
        """What a form calls it."""
        return self.label or self.attribute.replace("_", " ").strip().capitalize()

    @cached_property
    def when_absent(self) -> Any:
        """What a rulebook's field reads as on a card that lacks it."""
        return self.empty if self.default is None else frozen(self.default)

    def read(self, fields: Fields) -> Any:
        """The value, repaired where it has one meaning. Anything else is passed on for `problems` to refuse."""
        return fields.get(self.key)

    def fault(self, value: Any) -> str | None:
        raise NotImplementedError

    def problems(self, value: Any) -> list[Problem]:
        """All that is wrong with a value, each at its place under this key."""
        fault = self.fault(value)
        return [Problem(fault, (self.key,))] if fault else []

    def to_json(self, value: Any) -> Any:
        return value

    def from_json(self, data: Any) -> Any:
        """The reverse of `to_json`, for data that we wrote."""
        return data

    def schema(self) -> Schema:
        raise NotImplementedError

    def to_cell(self, data: Any) -> object:
        """What a spreadsheet's cell holds for this JSON value."""
        return data

    def from_cell(self, text: str) -> Any:
        """The JSON value in a cell that is not blank. Raises Unreadable."""
        return text
