"""The forms that start a search for combos, and a grid of decks against encounters."""

from typing import Any

from django import forms

from cards.models import Card
from combat.balance import grid
from combat.balance.combos import search
from combat.engine import RULESETS
from combat.engine.streams import MAX_SEED
from combat.models import Deck, Encounter
from combat.reports.combos.study import ComboStudy
from combat.reports.grids.study import GridStudy

#: More than this is a job for the command line.
MOST_GAMES = 100_000
_ONE_AT_LEAST = {"required": "Choose at least one."}


class QuestionForm(forms.Form):
    """What every question is asked with. Its own fields come first."""

    #: What the page says above the form.
    title = about = ""

    bot = forms.ChoiceField(initial="greedy")
    games = forms.IntegerField(min_value=2, max_value=MOST_GAMES)
    seed = forms.IntegerField(
        min_value=0, max_value=MAX_SEED, initial=0, help_text="The same seed gives the same numbers."
    )

    def __init__(self, ruleset: str, data: Any, initial: Any) -> None:
        super().__init__(data, initial=initial)
        self.ruleset = ruleset
        self.order_fields([name for name in self.fields if name not in QuestionForm.base_fields])
        self.offer("bot", [(name, name) for name in RULESETS[ruleset].bots])
        self.encounter_choices = list(Encounter.objects.filter(ruleset=ruleset).values_list("key", "name"))

    def offer(self, name: str, choices: list[Any]) -> None:
        field = self.fields[name]
        assert isinstance(field, forms.ChoiceField)
        field.choices = choices

    def study(self) -> ComboStudy | GridStudy:
        raise NotImplementedError


class CombosForm(QuestionForm):
    title = "Find combos and loops"
    about = "Bots play each pair of cards together and apart, and small sets of cards are tried for turns without end."

    cards = forms.MultipleChoiceField(
        required=False,
        widget=forms.CheckboxSelectMultiple(attrs={"class": "lab-many"}),
        help_text="Tick none to search all the published cards, one for its partners, or several to search among them.",
    )
    encounter = forms.ChoiceField(
        required=False, help_text="The cards are added to its deck. One that you choose is played as it is."
    )

    def __init__(self, ruleset: str, data: Any, initial: Any) -> None:
        super().__init__("battle", data, {"games": search.GAMES, "cards": initial.getlist("card")})
        cards = Card.objects.order_by("name").values_list("game_id", "name", "draft")
        self.offer("cards", [(key, f"{name} (draft)" if draft else name) for key, name, draft in cards])
        self.offer("encounter", [("", "The first, scaled to tell cards apart"), *self.encounter_choices])
        self.fields["games"].help_text = "For each deck that confirms a pair."

    def study(self) -> ComboStudy:
        options = dict(self.cleaned_data)
        encounter = options.pop("encounter")
        return ComboStudy(encounters=[encounter] if encounter else (), **options)


class GridForm(QuestionForm):
    title = "Play decks against encounters"
    about = "Bots play each deck in each encounter, in place of the encounter's own deck and on the same seeds."

    decks = forms.MultipleChoiceField(widget=forms.CheckboxSelectMultiple, error_messages=_ONE_AT_LEAST)
    encounters = forms.MultipleChoiceField(widget=forms.CheckboxSelectMultiple, error_messages=_ONE_AT_LEAST)

    def __init__(self, ruleset: str, data: Any, initial: Any) -> None:
        super().__init__(ruleset, data, {"games": grid.GAMES})
        decks = list(Deck.objects.filter(ruleset=ruleset).values_list("key", "name"))
        for name, choices in (("decks", decks), ("encounters", self.encounter_choices)):
            self.offer(name, choices)
            self.initial[name] = [key for key, _ in choices]
        self.fields["games"].help_text = "For each deck in each encounter."

    def study(self) -> GridStudy:
        return GridStudy(self.ruleset, **self.cleaned_data)
