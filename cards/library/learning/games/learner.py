"""From another game's file to the whole rulebook that it needs."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from ...definitions import label
from ...frozen import Values, thawed
from ...layouts.documents import Document
from ...layouts.exact import Json, is_plain_number, is_whole, whole
from ...layouts.files import GameFile, read_cards, read_document, translated
from ...layouts.json_files import place_name
from ...layouts.translation import translator_for
from ...problems import CardLoadError, lower_first
from ...progress import Track, untracked
from ...rulebook import Declarations, EffectDeclaration, FieldDeclaration, Rulebook, StatusDeclaration
from ...rulebook.declarations import KINDS
from ...rulebook.layout import EXACT_TARGET, NONE, PARTS, Layout
from ..learner import HELPFUL, NOT_SIMULATED, learn
from ..lessons import Corrections, Learnt, Lesson, Topic
from ..survey import objects_in
from . import familiar
from .columns import Column, columns_of
from .finding import find_cards
from .keywords import is_playable_flag, keywords_for
from .questions import Questions
from .shaping import shape_layout
from .words import WORDS, constant, group_of, is_in

_AS_IT_IS = "unchanged"
_ALWAYS_ALLOWED = ("mixed_targets", "no_effects")


def learn_game_file(
    name: str,
    data: bytes,
    rulebook: Rulebook,
    track: Track = untracked,
    *,
    encoding: str | None = None,
    corrections: Corrections | None = None,
    review: bool = False,
) -> tuple[GameFile, Learnt]:
    """The file, read by what was learnt. A file that the rulebook's layout does not fit starts a new rulebook.

    With `review`, there is also a lesson for all that the layout had settled.
    """
    questions = Questions(corrections or Corrections(), review)
    layout = rulebook.layout
    document = _fitting_document(data, layout, encoding, questions) if layout else None
    if layout is None or document is None:
        layout = find_cards(name, data, encoding, questions)
        private = tuple(field for field in rulebook.declared.fields if field.private)
        rulebook = Rulebook(Declarations("blank", allow=_ALWAYS_ALLOWED, fields=private))
        document = read_document(data, layout, encoding)
    if not document.cards:
        raise CardLoadError("found no cards in the file")
    learner = _GameLearner(document, rulebook, shape_layout(document, layout, rulebook, questions), questions)
    learnt = replace(learner.learn(), is_new_game=not rulebook.layout)
    learnt.refuse_invalid_rulebook()
    return read_cards(document, learnt.rulebook, track), learnt


def _fitting_document(data: bytes, layout: Layout, encoding: str | None, questions: Questions) -> Document | None:
    """The file as the layout reads it, or None if its cards are elsewhere or lack half of the layout's keys."""
    if questions.answer(Topic.PLACE, "") not in ("", place_name(layout.path)):
        return None
    with suppress(CardLoadError):
        document = read_document(data, layout, encoding)
        keys = {key for entry in document.cards for key in entry.card or ()}
        if 2 * len(keys & set(layout.keys.values())) > len(layout.keys) or not layout.keys:
            return document
    return None


class _GameLearner:
    """Adds to a rulebook, step by step, what a file needs once its layout is known."""

    def __init__(self, document: Document, rulebook: Rulebook, layout: Layout, questions: Questions) -> None:
        self.document = document
        self.before = rulebook
        self.questions = questions
        self.rulebook = _without_what_moved(rulebook, layout).changed(layout=layout)
        #: The file's cards in our keys and names, as far as the rulebook has them yet.
        self.cards: list[Json] = []

    @property
    def layout(self) -> Layout:
        return translator_for(self.rulebook).layout

    def learn(self) -> Learnt:
        self._declare_parts()
        self._translate()
        self._declare_links()
        self._widen_statuses()
        general = learn(self._with_unused_keys(), self.rulebook, self.questions.corrections)
        self.rulebook = general.rulebook
        if not self.before.layout:
            self._guess_keywords()
        lessons = [self._reworded(lesson) for lesson in general.lessons]
        if self.questions.review:
            open_ones = (each.type for each in self.before.declared.effects if each.guess or not each.script)
            asked = {lesson.name for lesson in general.lessons if lesson.topic is Topic.EFFECT}
            again = [name for name in open_ones if name in self.rulebook.effects and name not in asked]
            lessons += (self._effect_lesson(Lesson(Topic.EFFECT, name, guess=_AS_IT_IS)) for name in again)
        self._order_rarities()
        self._declare_exact_targets()
        if not self.before.layout:
            self._require_own_id()
        return Learnt(self.rulebook, (*self.questions.lessons, *filter(None, lessons)))

    def _declare_parts(self) -> None:
        layout, declared = self.layout, self.rulebook.declared
        needed = {"partial_upgrades": layout.has("upgrade"), "effect_targets": "target" in layout.effect_keys}
        allow = tuple(dict.fromkeys((*declared.allow, *(name for name in needed if needed[name]))))
        without = [name for name in declared.without if name not in ("lore", "upgrade")]
        without += (part for part in ("lore", "upgrade") if not layout.has(part))
        self.rulebook = self.rulebook.changed(allow=allow, without=tuple(without))

    def _translate(self) -> None:
        translator = translator_for(self.rulebook)
        self.cards = [translated(entry, translator, []) for entry in self.document.cards]
        if not self.layout.is_csv:
            return
        known = {*PARTS, *(field.key for field in self.rulebook.fields)}
        # Every cell is text, so a new column of numbers or of yes and no would be learnt as text.
        for key, column in columns_of(self.cards).items():
            if key in known or not (column.is_flags or column.every(lambda cell: is_plain_number(cell.strip()))):
                continue
            for card in self.cards:
                if key in card:
                    card[key] = whole(card[key]) if column.is_numbers else is_in("true, yes", card[key])

    def _declare_links(self) -> None:
        """Declares the new fields that name another card. Their values may be numbers, or blank, unlike our own."""
        ids = {str(card["id"]) for card in self.cards}
        known = {*PARTS, *(each.key for each in self.rulebook.fields)}
        links = []
        for key, column in columns_of(self.cards).items():
            if key not in known and self._is_typed_like_ids(column) and column.links_to(ids):
                options = {"card": KINDS["card"], "json": "No card's id"}
                if self.questions.ask(Topic.FIELD, key, "card", options, samples=column.samples) == "card":
                    links.append(FieldDeclaration(key, "card"))
        if links:
            self.rulebook = self.rulebook.changed(fields=(*self.rulebook.declared.fields, *links))
            self._translate()

    def _is_typed_like_ids(self, column: Column) -> bool:
        """Whether it holds numbers where the ids are numbers, and else none. A CSV does not say."""
        return self.layout.is_csv or column.every(lambda value: (type(value) is int) == self.layout.numeric_id)

    def _with_unused_keys(self) -> list[Json]:
        """The cards, and one more with each flat effect that none of them has, as the game knows those too."""
        used = {effect.get("type") for _, effect in self._effects() if isinstance(effect.get("type"), str)}
        unused = [{"type": name, "value": 1} for name in self.layout.flat_effects if name not in used]
        return [*self.cards, self.cards[0] | {"effects": unused}] if unused else self.cards

    def _effects(self, effect_type: str | None = None) -> Iterator[tuple[Json, Json]]:
        """Each effect of the cards and their upgrades, or each of one type, as the card and the effect."""
        for card in self.cards:
            for side in objects_in([card, card.get("upgrade")]):
                effects = objects_in(side.get("effects"))
                yield from ((card, effect) for effect in effects if effect_type in (None, effect.get("type")))

    def _widen_statuses(self) -> None:
        """Declares the statuses that are new to a parameter which is known to hold one."""
        before = self.rulebook.whole.statuses
        holders = [
            (effect, each.key)
            for effect in self.rulebook.declared.effects
            for each in effect.params
            if each.kind == "status"
        ]
        for effect, key in holders:
            self._declare_statuses([each.get(key) for _, each in self._effects(effect.type)])
        if self.rulebook.whole.statuses != before:
            for effect, key in holders:
                if effect == familiar.applying(effect, key, before):
                    self._replace(familiar.applying(effect, key, self.rulebook.whole.statuses))
            self._translate()

    def _declare_statuses(self, values: list[Any]) -> None:
        table = thawed(self.layout.spellings.get("status")) or {}
        for value in dict.fromkeys(each for each in values if isinstance(each, str)):
            if value in table or value in table.values() or (value in self.rulebook.statuses and value not in table):
                continue
            status = familiar.status_like(constant(value, "STATUS", table), value)
            table[status.id] = value
            self._add_statuses([status])
        spellings = self.layout.spellings.updated({"status": table} if table else {})
        self.rulebook = self.rulebook.changed(layout=replace(self.layout, spellings=spellings))

    def _add_statuses(self, statuses: list[StatusDeclaration]) -> None:
        self.rulebook, lessons = familiar.new_statuses(statuses, self.rulebook)
        self.questions.lessons += lessons

    def _replace(self, effect: EffectDeclaration) -> None:
        self.rulebook = familiar.with_effect(self.rulebook, effect)

    def _reworded(self, lesson: Lesson) -> Lesson | None:
        """The general learner's lesson as it reads for another game's file, or None if it is not worth showing.

        Here nothing is a misspelling, and a new effect type may work like a known one.
        """
        lesson = replace(lesson, known=(), nearest="")
        if lesson.name == EXACT_TARGET or (lesson.name == NONE and lesson.topic is not Topic.EFFECT):
            return None
        if lesson.topic is Topic.PARAMETER and self._is_status(lesson):
            return replace(lesson, detail="a status", guess="", guesses=())
        return self._effect_lesson(lesson) if lesson.topic is Topic.EFFECT else lesson

    def _is_status(self, lesson: Lesson) -> bool:
        effect = next(each for each in self.rulebook.whole.effects if each.type == lesson.of)
        return any(each.key == lesson.name and each.kind == "status" for each in effect.params)

    def _effect_lesson(self, lesson: Lesson) -> Lesson:
        """Declares the effect type as it is guessed or said to work, and returns the lesson about that."""
        effect = next(each for each in self.rulebook.declared.effects if each.type == lesson.name)
        status_key = self._status_key(effect)
        options = dict(NOT_SIMULATED)
        guess: str | None
        if status_key:
            guess = familiar.APPLIES
            options[guess] = f"Works like Apply status, by its {status_key}"
        else:
            guess = self._model_by_name(effect) or self._model_by_use(effect)
        options |= {name: f"Works like {label(name)}" for name in familiar.MODELS}
        if lesson.guess == _AS_IT_IS:
            now = f"A guess: {effect.text}" if effect.script else "Not simulated"
            guess, options = _AS_IT_IS, {_AS_IT_IS: now.rstrip("."), **options}
        answer = self.questions.answer(Topic.EFFECT, effect.type)
        chosen = answer if answer in options else guess or lesson.guess

        rulebook_before, lessons_before = self.rulebook, list(self.questions.lessons)
        self._declare_effect(effect, chosen, status_key)
        if chosen not in NOT_SIMULATED and self.rulebook.problems():  # A key of the game's hides a script's name.
            self.rulebook, self.questions.lessons = rulebook_before, lessons_before
            chosen = lesson.guess

        detail = lower_first(options[chosen])
        if chosen not in (*NOT_SIMULATED, _AS_IT_IS):
            detail += " (a guess)"
        return replace(lesson, detail=detail, guess=chosen, guesses=tuple(options), wordings=tuple(options.values()))

    def _declare_effect(self, effect: EffectDeclaration, chosen: str, status_key: str) -> None:
        if chosen == familiar.APPLIES:
            self._declare_statuses([each.get(status_key) for _, each in self._effects(effect.type)])
            params = tuple(FieldDeclaration(status_key, "status") if p.key == status_key else p for p in effect.params)
            effect = replace(effect, params=params, helpful=False)
            self._replace(familiar.applying(effect, status_key, self.rulebook.whole.statuses))
        elif chosen in familiar.MODELS:
            known, statuses = familiar.working_like(familiar.without_guess(effect), chosen)
            self._add_statuses(statuses)
            self._replace(familiar.repeated_by_card(known, self.rulebook) if chosen == "DAMAGE" else known)
        elif chosen != _AS_IT_IS:
            self._replace(replace(familiar.without_guess(effect), helpful=chosen == HELPFUL))

    def _status_key(self, effect: EffectDeclaration) -> str:
        """The key of the parameter that names a status, judged by that key or by its values. Empty if none does."""
        texts = [each.key for each in effect.params if each.kind in ("text", "choice")]
        if not texts or familiar.model_for(effect.type):
            return ""
        columns = columns_of(each for _, each in self._effects(effect.type))
        is_applied = any(word in effect.type for word in ("APPLY", "STATUS", "BUFF", "GAIN", "INFLICT"))
        for key in texts:
            column = columns.get(key)
            if not column or column.coverage < 1 or not column.is_constants:
                continue
            has_familiar = column.share(lambda value: group_of(WORDS["effects"], value) in WORDS["statuses"])
            if has_familiar or (is_in(WORDS["status_keys"], column.key) and is_applied):
                return column.key
        return ""

    def _model_by_name(self, effect: EffectDeclaration) -> str | None:
        spelt = self.layout.flat_effects.get(effect.type) or self.layout.spelling["effect"].theirs(effect.type)
        return familiar.model_for(effect.type) or familiar.model_for(str(spelt))

    def _model_by_use(self, effect: EffectDeclaration) -> str | None:
        """DAMAGE for an effect type that is only a number, if every attack has it and nothing else does."""
        if not is_whole(self.layout.spelling["effect"].theirs(effect.type)):
            return None
        users = {str(card["id"]) for card, _ in self._effects(effect.type)}
        return "DAMAGE" if users == {str(card["id"]) for card in self.cards if card["type"] == "ATTACK"} else None

    def _order_rarities(self) -> None:
        """Sorts new rarities: familiar ones from the commonest to the rarest, then by number or by use."""
        if self.before.layout and self.before.layout.keys.get("rarity") == self.layout.keys.get("rarity"):
            return
        usual, uses = list(WORDS["rarities"]), Counter(str(card["rarity"]) for card in self.cards)

        def rank(name: str) -> tuple[int, int]:
            spelt = self.layout.spelling["rarity"].theirs(name)
            group = group_of(WORDS["rarities"], spelt)
            place = usual.index(group) if group else len(usual)
            return place, (whole(spelt) if is_whole(spelt) else -uses[name])

        self.rulebook = self.rulebook.changed(rarities=tuple(sorted(self.rulebook.declared.rarities, key=rank)))

    def _declare_exact_targets(self) -> None:
        """Makes each `exact_target` a choice among the game's further spellings of a target."""

        def declared(each: FieldDeclaration, group: str) -> FieldDeclaration:
            if each.key != EXACT_TARGET:
                return each
            spelt = (value for _, *further in self.layout.spelling[group].all.values() for value in further)
            choices = tuple(value for value in spelt if isinstance(value, str))
            note = "One of the game's further targets. It is written if it means the same as the target."
            choice = FieldDeclaration(each.key, "choice", help=note, choices=choices)
            is_fit = all(c == c.strip() for c in choices) and len({c.casefold() for c in choices}) == len(choices)
            return choice if choices and is_fit else replace(choice, kind="text", choices=())

        own = self.rulebook.declared
        effects = (replace(e, params=tuple(declared(p, "effect_target") for p in e.params)) for e in own.effects)
        fields = tuple(declared(field, "target") for field in own.fields)
        self.rulebook = self.rulebook.changed(fields=fields, effects=tuple(effects))

    def _require_own_id(self) -> None:
        """Makes a field that is called `id` required: where the game's ids repeat, a new card still needs one."""
        fields = list(self.rulebook.declared.fields)
        for index, field in enumerate(fields):
            if is_in("id", self.layout.spelling["field"].theirs(field.key)):
                fields[index] = replace(field, required=all(card.get(field.key) is not None for card in self.cards))
        self.rulebook = self.rulebook.changed(fields=tuple(fields))

    def _guess_keywords(self) -> None:
        own = self.rulebook.declared.fields
        fields = tuple(replace(field, default=True) if is_playable_flag(field) else field for field in own)
        keywords = keywords_for(self.rulebook, self.cards)
        guessed = self.rulebook.changed(fields=fields, keywords=Values(keywords))
        if not guessed.problems():
            self.rulebook = guessed
            self.questions.lessons += (Lesson(Topic.KEYWORD, name, f"when {test}") for name, test in keywords.items())


def _without_what_moved(rulebook: Rulebook, layout: Layout) -> Rulebook:
    """The rulebook less what it declared for keys that now mean something else."""
    old = rulebook.layout
    if not old:
        return rulebook
    own, keys = rulebook.declared, old.spelling["field"]
    taken = {
        *layout.keys.values(),
        *layout.upgrade_keys.values(),
        *layout.id_copies,
        *layout.slot_types,
        *layout.slot_values,
        *layout.flat_effects.values(),
    }
    taken -= {*old.keys.values(), *old.id_copies}
    gone = old.flat_effects.keys() - layout.flat_effects.keys()
    if old.effect_keys != layout.effect_keys or old.slot_types != layout.slot_types:
        gone |= {effect.type for effect in own.effects if effect.guess or not effect.script} - set(layout.flat_effects)
    moved = {part for part in PARTS if old.keys.get(part) != layout.keys.get(part)}
    fields = tuple(field for field in own.fields if keys.theirs(field.key) not in taken)
    lost = {f"card.{field.key}" for field in own.fields if field not in fields}
    gone |= {each.type for each in own.effects if each.guess and lost & set(re.findall(r"card\.\w+", str(each.script)))}
    kept = rulebook.changed(
        fields=fields,
        effects=tuple(effect for effect in own.effects if effect.type not in gone),
        types=() if "type" in moved else own.types,
        rarities=() if "rarity" in moved else own.rarities,
    )
    broken = own.keywords.keys() - kept.mechanics.keywords.keys()
    return kept.changed(keywords=own.keywords.without(broken))
