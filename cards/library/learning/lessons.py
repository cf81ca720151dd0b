"""What was learnt, line by line, and how a person corrects a line."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import Enum

from ..problems import CardLoadError, count, refuse_errors
from ..rulebook import Rulebook
from ..rulebook.declarations import KINDS

#: What a key of another game's file means when it is nothing that every card or effect has.
FIELD = "field"


class Topic(Enum):
    """What a lesson is about. Each value is its noun and that noun's plural."""

    #: These three are guesses about another game's layout.
    PLACE = ("place of the cards", "")
    KEY = ("key", "")
    TARGET = ("target", "")
    FIELD = ("field", "fields")
    EFFECT = ("effect type", "effect types")
    PARAMETER = ("parameter", "parameters")
    TYPE = ("card type", "card types")
    RARITY = ("rarity", "rarities")
    COST = ("special cost", "special costs")
    STATUS = ("status", "statuses")
    KEYWORD = ("keyword", "keywords")
    #: Something that the rulebook has already, and must now take more of.
    RULE = ("looser rule", "looser rules")

    def __init__(self, noun: str, plural: str) -> None:
        self.noun = noun
        self.plural = plural

    @property
    def is_of_layout(self) -> bool:
        return self in (Topic.PLACE, Topic.KEY, Topic.TARGET)


@dataclass(frozen=True)
class Lesson:
    """One line of what was learnt: something that the rulebook gains, or a guess about the file's layout."""

    topic: Topic
    #: As the file spells it.
    name: str
    detail: str = ""
    #: The effect type that a parameter belongs to.
    of: str = ""
    #: The ids of the cards that have it.
    cards: tuple[str, ...] = ()
    #: The known names that it could be a misspelling of, and the likeliest.
    known: tuple[str, ...] = ()
    nearest: str = ""
    #: What it was taken for (a field's kind; `helpful` or `harmful`), and all that its values allow.
    guess: str = ""
    guesses: tuple[str, ...] = ()
    #: Each of `guesses` in words, where its name does not say it.
    wordings: tuple[str, ...] = ()
    #: Some of its values in the file.
    samples: tuple[str, ...] = ()
    #: Whether `detail` explains why a key is not what its name suggests.
    has_caveat: bool = False

    @property
    def key(self) -> str:
        return lesson_key(self.topic, self.name, self.of)

    @property
    def title(self) -> str:
        if self.topic is Topic.RULE:
            return self.name
        if self.topic is Topic.EFFECT and not self.cards:
            return f"{self.topic.noun} {self.name}"
        if self.topic is Topic.PLACE:
            return "the cards"
        if self.topic.is_of_layout:
            whose = "the effects’" if self.of else "the"
            return f"{whose} {self.topic.noun} {self.name}"
        return f"new {self.topic.noun} {self.name}" + (f" of {self.of}" if self.of else "")

    @property
    def worded_guesses(self) -> list[tuple[str, str]]:
        if self.wordings:
            return list(zip(self.guesses, self.wordings, strict=True))
        return [(guess, KINDS.get(guess, guess.capitalize())) for guess in self.guesses]

    @property
    def says_little(self) -> bool:
        """Whether it only says that a key is a field, as that field's own lesson does too."""
        return self.topic is Topic.KEY and self.guess == FIELD and not self.has_caveat

    def __str__(self) -> str:
        line = f"{self.title}: {self.detail}" if self.detail else self.title
        if self.cards:
            line += f", on {count(len(self.cards), 'card')}"
        return f"{line}. Is it a misspelling of {self.nearest}?" if self.nearest else line


def lesson_key(topic: Topic, name: str, of: str = "") -> str:
    """Names a lesson in a form, whatever characters its name has."""
    return hashlib.sha256(ascii((topic.name, name, of)).encode()).hexdigest()[:16]


@dataclass(frozen=True)
class Corrections:
    """By a lesson's key: the known name that was meant, or the guess that is right."""

    meant: Mapping[str, str] = field(default_factory=dict)
    guesses: Mapping[str, str] = field(default_factory=dict)
    #: Whether one that does not fit is refused. A page's are passed over, as it may have sent them for another file.
    insists: bool = False


class Undecided(CardLoadError):
    """A file that can be learnt once a person has answered these."""

    def __init__(self, message: str, lessons: Iterable[Lesson] = ()) -> None:
        super().__init__(message)
        self.lessons = tuple(lessons)


@dataclass(frozen=True)
class Learnt:
    """The rulebook that a file needs, and how that differs from the one that learning started with."""

    rulebook: Rulebook
    lessons: tuple[Lesson, ...] = ()
    #: The lessons that corrections have made needless, each with the name that was meant.
    misspelt: tuple[tuple[Lesson, str], ...] = ()
    #: Whether the file is of another game than the library's, so that the rulebook starts afresh.
    is_new_game: bool = False

    @property
    def has_new_names(self) -> bool:
        """Whether the file names things that the rulebook lacks, as against breaking rules that it has."""
        return any(lesson.topic is not Topic.RULE for lesson in self.lessons)

    def refuse_invalid_rulebook(self) -> None:
        """Raises CardLoadError if the file needs what no rulebook can have."""
        refuse_errors(problem.of("cannot learn this file: in the rulebook,") for problem in self.rulebook.problems())

    @property
    def summary(self) -> str:
        """Such as "3 new fields, 1 new effect type"."""
        counts = Counter(lesson.topic for lesson in self.lessons)
        parts = ["the file's own layout"] if any(topic.is_of_layout for topic in counts) else []
        for topic in Topic:
            if counts[topic] and not topic.is_of_layout:
                new = "" if topic is Topic.RULE else "new "
                parts.append(count(counts[topic], new + topic.noun, new + topic.plural))
        return ", ".join(parts)
