"""Keeps scripts working when what they name is renamed, and lists those that a change would break."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

from ..problems import Problem
from ..scripts import Scope, ScriptError
from .declarations import Declarations
from .mechanics import SCRIPT, Scopes
from .refitting import Refit, Renames
from .rulebook import Rulebook
from .script_fields import ScriptPath, ScriptText, script_title, scripts_of, with_script
from .script_mentions import CARDS, mentions_in, respelled
from .sections import EFFECTS, SECTIONS, STATUSES
from .terms import Term

KEYWORDS = "keywords"


@dataclass(frozen=True)
class Place:
    """Where a script stands in a rulebook."""

    #: "effects", "statuses" or KEYWORDS.
    group: str
    owner: str
    path: ScriptPath = ()

    def __str__(self) -> str:
        if self.group == KEYWORDS:
            return f"keyword {self.owner}"
        return f"{SECTIONS[self.group].noun} {self.owner}, {script_title(self.path)}"

    @property
    def effect(self) -> str:
        return self.owner if self.group == EFFECTS.key else ""

    def scope(self, whole: Declarations, scopes: Scopes) -> Scope:
        match self.group, self.path:
            case "effects", (key, *_):
                return scopes.effect(EFFECTS.named(whole)[self.owner], requires=key == "requires")
            case "statuses", ("on", trigger):
                return scopes.trigger(trigger)
            case "statuses", ("modify", quantity, _):
                return scopes.modifier(quantity)
            case "statuses", _:
                return scopes.forbids()
        return scopes.keyword()


def scripts_by_place(rulebook: Rulebook) -> dict[Place, ScriptText]:
    """All of its scripts, inherited ones included."""
    found = {Place(KEYWORDS, name): script for name, script in rulebook.whole.keywords.items()}
    for section in (EFFECTS, STATUSES):
        for name, item in section.known(rulebook).items():
            found |= {Place(section.key, name, path): script for path, script in scripts_of(vars(item)).items()}
    return found


def cards_in_scripts(rulebook: Rulebook) -> Iterator[tuple[str, Place]]:
    """Each card id that a script names, with that script's place."""
    for place, script in scripts_by_place(rulebook).items():
        with suppress(ScriptError):
            mentions = mentions_in(script, place.scope(rulebook.whole, rulebook.mechanics.scopes), place.effect)
            yield from dict.fromkeys((each.term.name, place) for each in mentions if each.term.group == CARDS)


@dataclass(frozen=True)
class ScriptRefit:
    """A change from one rulebook to the next, as their scripts see it."""

    old: Rulebook
    new: Rulebook
    renames: Renames

    @cached_property
    def _refit(self) -> Refit:
        return Refit(self.old, self.new, self.renames)

    @cached_property
    def _new_names(self) -> dict[Term, str]:
        """The renames without the merges: a script about POWER cards must not become one about every SKILL."""
        return {
            term: name
            for term, name in self.renames.items()
            if name and (term.group == CARDS or self._refit.is_rename(term, name))
        }

    @cached_property
    def _either(self) -> Declarations:
        """The new declarations, in which the old names count too."""
        old, new = self.old.whole, self.new.whole
        earlier = {self._refit.name_for(Term(EFFECTS.key, effect.type)): effect.params for effect in old.effects}
        effects = tuple(replace(each, params=(*earlier.get(each.type, ()), *each.params)) for each in new.effects)
        return replace(new, fields=old.fields + new.fields, statuses=old.statuses + new.statuses, effects=effects)

    def _earlier(self, place: Place) -> Place:
        """The place that this one had in the old rulebook."""
        owners = (
            term.name for term, name in self._new_names.items() if (term.group, name) == (place.group, place.owner)
        )
        return replace(place, owner=next(owners, place.owner))

    def _is_lost(self, term: Term) -> bool:
        return term.group != CARDS and self._refit.is_lost(term)

    def rulebook(self) -> Rulebook:
        """The new rulebook with the new names in its scripts. A built-in script that has one becomes its own.

        A script that the change itself edits is meant as it is written, but for names that are gone.
        """
        if not self._new_names:
            return self.new
        old_scripts, result = scripts_by_place(self.old), self.new
        gone = {term: name for term, name in self._new_names.items() if self._is_lost(term)}
        either, scopes = Scopes(self._either), Scopes(self.new.whole)
        for place, script in scripts_by_place(self.new).items():
            earlier = self._earlier(place)
            names = self._new_names if old_scripts.get(earlier) == script else gone
            before, after = place.scope(self._either, either), place.scope(self.new.whole, scopes)
            if (rewritten := respelled(script, before, after, names, earlier.effect)) != script:
                result = _with_script_at(result, place, rewritten)
        return result

    def script(self, script: ScriptText, scope_of: Callable[[Scopes], Scope]) -> ScriptText:
        """A script from outside the rulebook, such as an enemy's, with the new names."""
        if not self._new_names:
            return script
        return respelled(script, scope_of(Scopes(self._either)), scope_of(Scopes(self.new.whole)), self._new_names)

    def fault(self, script: ScriptText, scope_of: Callable[[Scopes], Scope]) -> str | None:
        """Why such a script, left as it is, would no longer work."""
        return self._fault(script, scope_of(Scopes(self.old.whole)), scope_of(Scopes(self.new.whole)))

    def broken(self) -> Iterator[Problem]:
        """The scripts of the new rulebook that the change leaves alone, and that no longer work."""
        old_scripts, scopes = scripts_by_place(self.old), Scopes(self.new.whole)
        for place, script in scripts_by_place(self.new).items():
            earlier = self._earlier(place)
            if old_scripts.get(earlier) == script:
                before = earlier.scope(self.old.whole, self.old.mechanics.scopes)
                if fault := self._fault(script, before, place.scope(self.new.whole, scopes), earlier.effect):
                    yield Problem(f"the {place} {fault}", code=SCRIPT)

    def _fault(self, script: ScriptText, before: Scope, after: Scope, effect: str = "") -> str | None:
        try:
            terms = [mention.term for mention in mentions_in(script, before, effect)]
        except ScriptError:
            return None  # It did not work before either.
        for term in terms:
            if self._is_lost(term) and not Refit(self.old, self.old, {}).is_lost(term):
                if name := self._new_names.get(term):
                    return f"names the {term}, and could not call it {name}: choose a plain name that scripts lack"
                return f"names the {term}: change that script first"
        try:
            mentions_in(script, after, effect)
        except ScriptError as error:
            return f"would stop working ({error})"
        return None


def _with_script_at(rulebook: Rulebook, place: Place, script: ScriptText) -> Rulebook:
    if place.group == KEYWORDS:
        return rulebook.changed(keywords=rulebook.declared.keywords.updated({place.owner: script}))
    section = SECTIONS[place.group]
    item = section.known(rulebook)[place.owner]
    key, *within = place.path
    held = with_script(getattr(item, key), tuple(within), script)
    return section.declare(rulebook, replace(item, **{key: held}), place.owner)
