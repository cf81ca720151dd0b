"""The guesses made about a layout, each of which a person can correct."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from ...problems import lower_first
from ..lessons import Corrections, Lesson, Topic, lesson_key


@dataclass
class Questions:
    corrections: Corrections
    #: Whether to ask again about what the rulebook has already settled.
    review: bool = False
    lessons: list[Lesson] = field(default_factory=list)

    def answer(self, topic: Topic, name: str, of: str = "") -> str:
        """The person's correction of that lesson, or an empty text."""
        return self.corrections.guesses.get(lesson_key(topic, name, of), "")

    def ask(
        self,
        topic: Topic,
        name: str,
        guess: str,
        options: Mapping[str, str],
        *,
        samples: tuple[str, ...] = (),
        of: str = "",
        is_settled: bool = False,
    ) -> str:
        """Returns the person's answer if it is one of the options, and else the guess. Records which it was."""
        answer = self.answer(topic, name, of)
        chosen = answer if answer in options else guess
        lesson = replace(choice(topic, name, chosen, options), samples=samples, of=of)
        self.record(lesson, is_settled=is_settled and chosen == guess)
        return chosen

    def record(self, lesson: Lesson, *, is_settled: bool = False) -> None:
        """Keeps the lesson. One that the rulebook has already settled is kept only in a review."""
        if self.review or not is_settled:
            self.lessons.append(lesson)


def choice(topic: Topic, name: str, chosen: str, options: Mapping[str, str]) -> Lesson:
    """The lesson that one of these options, which are given with their words, was chosen."""
    detail = lower_first(options[chosen])
    return Lesson(topic, name, detail, guess=chosen, guesses=tuple(options), wordings=tuple(options.values()))
