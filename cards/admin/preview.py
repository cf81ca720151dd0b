"""The panel beside a card's form: its face, errors and warnings."""

from collections.abc import Iterator
from typing import Any

from django.conf import settings

from cards.assets import AssetsFolder, artwork_warnings
from cards.library.problems import Problem
from cards.library.text import correct_text
from cards.models import BaseCard, Library
from cards.models.rows import field_message, sentence
from cards.store.warnings import reviewed

from .unsaved import Note, Unsaved, rules_texts, sides

_LABELS = {"description": "Description", "upgrade_description": "Upgrade description", "texture_path": "Texture path"}


def preview_context(model: type[BaseCard], unsaved: Unsaved) -> dict[str, Any]:
    card = unsaved.card
    return {
        "stored": unsaved.stored,
        "upgraded": card.upgraded() if getattr(card, "upgrade", None) else None,
        "errors": unsaved.errors,
        "warnings": list(_warnings(model, unsaved)),
        "texts": rules_texts(card),
        "untouched": not (unsaved.saved or card.name or card.id),
    }


def _warnings(model: type[BaseCard], unsaved: Unsaved) -> Iterator[Note]:
    stored, saved, card = unsaved.stored, unsaved.saved, unsaved.card
    if saved and not saved.draft and saved.card.id != card.id:
        message = f"Game builds and saves refer to this card as “{saved.card.id}”, and will not find it under a new id."
        yield Note(message, "game_id", "Id")
    if saved and not saved.draft and stored.draft:
        yield Note("As a draft, this card will be missing from the next export.", "draft", "Draft")
    if unsaved.errors:
        return
    problems = list(model.shape.validate(card, Library.current().card_format, draft=stored.draft))
    if not any(problem.is_error for problem in problems):
        library = reviewed(model.shape.ruleset)
        problems += library.review.warnings(card, saved_as=saved.card.id if saved else None)
        problems += library.paths.warnings(stored, saved.pk if saved else None)
        if settings.CARDSITE_ASSETS_DIR:
            folder = AssetsFolder(settings.CARDSITE_ASSETS_DIR)
            problems += artwork_warnings(folder, card.texture_path, uploaded=bool(stored.artwork))
    yield from (_note(model, card, problem) for problem in problems)


def _note(model: type[BaseCard], card: Any, problem: Problem) -> Note:
    name = model.column_for(problem.path) or ""
    if not problem.path or problem.path == ("upgrade",):
        return Note(sentence(f"the {'upgrade' if problem.path else 'card'} {problem.message}"))
    note = Note(
        problem.message + "." if problem.code == "artwork" else field_message(problem), name, _LABELS.get(name, "")
    )
    if problem.code == "text":
        side = sides(card)[name]
        corrected = correct_text(side.description, side.effects)
        note.fix = corrected if corrected != side.description else ""
    return note
