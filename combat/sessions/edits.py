"""A saved fight against today's library: what has been edited since, and the setup that a restart gets."""

from dataclasses import replace
from typing import Any

from django.utils import timezone

from cards.library import CardDefinition
from cards.library.problems import Refused
from cards.library.shapes import to_json
from cards.models import Library
from cards.store import DatabaseCards
from cards.store.renames import present_id, renamed_since
from combat.engine import Json, Setup
from combat.engine.records import load_setup
from combat.engine.sitting import PlaySession
from combat.engine.upgrades import upgraded_form
from combat.models import CombatSession

from .setups import Prepared, prepare, prepare_with, with_names


class _CardsToday:
    """The library's cards, by the ids that they had when a fight was dealt."""

    def __init__(self, session: CombatSession) -> None:
        self.read_at = timezone.now()
        self.renamed = renamed_since(session.ruleset, session.dealt_at)
        self.rulebook = Library.current().rulebook
        self.has_own_rules = session.ruleset == "battle" and not self.rulebook.public.is_format
        self.library = DatabaseCards(session.ruleset, drafts=True)
        self.by_id: dict[str | None, Any] = {card.id: card for card in self.library.get_all_cards()}

    def find(self, old_id: str) -> Any:
        """The card, or for `strike+` the upgrade, under its present id. None if it is gone."""
        if card := self.by_id.get(present_id(old_id, self.renamed)):
            return card
        base = self.by_id.get(present_id(old_id[:-1], self.renamed)) if old_id.endswith("+") else None
        return upgraded_form(base, self.library) if base and getattr(base, "upgrade", None) else None

    def version_of(self, card: Any) -> Any:
        """Today's version of a fight's card, under the fight's id. A card that is gone stays as it is."""
        found = replace(self.find(card.id) or card, id=card.id)
        return self.rulebook.for_the_game(found) if isinstance(found, CardDefinition) else found


def edited_since(session: CombatSession, sitting: PlaySession) -> list[str]:
    """The names of the fight's cards that have been edited since it began, or else what other part has."""
    if hasattr(session, "in_run"):  # A run keeps its own copy of everything.
        return []
    if session.proposal and session.proposal.is_open:
        return ["the proposal"] if session.proposal.updated_at > session.dealt_at else []
    today = _CardsToday(session)
    cards = sitting.setup.cards.values()
    if edited := [card.name for card in cards if today.version_of(card) != card]:
        return edited
    try:
        again = _prepare_again(session, sitting, today) if session.encounter else None
    except Refused:
        return []
    if again is None or again.setup == sitting.setup:
        return []
    if getattr(again.setup, "rulebook", None) != getattr(sitting.setup, "rulebook", None):
        return ["the rulebook"]
    renamed = [card.name for card in cards if (today.find(card.id) or card).id != card.id]
    return renamed or ["a deck, an enemy or the encounter"]


def restarted(session: CombatSession, play: PlaySession) -> tuple[Setup, Json]:
    """The setup that a restart gives this fight, and the session's other columns that change with it."""
    if hasattr(session, "in_run"):
        return play.setup, {}
    today = _CardsToday(session)
    if session.proposal and session.proposal.is_open and (session.card or session.encounter):
        setup, title, notice = prepare_with(
            session.proposal, session.ruleset, session.encounter, session.card, session.upgraded
        )
        columns = {"title": title, "notice": notice, "dealt_at": today.read_at}
        return with_names(setup, session.seats, play.names), columns
    if again := _prepare_again(session, play, today):
        card = today.find(session.card).id if session.card else ""
        return again.setup, {"title": again.title, "notice": again.notice, "card": card, "dealt_at": today.read_at}
    return _with_todays_cards(session, play, today), {}


def _with_todays_cards(session: CombatSession, play: PlaySession, today: _CardsToday) -> Setup:
    """The saved setup, with today's version of the cards that still exist. They keep the ids that the fight knows."""
    data = session.setup | {"cards": [to_json(today.version_of(card)) for card in play.setup.cards.values()]}
    if "rulebook" in session.setup or today.has_own_rules:
        data["rulebook"] = today.rulebook.public.to_json()
    try:
        setup: Setup = load_setup(play.ruleset, data)
    except Refused:  # A card that is gone may not fit today's rulebook. The fight then stays as it was dealt.
        return play.setup
    return setup


def _prepare_again(session: CombatSession, play: PlaySession, today: _CardsToday) -> Prepared | None:
    """What `prepare` gives for this fight now, or None if what it was started from is gone."""
    card_id = None
    if session.card:
        card = today.find(session.card)
        if card is None:
            return None
        card_id = card.id
    elif session.encounter is None:
        return None
    setup, title, notice = prepare(session.ruleset, session.encounter, card_id, session.upgraded)
    return Prepared(with_names(setup, session.seats, play.names), title, notice)
