"""A campaign's setup, from what is saved now."""

from dataclasses import replace

from cards.library import CardDefinition, CardLibrary
from cards.library.problems import Refused, refuse_errors
from cards.library.shapes import BATTLE
from cards.models import Library
from cards.store import DatabaseCards
from combat.campaigns.setup import CampaignSetup, Floor, Room
from combat.engine import Json
from combat.engine.battle.rulebooks import skipped_effects, under
from combat.engine.upgrades import upgraded_form
from combat.models import Campaign, Encounter
from combat.models.decks import playing_rules

from . import setups

#: A campaign that lists no rewards offers no card of these types.
BURDENS = ("STATUS", "CURSE")


def campaign_setup(campaign: Campaign) -> CampaignSetup:
    """Refuses a campaign that cannot be played."""
    entry = campaign.to_json()
    rulebook = Library.current().rulebook
    deck = campaign.deck.cards()
    library = CardLibrary(DatabaseCards(drafts=True).get_all_cards(), playing_rules())
    rewards = _rewards(entry, library)
    if not rewards and any(floor.get("card") for floor in entry["floors"][:-1]):
        raise Refused(f"the campaign “{campaign}” offers cards, but none fits its rewards and its odds")
    upgrades = {card.id: upgraded_form(card, library) for card in (*deck, *rewards) if card.upgrade}
    everything = (*deck, *rewards, *upgrades.values())
    rooms: dict[str, Room] = {}
    cards: dict[str, CardDefinition] = {}
    for encounter in Encounter.objects.filter(pool_entries__campaign=campaign).distinct():
        rooms[encounter.key] = room = Room(encounter.name, setups.with_deck(encounter, deck))
        cards |= under(rulebook, replace(room.setup, deck=everything), library).cards
    return CampaignSetup(
        id=campaign.key,
        name=campaign.name,
        health=campaign.health,
        deck=tuple(card.id for card in deck),
        floors=tuple(map(_floor, entry["floors"])),
        rooms=rooms,
        cards=cards,
        rewards=tuple(sorted(card.id for card in rewards)),
        odds={line["rarity"]: line["weight"] for line in entry["odds"]},
        upgrades={key: better.id for key, better in upgrades.items()},
    )


def _floor(entry: Json) -> Floor:
    others = dict(entry)
    return Floor({line["id"]: line["weight"] for line in others.pop("encounters")}, **others)


def _rewards(entry: Json, library: CardLibrary[CardDefinition]) -> list[CardDefinition]:
    """The listed cards or else the published ones that can be played, as far as their rarity has odds."""
    rules, rarities = playing_rules(), {line["rarity"] for line in entry["odds"]}
    if entry["rewards"]:
        cards = list(filter(None, map(library.get_card, entry["rewards"])))
        refuse_errors(problem.of(f"reward {card.id}") for card in cards for problem in BATTLE.validate(card, rules))
    else:
        published = DatabaseCards().get_all_cards()
        cards = [card for card in published if card.type not in BURDENS and not skipped_effects(card, rules)]
    return [card for card in cards if not rarities or card.rarity in rarities]
