"""The forms that start a report of cards' worth, a search for combos, and a grid of decks against encounters."""

from typing import Any

from django import forms

from cards.models import MODELS, Card, Release
from combat.balance import grid
from combat.balance.benches import BENCHES
from combat.balance.combos import search
from combat.engine import RULESETS
from combat.models import Deck, Encounter
from combat.releases.arenas import ReleasedEncounters
from combat.reports.combos.study import ComboStudy
from combat.reports.grids.study import GridStudy
from combat.reports.sets import cards_in_set
from combat.reports.studies import Study

from .starting import MOST_GAMES, seed_field

_ONE_AT_LEAST = {"required": "Choose at least one."}


class ReportForm(forms.Form):
    """Asks what the cards of one ruleset are worth. The page's address chooses the ruleset."""

    card_set = forms.ChoiceField(
        label="Cards",
        required=False,
        help_text="A set's drafts are weighed too, and judged beside the published cards.",
    )
    encounters = forms.TypedMultipleChoiceField(widget=forms.CheckboxSelectMultiple, error_messages=_ONE_AT_LEAST)
    bot = forms.ChoiceField(initial="greedy")
    games = forms.IntegerField(
        required=False,
        min_value=2,
        max_value=MOST_GAMES,
        help_text="For each card in each encounter. Left empty, bots play on until the verdicts are settled.",
    )
    scale = forms.BooleanField(
        label="Scale enemies",
        required=False,
        initial=True,
        help_text="Multiplies their health and attacks until the deck wins 60–80%, which tells cards apart best.",
    )
    seed = seed_field()

    def __init__(self, ruleset: str, data: Any = None, release: Release | None = None) -> None:
        """With a release that has encounters of its own, the choice is among those."""
        self.ruleset, self.release = ruleset, release
        self.released = ReleasedEncounters(release).choices(ruleset) if release else []
        offered = self.released or list(Encounter.objects.filter(ruleset=ruleset).values_list("pk", "key", "name"))
        super().__init__(data, initial={"encounters": [pk for pk, _, _ in offered]})
        fields: dict[str, Any] = self.fields
        if ruleset != "battle":
            del fields["scale"]
        sets = [] if release else MODELS[ruleset].objects.set_names()
        fields["card_set"].choices = [("", "All that are published"), *((name, f"The set {name}") for name in sets)]
        if not sets and not self.data.get("card_set"):  # A set that has gone since is refused, and not passed over.
            del fields["card_set"]
        fields["encounters"].choices = [(pk, name) for pk, _, name in offered]
        fields["encounters"].coerce = {str(pk): key for pk, key, _ in offered}.get
        fields["bot"].choices = [(name, name) for name in RULESETS[ruleset].bots]
        if "search" in RULESETS[ruleset].bots:
            fields["bot"].help_text = "Search plays best, but is many times slower than greedy."

    def study(self) -> Study:
        typed = self.cleaned_data
        return Study(
            self.ruleset,
            games=typed["games"] or BENCHES[self.ruleset].games,
            bot=typed["bot"],
            seed=typed["seed"],
            encounters=typed["encounters"],
            cards=cards_in_set(self.ruleset, typed["card_set"]) if typed.get("card_set") else (),
            release=self.release.name if self.release else None,
            scale=typed.get("scale", False),
            settle=not typed["games"],
        )


class QuestionForm(forms.Form):
    """What every question is asked with. Its own fields come first."""

    #: What the page says above the form.
    title = about = ""

    bot = forms.ChoiceField(initial="greedy")
    games = forms.IntegerField(min_value=2, max_value=MOST_GAMES)
    seed = seed_field()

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
