"""Checks a script as it is typed, and lists the names that it may use."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest, JsonResponse, QueryDict
from django.views.decorators.http import require_POST

from cards.library import limits
from cards.library.rulebook import EffectDeclaration, FieldDeclaration, StatusDeclaration
from cards.library.rulebook.declarations import Declarations
from cards.library.rulebook.mechanics import Scopes
from cards.library.scripts import Scope, ScriptError, compile_script
from cards.library.scripts.vocabulary import QUANTITIES, TRIGGERS
from cards.models import Library
from cards.models.rows import sentence

from .glossary import grouped_names
from .misspellings import misspelling_in

#: The scope of each place where a script can stand, but for an effect type's, which depends on its parameters.
PLACES: dict[str, Callable[[Scopes], Scope]] = {
    "keyword": Scopes.keyword,
    "forbids": Scopes.forbids,
    "move": Scopes.move,
    "move_choice": Scopes.move_choice,
    **{f"trigger:{name}": partial(Scopes.trigger, trigger=name) for name in TRIGGERS},
    **{f"modifier:{name}": partial(Scopes.modifier, quantity=name) for name in QUANTITIES},
}
EFFECT_PLACES = ("effect", "requires")


@require_POST
def check_view(request: HttpRequest) -> HttpResponse:
    """Answers with the script's first error, a warning, and the names in its scope.

    It takes `place`, `script`, and those inputs of the form that declare names which are not saved yet.
    """
    place = request.POST.get("place", "")
    if place not in PLACES and place not in EFFECT_PLACES:
        return HttpResponseBadRequest("place must say where the script stands", content_type="text/plain")
    rulebook = Library.current().rulebook
    scope, error, warning = _scope(place, request.POST, rulebook.whole), None, None
    try:
        if script := request.POST.get("script", "").rstrip():
            compile_script(script, scope)
            warning = misspelling_in(script, scope, rulebook)
    except ScriptError as refusal:
        error = {"line": refusal.line, "column": refusal.column, "message": sentence(refusal.message)}
    return JsonResponse({"error": error, "warning": warning, "names": grouped_names(scope)})


def _scope(place: str, posted: QueryDict, whole: Declarations) -> Scope:
    status = posted.get("id", "").strip()
    if status and status not in (known.id for known in whole.statuses):
        whole = replace(whole, statuses=(*whole.statuses, StatusDeclaration(status)))
    if place in PLACES:
        return PLACES[place](Scopes(whole))
    effect = EffectDeclaration("", params=tuple(_parameters(posted)))
    return Scopes(whole).effect(effect, requires=place == "requires")


def _parameters(posted: QueryDict) -> Iterator[FieldDeclaration]:
    """The posted parameters. A renamed one counts under its old key too, since saving rewrites the script."""
    for index in range(10 * limits.PARAMETERS):
        was, key, kind, dropped = (
            posted.get(f"params-{index}-{name}", "") for name in ("was", "key", "kind", "DELETE")
        )
        if not dropped:
            yield from (FieldDeclaration(name, kind) for name in (was, key.strip()) if name)
