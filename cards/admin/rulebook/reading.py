"""The pages that show what the game knows, and which cards use each thing."""

import re
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse

from cards import store
from cards.library import EffectDefinition, Rulebook
from cards.library.rulebook import EffectDeclaration, FieldDeclaration, StatusDeclaration
from cards.library.rulebook.declarations import ALLOWANCES, KINDS
from cards.library.rulebook.script_fields import script_lines
from cards.library.rulebook.sections import ALLOW, EFFECTS, ORDERED, PARTS, SECTIONS, STATUSES, Section
from cards.library.rulebook.terms import Term
from cards.library.shapes import BATTLE
from cards.library.text.writing import blank_sentence
from cards.models import Library, Stored
from cards.models.rulebook import LibraryRulebook
from cards.store.refitting import users_by_term

from ..pages import page, permission
from .forms import FORMS, settings_of

CARDS_A_PAGE = 60
_PARTS = {"lore": "Flavour text, apart from the rules", "upgrade": "An upgraded version of the card"}


@dataclass
class Entry:
    name: str
    about: str = ""
    #: "own", "inherited" or "changed", and blank for a thing that the game lacks.
    origin: str = ""
    cards: list[Stored] = field(default_factory=list)
    #: An effect type without a working script, which fights skip.
    not_simulated: bool = False
    #: Its scripts were guessed from its name, and nobody has confirmed them.
    is_guess: bool = False


class _Entries:
    """Makes the entry of each thing in a rulebook, going through the cards once for all of them."""

    def __init__(self, rulebook: Rulebook) -> None:
        self.rulebook, self.cards = rulebook, store.all_cards(BATTLE.ruleset)

    @cached_property
    def _users(self) -> dict[Term, list[Stored]]:
        return users_by_term(self.cards, self.rulebook)

    def entry(self, section: Section, name: str) -> Entry:
        item, inherited = section.known(self.rulebook).get(name), section.inherited(self.rulebook).get(name)
        if item is None:
            return Entry(name, self._about(section, inherited or name))
        if inherited is None:
            origin = "own"
        elif inherited == item:
            origin = "inherited"
        else:
            origin = "changed"
        skipped = section is EFFECTS and not self._is_simulated(name)
        skipped = skipped or (section is STATUSES and name in self.rulebook.unknown_statuses)
        is_guess = getattr(item, "guess", False) and not skipped
        return Entry(name, self._about(section, item), origin, self._cards_using(section, name), skipped, is_guess)

    def _is_simulated(self, effect_type: str) -> bool:
        return self.rulebook.simulates(EffectDefinition(effect_type, 1, 0))

    def _cards_using(self, section: Section, name: str) -> list[Stored]:
        if section is PARTS:
            return [stored for stored in self.cards if getattr(stored.card, name)]
        if section is ALLOW:
            stricter = section.remove(self.rulebook, name)
            return [stored for stored in self.cards if _is_refused(stored, stricter)]
        terms = [Term(section.key, name)]
        if section is STATUSES:
            terms += (Term(EFFECTS.key, each.type) for each in self.rulebook.whole.effects if _applies(each, name))
        return list({stored.pk: stored for term in terms for stored in self._users.get(term, ())}.values())

    def _about(self, section: Section, item: Any) -> str:
        if isinstance(item, FieldDeclaration):
            notes = (
                item.label,
                KINDS[item.kind],
                "required" if item.required else "",
                "private" if item.private else "",
            )
            return " · ".join(filter(None, notes))
        if isinstance(item, EffectDeclaration):
            kind = self.rulebook.effects.get(item.type)
            return blank_sentence(kind) if kind else item.text or ""
        if isinstance(item, StatusDeclaration):
            return ": ".join(filter(None, (item.name, item.text)))
        if section is ALLOW:
            return ALLOWANCES.get(item, "")
        return _PARTS.get(item, "") if section is PARTS else ""


def _applies(effect: EffectDeclaration, status: str) -> bool:
    """Whether it has the status's name, or its script does."""
    return effect.type == status or status in re.findall(r"\w+", str(getattr(effect, "script", "")).replace("\\n", " "))


def _is_refused(stored: Stored, rulebook: Rulebook) -> bool:
    return any(problem.is_error for problem in BATTLE.validate(stored.card, rulebook, draft=stored.draft))


def rulebook_page(request: HttpRequest, template: str, title: str, **context: Any) -> HttpResponse:
    may_edit = request.user.has_perm(permission("change", LibraryRulebook))
    return page(request, LibraryRulebook, f"rulebook/{template}", title, may_edit=may_edit, **context)


def overview(request: HttpRequest) -> HttpResponse:
    rulebook = Library.current().rulebook
    entries, groups = _Entries(rulebook), []
    for section in SECTIONS.values():
        known = section.known(rulebook)
        names = [*known, *section.absent(rulebook)]
        if names or section in FORMS:
            group = {
                "section": section,
                "entries": [entries.entry(section, name) for name in names],
                "known": len(known),
                "has_form": section in FORMS,
                "ordered": section in ORDERED,
            }
            groups.append(group)
    return rulebook_page(
        request,
        "overview.html",
        "Rulebook",
        groups=groups,
        extends=rulebook.declared.extends,
        has_layout=rulebook.layout is not None,
        hand_limit=rulebook.whole.hand_limit,
        keywords={name: " ".join(script_lines(script)) for name, script in rulebook.whole.keywords.items()},
    )


def show(request: HttpRequest, section: Section) -> HttpResponse:
    rulebook, name = Library.current().rulebook, request.GET.get("name", "")
    if (item := section.known(rulebook).get(name)) is None:
        raise Http404
    entry = _Entries(rulebook).entry(section, name)
    cards = entry.cards if request.user.has_perm("cards.view_card") else []
    return rulebook_page(
        request,
        "show.html",
        f"{section.noun.capitalize()} {name}",
        section=section,
        entry=entry,
        settings=settings_of(section, item) if section.record else {},
        has_form=section in FORMS,
        shown=Paginator(cards, CARDS_A_PAGE).get_page(request.GET.get("page")),
    )
