"""The page that edits the rulebook's keywords and its hand limit."""

from collections.abc import Mapping
from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse

from cards.library import Rulebook, limits
from cards.library.frozen import Values
from cards.models import Library

from .forms import ClashingForm, add_problem
from .reading import rulebook_page
from .sample import suggested_cards
from .saving import lock_for, save
from .script_inputs import KEYWORD_SCRIPTS, ScriptInputs, input_name

#: What addresses call this part of the rulebook.
FIGHTS = "fights"
#: An inherited keyword cannot be dropped, but it can be given to no card.
NO_CARD = "False"


class FightRulesForm(ClashingForm):
    hand_limit = forms.IntegerField(
        min_value=1, max_value=limits.HAND, required=False, help_text="Drawing stops at this many cards."
    )

    def __init__(self, data: Any, rulebook: Rulebook) -> None:
        whole = rulebook.whole
        keywords = {f"keyword {name}": script for name, script in whole.keywords.to_json().items()}
        super().__init__(data, {"hand_limit": whole.hand_limit, **keywords})
        self.rulebook, self.initial["hand_limit"] = rulebook, whole.hand_limit
        self.fields["hand_limit"].help_text += f" If blank: {rulebook.inherited.hand_limit or 'no limit'}."
        saved = {("keywords", name): script for name, script in whole.keywords.items()}
        self.scripts = ScriptInputs(self, KEYWORD_SCRIPTS, saved)  # type: ignore[arg-type]

    def result(self) -> Rulebook | None:
        """The rulebook that a save leads to. None if there are errors, which the form then has."""
        if not self.is_valid():
            return None
        inherited, limit = self.rulebook.inherited, self.cleaned_data["hand_limit"]
        wanted = dict.fromkeys(inherited.keywords, NO_CARD) | self.scripts.declared()["keywords"].given
        rulebook = self.rulebook.changed(
            keywords=Values(
                {name: script for name, script in wanted.items() if script != inherited.keywords.get(name)}
            ),
            hand_limit=None if limit == inherited.hand_limit else limit,
        )
        for problem in rulebook.problems():
            add_problem(self, input_name(problem.path), problem)
        return None if self.errors else rulebook


def edit_view(request: HttpRequest) -> HttpResponse:
    with lock_for(request):
        form = FightRulesForm(request.POST if request.method == "POST" else None, Library.current().rulebook)

        def show(outcome: Mapping[str, Any]) -> HttpResponse:
            context = {**form.context("rulebook"), "subject": FIGHTS, "suggested": suggested_cards}
            return rulebook_page(request, "form.html", "Keywords and the hand", **context, **outcome)

        if not form.is_bound or form.has_clash():
            return show({})
        if (rulebook := form.result()) is None:
            return show({"invalid": True})
        return save(request, rulebook, "edit keywords and the hand", show, anchor=FIGHTS)
