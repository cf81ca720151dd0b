"""The panel beside a card's form: its face, errors and warnings."""

from collections.abc import Iterator
from typing import Any

from django.core.exceptions import ValidationError
from django.http import HttpRequest

from cards.assets import artwork_warnings, configured_folder, picture_type
from cards.library.definitions import CardDefinition
from cards.library.problems import Problem
from cards.library.rulebook import Rulebook
from cards.library.text import correct_text
from cards.models import Artwork, BaseCard, Card, Edit, Library
from cards.models.rows import field_message, sentence
from cards.store.drafts import withdrawal_warnings
from cards.store.references import reference_warnings
from cards.store.warnings import reviewed

from .forms import NEEDS_PICTURE_ENDING
from .unsaved import Note, Unsaved, rules_texts, sides

_LABELS = {"description": "Description", "upgrade_description": "Upgrade description", "texture_path": "Texture path"}


def preview_context(model: type[BaseCard], unsaved: Unsaved) -> dict[str, Any]:
    card = unsaved.card
    return {
        "stored": unsaved.stored,
        "upgraded": card.upgraded() if getattr(card, "upgrade", None) else None,
        "errors": unsaved.errors,
        "warnings": list(_warnings(model, unsaved)),
        "unsimulated": unsimulated(card, Library.current().rulebook) if isinstance(card, CardDefinition) else [],
        "texts": rules_texts(card),
        "untouched": not (unsaved.saved or card.name or card.id),
    }


def unsimulated(card: CardDefinition, rulebook: Rulebook) -> list[str]:
    """The types of those effects, on the card or its upgrade, that the engine cannot play."""
    effects = (*card.effects, *card.upgraded().effects)
    return list(dict.fromkeys(effect.type for effect in effects if not rulebook.simulates(effect)))


def upload_errors(request: HttpRequest) -> Iterator[Note]:
    """What a save would say about the chosen picture.

    The page sends the file once. After that it sends `upload_verdict`: the error that it got, or nothing.
    """
    error = request.POST.get("upload_verdict")
    if upload := request.FILES.get("upload"):
        try:
            Artwork.from_upload(upload)
            error = ""
        except ValidationError as refusal:
            error = refusal.messages[0]
    if error:
        yield Note(error, "upload", "Picture")
    elif error is not None and not picture_type(request.POST.get("texture_path", "")):
        yield Note(NEEDS_PICTURE_ENDING, "texture_path", _LABELS["texture_path"])


def _warnings(model: type[BaseCard], unsaved: Unsaved) -> Iterator[Note]:
    stored, saved, card = unsaved.stored, unsaved.saved, unsaved.card
    if saved and not saved.draft and saved.card.id != card.id:
        message = f"Game builds and saves refer to this card as “{saved.card.id}”, and will not find it under a new id."
        yield Note(message, "game_id", "Id")
    for message in withdrawal_warnings([Edit(saved, stored)]):
        yield Note(message, "draft", "Draft")
    if unsaved.errors:
        return
    problems = list(model.shape.validate(card, Library.current().rulebook, draft=stored.draft))
    if not any(problem.is_error for problem in problems):
        library = reviewed(model.shape.ruleset)
        problems += library.review.warnings(card, saved_as=saved.card.id if saved else None)
        problems += library.paths.warnings(stored, saved.pk if saved else None)
        if model is Card:
            problems += reference_warnings([stored]).get(stored.pk, ())
        if folder := configured_folder():
            problems += artwork_warnings(folder, card.texture_path, uploaded=bool(stored.artwork))
    yield from (_note(model, card, problem) for problem in problems)


def _note(model: type[BaseCard], card: Any, problem: Problem) -> Note:
    if not problem.path:
        return Note(sentence(f"the card {problem.message}"))
    if problem.path == ("upgrade",):
        return Note(sentence(f"the upgrade {problem.message}"))
    name = model.column_for(problem.path) or ""
    label = _LABELS.get(name, "") if name else str(problem.path[0]).capitalize()
    # A warning about artwork may start with a path, whose letter case must stay.
    message = f"{problem.message}." if problem.code == "artwork" else field_message(problem)
    note = Note(message, name, label)
    if problem.code == "text":
        side = sides(card)[name]
        corrected = correct_text(side.description, side.effects, Library.current().rulebook)
        if corrected != side.description:
            note.fix = corrected
    return note
