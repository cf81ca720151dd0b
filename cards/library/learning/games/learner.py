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
from ...layouts.exact import Json, is_whole, whole
from ...layouts.files import GameFile, read_cards, read_document, translated
from ...layouts.translation import translator_for
from ...problems import CardLoadError, refuse_errors
from ...progress import Track, untracked
from ...rulebook import Declarations, EffectDeclaration, FieldDeclaration, Rulebook
from ...rulebook.declarations import KINDS
from ...rulebook.layout import EXACT_TARGET, NONE, PARTS, Layout
from ..learner import HARMFUL, HELPFUL, NOT_SIMULATED, learn
from ..lessons import Corrections, Learnt, Lesson, Topic
from ..survey import objects_in
from . import familiar
from .columns import columns_of
from .finding import find_cards
from .questions import Questions
from .shaping import flags_in, shape_layout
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
    if (document := _fitting_document(data, rulebook.layout, encoding, questions)) and rulebook.layout:
        layout = rulebook.layout
    else:
        layout = find_cards(name, data, encoding, questions)
        private = tuple(field for field in rulebook.declared.fields if field.private)
        rulebook = Rulebook(Declarations("blank", allow=_ALWAYS_ALLOWED, fields=private))
        document = read_document(data, layout, encoding)
    if not document.cards:
        raise CardLoadError("found no cards in the file")
    learner = _GameLearner(document, rulebook, shape_layout(document, layout, rulebook, questions), questions)
    learnt = replace(learner.learn(), is_new_game=not rulebook.layout)
    refuse_errors(problem.of("cannot learn this file: in the rulebook,") for problem in learnt.rulebook.problems())
    return read_cards(document, learnt.rulebook, track), learnt


def _fitting_document(
    data: bytes, layout: Layout | None, encoding: str | None, questions: Questions
) -> Document | None:
    if layout is None or questions.answer(Topic.PLACE, "") not in ("", ".".join(layout.path) or "the top"):
        return None
    with suppress(CardLoadError):
        document = read_document(data, layout, encoding)
        keys = {key for entry in document.cards for key in entry.card or ()}
        if 2 * len(keys & set(layout.keys.values())) > len(layout.keys) or not layout.keys:
            return document
    return None


class _GameLearner:
    def __init__(self, document: Document, rulebook: Rulebook, layout: Layout, questions: Questions) -> None:
        self.document, self.before, self.questions = document, rulebook, questions
        self.rulebook = _without_what_moved(rulebook, layout).changed(layout=layout)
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
        for key, column in columns_of(self.cards).items():
            if key not in known and (
                flags_in(column) or column.every(lambda cell: str(whole(cell)) == cell.strip() and is_whole(cell))
            ):
                for card in (card for card in self.cards if key in card):
                    card[key] = whole(card[key]) if column.is_numbers else is_in("true, yes", card[key])

    def _declare_links(self) -> None:
        """Declares the new fields that name another card. Their values may be numbers, or blank, unlike our own."""
        ids, known = {str(card["id"]) for card in self.cards}, {*PARTS, *(each.key for each in self.rulebook.fields)}
        links = []
        for key, column in columns_of(self.cards).items():
            is_typed_alike = self.layout.is_csv or column.every(
                lambda value: (type(value) is int) == self.layout.numeric_id
            )
            if key not in known and is_typed_alike and column.links_to(ids):
                options = {"card": KINDS["card"], "json": "No card's id"}
                if self.questions.ask(Topic.FIELD, key, "card", options, samples=column.samples) == "card":
                    links.append(FieldDeclaration(key, "card"))
        if links:
            self.rulebook = self.rulebook.changed(fields=(*self.rulebook.declared.fields, *links))
            self._translate()

    def _with_unused_keys(self) -> list[Json]:
        """The cards, and one more with each flat effect that none of them has, as the game knows those too."""
        used = {effect.get("type") for _, effect in self._effects() if isinstance(effect.get("type"), str)}
        unused = [{"type": name, "value": 1} for name in self.layout.flat_effects if name not in used]
        return [*self.cards, self.cards[0] | {"effects": unused}] if unused else self.cards

    def _effects(self, effect_type: str | None = None) -> Iterator[tuple[Json, Json]]:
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

    def _add_statuses(self, statuses: list[Any]) -> None:
        self.rulebook, lessons = familiar.new_statuses(statuses, self.rulebook)
        self.questions.lessons += lessons

    def _replace(self, effect: EffectDeclaration) -> None:
        self.rulebook = familiar.with_effect(self.rulebook, effect)

    def _reworded(self, lesson: Lesson) -> Lesson | None:
        """Here nothing is a misspelling, and a new effect type may work like a known one."""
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
        effect = next(each for each in self.rulebook.declared.effects if each.type == lesson.name)
        status_key = self._status_key(effect)
        options = dict(NOT_SIMULATED)
        options |= {familiar.APPLIES: f"Works like Apply status, by its {status_key}"} if status_key else {}
        options |= {name: f"Works like {label(name)}" for name in familiar.MODELS}
        guess = familiar.APPLIES if status_key else self._model_by_name(effect) or self._model_by_use(effect)
        if lesson.guess == _AS_IT_IS:
            now = f"A guess: {effect.text}" if effect.script else "Not simulated"
            guess, options = _AS_IT_IS, {_AS_IT_IS: now.rstrip("."), **options}
        answer = self.questions.answer(Topic.EFFECT, effect.type)
        chosen = answer if answer in options else guess or lesson.guess
        plain = self.rulebook
        if chosen == familiar.APPLIES:
            self._declare_statuses([each.get(status_key) for _, each in self._effects(effect.type)])
            params = tuple(FieldDeclaration(status_key, "status") if p.key == status_key else p for p in effect.params)
            effect = replace(effect, params=params, helpful=False)
            self._replace(familiar.applying(effect, status_key, self.rulebook.whole.statuses))
        elif chosen in familiar.MODELS:
            known, statuses = familiar.working_like(familiar.forgotten(effect), chosen)
            self._add_statuses(statuses)
            self._replace(familiar.repeated_by_card(known, self.rulebook) if chosen == "DAMAGE" else known)
        elif chosen != _AS_IT_IS:
            self._replace(replace(familiar.forgotten(effect), helpful=chosen == HELPFUL))
        if chosen not in (HELPFUL, HARMFUL) and self.rulebook.problems():  # A key of the game's hides a script's name.
            self.rulebook, chosen = plain, lesson.guess
        detail = (
            options[chosen][0].lower()
            + options[chosen][1:]
            + ("" if chosen in (HELPFUL, HARMFUL, _AS_IT_IS) else " (a guess)")
        )
        return replace(lesson, detail=detail, guess=chosen, guesses=tuple(options), wordings=tuple(options.values()))

    def _status_key(self, effect: EffectDeclaration) -> str:
        """The parameter that names a status: by its key, or else by its values."""
        texts = [each.key for each in effect.params if each.kind in ("text", "choice")]
        if not texts or familiar.model_for(effect.type):
            return ""
        columns = columns_of(each for _, each in self._effects(effect.type))
        for column in (
            columns[key] for key in texts if key in columns and columns[key].coverage == 1 and columns[key].is_constants
        ):
            has_familiar = column.share(lambda value: group_of(WORDS["effects"], value) in WORDS["statuses"])
            is_applied = any(word in effect.type for word in ("APPLY", "STATUS", "BUFF", "GAIN", "INFLICT"))
            if has_familiar or (is_in(WORDS["status_keys"], column.key) and is_applied):
                return column.key
        return ""

    def _model_by_name(self, effect: EffectDeclaration) -> str | None:
        spelt = self.layout.flat_effects.get(effect.type) or self.layout.spelling["effect"].theirs(effect.type)
        return familiar.model_for(effect.type) or familiar.model_for(str(spelt))

    def _model_by_use(self, effect: EffectDeclaration) -> str | None:
        """An effect that is only a number is taken for damage if every attack has it, and nothing else does."""
        if not is_whole(self.layout.spelling["effect"].theirs(effect.type)):
            return None
        users = {str(card["id"]) for card, _ in self._effects(effect.type)}
        return "DAMAGE" if users == {str(card["id"]) for card in self.cards if card["type"] == "ATTACK"} else None

    def _order_rarities(self) -> None:
        """Familiar rarities go from the commonest to the rarest, and numbers count up."""
        if self.before.layout and self.before.layout.keys.get("rarity") == self.layout.keys.get("rarity"):
            return
        usual, uses = list(WORDS["rarities"]), Counter(str(card["rarity"]) for card in self.cards)

        def rank(name: str) -> tuple[int, int]:
            spelt = self.layout.spelling["rarity"].theirs(name)
            group = group_of(WORDS["rarities"], spelt)
            return usual.index(group) if group else len(usual), whole(spelt) if is_whole(spelt) else -uses[name]

        self.rulebook = self.rulebook.changed(rarities=tuple(sorted(self.rulebook.declared.rarities, key=rank)))

    def _declare_exact_targets(self) -> None:
        def declared(each: FieldDeclaration, group: str) -> FieldDeclaration:
            spelt = (value for values in self.layout.spelling[group].all.values() for value in values[1:])
            choices = tuple(value for value in spelt if isinstance(value, str))
            if each.key != EXACT_TARGET:
                return each
            note = "One of the game's further targets. It is written if it means the same as the target."
            choice = FieldDeclaration(each.key, "choice", help=note, choices=choices)
            is_fit = all(c == c.strip() for c in choices) and len({c.casefold() for c in choices}) == len(choices)
            return choice if choices and is_fit else replace(choice, kind="text", choices=())

        own = self.rulebook.declared
        effects = (replace(e, params=tuple(declared(p, "effect_target") for p in e.params)) for e in own.effects)
        fields = tuple(declared(field, "target") for field in own.fields)
        self.rulebook = self.rulebook.changed(fields=fields, effects=tuple(effects))

    def _require_own_id(self) -> None:
        """Where the game's ids repeat and so are only a field, a new card must still be given one."""
        fields = list(self.rulebook.declared.fields)
        for index, field in enumerate(fields):
            if is_in("id", self.layout.spelling["field"].theirs(field.key)):
                fields[index] = replace(field, required=all(card.get(field.key) is not None for card in self.cards))
        self.rulebook = self.rulebook.changed(fields=tuple(fields))

    def _guess_keywords(self) -> None:
        own = self.rulebook.declared.fields
        fields = tuple(replace(field, default=True) if familiar.is_playable_flag(field) else field for field in own)
        keywords = familiar.keywords_for(self.rulebook, self.cards)
        guessed = self.rulebook.changed(fields=fields, keywords=Values(keywords))
        if not guessed.problems():
            self.rulebook = guessed
            self.questions.lessons += (Lesson(Topic.KEYWORD, name, f"when {test}") for name, test in keywords.items())


def _without_what_moved(rulebook: Rulebook, layout: Layout) -> Rulebook:
    """The rulebook less what it declared for keys that now mean something else."""
    if not (old := rulebook.layout):
        return rulebook
    own, keys = rulebook.declared, old.spelling["field"]
    taken = {
        *layout.keys.values(),
        *layout.upgrade_keys.values(),
        *layout.id_copies,
        *layout.slot_types,
        *layout.slot_values,
    }
    taken = (taken | set(layout.flat_effects.values())) - {*old.keys.values(), *old.id_copies}
    gone = old.flat_effects.keys() - layout.flat_effects.keys()
    if any(getattr(old, name) != getattr(layout, name) for name in ("effect_keys", "slot_types")):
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
    broken = {str(problem.path[1]) for problem in kept.mechanics.problems if problem.path[0] == "keywords"}
    return kept.changed(keywords=own.keywords.without(broken))
