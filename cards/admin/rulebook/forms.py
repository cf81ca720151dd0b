"""A form for each kind of thing that a rulebook declares. Each keeps the keys that it does not show."""

import json
from contextlib import suppress
from dataclasses import replace
from typing import Any

from django import forms

from cards.library import Problem, Rulebook, limits
from cards.library.diff import differences
from cards.library.frozen import json_text
from cards.library.rulebook import EffectDeclaration, FieldDeclaration, StatusDeclaration, ValueRange
from cards.library.rulebook.declarations import ANY_VALUE, RULEBOOK
from cards.library.rulebook.mechanics import SCRIPT
from cards.library.rulebook.outline import spell_setting
from cards.library.rulebook.references import with_defaults_renamed
from cards.library.rulebook.script_fields import SCRIPT_KEYS, script_lines, script_title, scripts_of
from cards.library.rulebook.script_renames import ScriptRefit
from cards.library.rulebook.sections import EFFECTS, FIELDS, RARITIES, STATUSES, TYPES, Section
from cards.library.rulebook.terms import PARAMS, Term
from cards.models.rows import sentence

from ..clashes import UNREADABLE, Clash
from .inputs import KeyInputs, Lines, OptionalText
from .script_inputs import EFFECT_SCRIPTS, STATUS_SCRIPTS, ScriptGroup, ScriptInputs, input_name

#: Marks an input whose name scripts can use before it is saved.
DECLARES = {"data-declares": True}
_LEFT_BLANK = "Left blank, the built-in script would come back. Write one that does nothing, such as pass."
_STACKINGS = {
    "add": "Stacks add up, and the longer timer stays",
    "extend": "Timers add up, and the larger stacks stay",
    "longest": "The larger stacks and the longer timer stay",
    "replace": "The new one replaces the old",
    "separate": "Each dose has its own timer",
}


def settings_of(section: Section, item: Any) -> dict[str, str]:
    return _spelled(section.to_json(item))


def _spelled(declared: dict[str, Any]) -> dict[str, str]:
    settings = {key: value for key, value in declared.items() if key not in SCRIPT_KEYS}
    scripts = {script_title(path): "\n".join(script_lines(script)) for path, script in scripts_of(declared).items()}
    return {key.replace("_", " "): spell_setting(key, value) for key, value in settings.items()} | scripts


class ClashingForm(forms.Form):
    """Carries its part of the rulebook as it was opened, so that only another edit of that same part is a clash."""

    seen = forms.CharField(widget=forms.HiddenInput, required=False)

    def __init__(self, data: Any, saved: dict[str, Any] | None) -> None:
        super().__init__(None if data is None else data.copy())
        self.initial["seen"] = "" if saved is None else json_text(saved)
        self.clash: Clash | None = None

    def context(self, noun: str) -> dict[str, object]:
        """The form for its template, and its clash where `clash.html` looks for that of one of Django's own pages."""
        return {"form": self, "adminform": {"form": {"clash": self.clash, "kind": {"noun": noun}}}}

    def has_clash(self) -> bool:
        """Whether somebody else saved this part after the page was opened. They are told once."""
        seen, now = self.data.get("seen", ""), self.initial["seen"]
        if seen == now:
            return False
        changed = []
        with suppress(*UNREADABLE):
            changed = differences(_spelled(json.loads(seen)), _spelled(json.loads(now)))
        self.clash = Clash(changed, None, deleted=not now)
        self.data["seen"] = now  # type: ignore[index]
        return True


class DeclarationForm(ClashingForm):
    name_input = "name"

    def __init__(self, data: Any, section: Section, rulebook: Rulebook, name: str | None) -> None:
        self.section, self.rulebook = section, rulebook
        self.old = section.known(rulebook).get(name) if name else None
        self.old_name = None if self.old is None else name
        super().__init__(data, None if self.old is None else section.to_json(self.old))
        self.show(self.old)

    def show(self, old: Any) -> None:
        """Fills the inputs in from the declaration, which is None for a new one."""
        self.initial.update({name: getattr(old, name) for name in self.fields if hasattr(old, name)})

    def declaration(self) -> Any:
        raise NotImplementedError

    def renames(self) -> dict[Term, str | None]:
        name = self.cleaned_data[self.name_input]
        return {Term(self.section.key, self.old_name): name} if self.old_name and self.old_name != name else {}

    def declared_in(self, rulebook: Rulebook) -> Rulebook:
        return self.section.declare(rulebook, self.declaration(), self.old_name)

    def result(self) -> Rulebook | None:
        """The rulebook that a save leads to. None if there are errors, which the form then has."""
        if not self.is_valid():
            return None
        name = self.cleaned_data[self.name_input]
        others = (other for other in self.section.known(self.rulebook) if other != self.old_name)
        if twin := next((other for other in others if other.casefold() == name.casefold()), None):
            self.add_error(self.name_input, f"The rulebook already has the {self.section.noun} {twin}.")
            return None
        renames, rulebook = self.renames(), self.declared_in(self.rulebook)
        if not RULEBOOK.problems(rulebook.declared):
            rulebook = ScriptRefit(self.rulebook, rulebook, renames).rulebook()
        own = [self.section.name_of(item) for item in getattr(rulebook.declared, self.section.key)]
        place = (self.section.key, own.index(name)) if name in own else None
        errors = [problem for problem in rulebook.problems() if problem.is_error]
        is_renaming = any(renames.values())
        if any(problem.code == SCRIPT and (is_renaming or problem.path[:2] != place) for problem in errors):
            # These say which script it is by name, and not by its place in the file.
            errors = list(ScriptRefit(self.rulebook, rulebook, renames).broken()) or errors
        for problem in errors:
            if problem.path[:2] == place:
                self.report(replace(problem, path=problem.path[2:] or (self.name_input,)))
            else:
                self.add_error(None, sentence(str(problem)))
        return None if errors else rulebook

    def report(self, problem: Problem) -> None:
        add_problem(self, str(problem.path[0]), problem)


def add_problem(form: forms.Form, name: str, problem: Problem) -> None:
    if name in form.fields:
        form.add_error(name, sentence(problem.message))
    else:
        form.add_error(None, sentence(str(problem)))


class NameForm(DeclarationForm):
    name = forms.CharField(help_text="As the game's file spells it, such as LEGENDARY.")

    def show(self, old: Any) -> None:
        self.initial["name"] = old

    def declaration(self) -> str:
        return str(self.cleaned_data["name"])


class ScriptedForm(DeclarationForm):
    """The form of something that has scripts."""

    script_groups: tuple[ScriptGroup, ...]

    def show(self, old: Any) -> None:
        super().show(old)
        self.scripts = ScriptInputs(self, self.script_groups, scripts_of(vars(old)) if old else {})

    def result(self) -> Rulebook | None:
        rulebook = super().result()
        if rulebook and self.old and scripts_of(vars(self.old)):
            kept = scripts_of(vars(self.section.known(rulebook)[self.cleaned_data[self.name_input]]))
            for path in kept.keys() - self.scripts.typed().keys():
                self.add_error(input_name(path), _LEFT_BLANK)
        return None if self.errors else rulebook

    def report(self, problem: Problem) -> None:
        add_problem(self, input_name(problem.path) if problem.path[0] in SCRIPT_KEYS else str(problem.path[0]), problem)


class StatusForm(ScriptedForm):
    name_input = "id"
    script_groups = STATUS_SCRIPTS
    id = forms.CharField(help_text="As the game's file spells it, such as SPIKES.", widget=forms.TextInput(DECLARES))
    name = OptionalText(help_text="What players see.")
    text = OptionalText(rows=2, help_text="What it does, for players. {stacks} stands for its stacks.")
    debuff = forms.BooleanField(label="It is a debuff", required=False, help_text="Cleansing removes it.")
    stacking = forms.ChoiceField(label="When it is applied again", choices=list(_STACKINGS.items()))
    ticks = forms.ChoiceField(
        label="Its timer loses a turn",
        choices=[("turn_end", "At the end of its owner's turn"), ("turn_start", "At the start of its owner's turn")],
    )
    always = forms.BooleanField(
        label="The player always has it",
        required=False,
        help_text="The player starts each fight with one hidden stack, so its scripts always run.",
    )

    def declaration(self) -> StatusDeclaration:
        data = self.cleaned_data
        settings = {key: data[key] for key in ("id", "name", "text", "debuff", "stacking", "ticks", "always")}
        return replace(self.old or StatusDeclaration(data["id"]), **settings, **self.scripts.declared())

    def declared_in(self, rulebook: Rulebook) -> Rulebook:
        renames = {self.old_name: self.cleaned_data["id"]} if self.old_name else {}
        return with_defaults_renamed(super().declared_in(rulebook), rulebook, "status", renames)


class FieldForm(KeyInputs, DeclarationForm):
    name_input = "key"
    private = forms.BooleanField(
        required=False, help_text="For the team only: never in the game's file, a release or the API."
    )

    def show(self, old: Any) -> None:
        self.prepare(old, self.rulebook)

    def declaration(self) -> FieldDeclaration:
        return self.key_declaration()

    def report(self, problem: Problem) -> None:
        add_problem(self, self.input_for(problem.path[0]), problem)


class ParameterForm(KeyInputs):
    #: Its key when the page was opened, which tells a renamed parameter from a new one.
    was = forms.CharField(widget=forms.HiddenInput, required=False)

    def __init__(self, *args: Any, params: tuple[FieldDeclaration, ...], rulebook: Rulebook, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial["kind"] = "number"
        self.fields["key"].help_text = "As the game's file spells it. The sentence and the scripts can use it."
        for name in ("was", "key", "kind"):
            self.fields[name].widget.attrs |= DECLARES
        self.prepare(next((each for each in params if each.key == self["was"].value()), None), rulebook)


class _Parameters(forms.BaseFormSet):  # type: ignore[type-arg]
    deletion_widget = forms.CheckboxInput(DECLARES)  # type: ignore[assignment]


Parameters = forms.formset_factory(
    ParameterForm, _Parameters, extra=0, can_delete=True, max_num=limits.PARAMETERS, absolute_max=10 * limits.PARAMETERS
)


class EffectForm(ScriptedForm):
    name_input = "type"
    script_groups = EFFECT_SCRIPTS
    type = forms.CharField(help_text="As the game's file spells it, such as DRAW.")
    helpful = forms.BooleanField(required=False, help_text="It is for whoever plays the card, as Block is.")
    text = OptionalText(label="Sentence", rows=2, help_text="Such as: Draw {value} {value:card|cards}.")
    duration = forms.ChoiceField(
        choices=[("never", "It has none"), ("always", "It always has one"), ("optional", "It may have one")]
    )
    timed_text = OptionalText(label="Sentence when it has a duration", rows=2)
    ignored = forms.BooleanField(label="The game ignores its value", required=False)
    least = forms.IntegerField(label="Least value", required=False, help_text="1, if blank.")
    most = forms.IntegerField(label="Most value", required=False)
    nouns = Lines(
        label="Words for its amount", help_text="For the text check: the “damage” of “6 damage”. One to a line."
    )
    verbs = Lines(label="Other words that mention it", help_text="Such as “deal” and “hit”. One to a line.")

    def show(self, old: Any) -> None:
        super().show(old)
        value = old.value if old else ValueRange()
        params = old.params if old else ()
        usual = ANY_VALUE if value.ignored else ValueRange()
        self.initial["ignored"] = value.ignored
        self.initial["least"] = None if value.min == usual.min else value.min
        self.initial["most"] = None if value.max == usual.max else value.max
        self.parameters: Any = Parameters(
            self.data if self.is_bound else None,
            prefix="params",
            initial=[{"was": each.key} for each in params],
            form_kwargs={"params": params, "rulebook": self.rulebook},
        )

    def is_valid(self) -> bool:
        return all([super().is_valid(), self.parameters.is_valid()])

    @property
    def kept_parameters(self) -> list[ParameterForm]:
        return [form for form in self.parameters if form.cleaned_data.get("key") and not form.cleaned_data["DELETE"]]

    def declaration(self) -> EffectDeclaration:
        data = self.cleaned_data
        value = ANY_VALUE if data["ignored"] else ValueRange()
        if data["least"] is not None:
            value = replace(value, min=data["least"])
        if data["most"] is not None:
            value = replace(value, max=data["most"])
        return replace(
            self.old or EffectDeclaration(data["type"]),
            **{key: data[key] for key in ("type", "helpful", "text", "duration", "nouns", "verbs")},
            timed_text=data["timed_text"] if data["duration"] == "optional" else None,
            value=value,
            params=tuple(form.key_declaration() for form in self.kept_parameters),
            **self.scripts.declared(),
        )

    def renames(self) -> dict[Term, str | None]:
        renames = super().renames()
        for form in self.kept_parameters:
            if self.old_name and form.declared and form.declared.key != form.cleaned_data["key"]:
                renames[Term(PARAMS, form.declared.key, self.old_name)] = form.cleaned_data["key"]
        return renames

    def report(self, problem: Problem) -> None:
        match problem.path:
            case ("params", int(index), key, *_):
                form = self._reported_on[index]
                add_problem(form, form.input_for(key), problem)
            case ("value", bound):
                add_problem(self, "least" if bound == "min" else "most", problem)
            case _:
                super().report(problem)

    def declared_in(self, rulebook: Rulebook) -> Rulebook:
        self._reported_on = self.kept_parameters  # An error takes its input out of `cleaned_data`.
        return super().declared_in(rulebook)


FORMS: dict[Section, type[DeclarationForm]] = {
    FIELDS: FieldForm,
    TYPES: NameForm,
    RARITIES: NameForm,
    EFFECTS: EffectForm,
    STATUSES: StatusForm,
}
