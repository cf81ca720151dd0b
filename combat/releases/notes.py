"""The patch notes of enemies, decks and encounters."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import zip_longest
from typing import NamedTuple

from cards.library.notes.markdown import code
from cards.library.notes.phrases import ABSENT, JsonObject, differing, list_changes
from cards.library.notes.sections import Comparison, key_changes, name_of, old_ids, renames
from cards.store.releases import Contents
from combat.content.transfer import KINDS
from combat.models.campaigns import spell_floor
from combat.models.documents import spell_health

from .file import FILENAME, CombatFile


class _Thing(NamedTuple):
    """What an id stands for. It is equal in both versions if it is the same thing, whatever it was called."""

    #: Its id in the new version or, if it is `gone` from that, in the old.
    id: str
    name: str
    gone: bool = False


class _Things:
    """What the ids of one kind stand for, in the old version and in the new."""

    def __init__(self, old: Mapping[str, str], new: Mapping[str, str], renamed: Mapping[str, str]) -> None:
        """`old` and `new` give names by id."""
        self.new = {key: _Thing(key, name) for key, name in new.items()}
        self.old = {key: _Thing(key, name, gone=True) for key, name in old.items()}
        self.old |= {old_id: self.new[new_id] for new_id, old_id in old_ids(old, new, renamed).items()}


class CombatNotes:
    def __init__(self, old: Contents, new: Contents) -> None:
        self.files = [CombatFile.of(side.attachments[FILENAME]) for side in (old, new)]
        self.cards = {ruleset: _cards(old, new, ruleset) for ruleset in {*old.cards, *new.cards}}
        self.enemies, self.decks = self._things("enemies"), self._things("decks")
        self.encounters = self._things("encounters")

    def markdown(self, ruleset: str | None) -> str:
        """A section for each kind that changed. With a `ruleset`, only what is its; enemies are the battle's."""
        sections = []
        for key in KINDS:
            old, new = (
                [entry for entry in file.entries[key] if ruleset in (None, entry.get("ruleset", "battle"))]
                for file in self.files
            )
            comparison = Comparison(old, new, self._renamed(key))
            told = ((after, [*self._phrases(before, after)]) for before, after in comparison.pairs)
            changed = [f"{name_of(entry)}: {', '.join(phrases)}" for entry, phrases in told if phrases]
            technical = [line for before, after in comparison.pairs for line in self._new_card_ids(before, after)]
            sections.append(comparison.section(key.capitalize(), _describe, changed, technical))
        return "".join(sections)

    def _new_card_ids(self, old: JsonObject, new: JsonObject) -> Iterator[str]:
        """A line of Markdown for each card that a deck has kept, but lists under another id."""
        if "cards" not in new or old["ruleset"] != new["ruleset"]:
            return
        listed = {line["id"] for line in new["cards"]}
        for old_id in dict.fromkeys(line["id"] for line in old["cards"]):
            card = self.cards[old["ruleset"]].old[old_id]
            if card.id != old_id and card.id in listed:
                yield f"Deck {code(new['id'])} now lists {code(old_id)} as {code(card.id)}"

    def _renamed(self, key: str) -> dict[str, str]:
        old, new = ({pk: entry["id"] for pk, entry in file.by_pk(key).items()} for file in self.files)
        return renames(old, new)

    def _things(self, key: str) -> _Things:
        old, new = ({entry["id"]: entry["name"] for entry in file.entries[key]} for file in self.files)
        return _Things(old, new, self._renamed(key))

    def _phrases(self, old: JsonObject, new: JsonObject) -> Iterator[str]:
        """A phrase for each change of an entry. The ids that it names are compared by what they stand for."""
        differences = {key: values for key, *values in differing(old, new)}
        for key in {**old, **new}:
            before, after = old.get(key, ABSENT), new.get(key, ABSENT)
            if key == "id":
                continue
            elif ABSENT in (before, after):
                yield from key_changes(key, before, after)
            elif key == "cards":
                was, now = self.cards[old["ruleset"]].old, self.cards[new["ruleset"]].new
                yield from _deck_changes(_lines(before, was), _lines(after, now))
            elif key == "enemies":
                lineups = [self.enemies.old[each] for each in before], [self.enemies.new[each] for each in after]
                yield from _reference_changes(key, *lineups)
            elif key in ("deck", "opponent_deck"):
                yield from _reference_changes(key, [self.decks.old[before]], [self.decks.new[after]])
            elif key == "rewards":
                cards = self.cards["battle"]
                yield from _reward_changes([cards.old[each] for each in before], [cards.new[each] for each in after])
            elif key == "floors":
                yield from _floor_changes(_floors(before, self.encounters.old), _floors(after, self.encounters.new))
            elif key == "odds" and key in differences:
                yield f"odds {_odds(before)} → {_odds(after)}"
            elif key == "health" and key in differences:
                yield f"health {spell_health(before)} → {spell_health(after)}"
            elif key == "moves" and key in differences:
                yield from list_changes(before, after, "moves now come in the order")
            elif key in differences:
                yield from key_changes(key, before, after)


def _cards(old: Contents, new: Contents, ruleset: str) -> _Things:
    before, after = ({s.card.id: s.card.name for s in side.cards.get(ruleset, ())} for side in (old, new))
    return _Things(before, after, new.renamed_since(old, ruleset))


def _describe(entry: JsonObject) -> str:
    if "moves" in entry:
        return f"{name_of(entry)}: {spell_health(entry['health'])} health"
    return f"{name_of(entry)}: {entry['description']}" if entry.get("description") else name_of(entry)


def _reference_changes(key: str, old: Sequence[_Thing], new: Sequence[_Thing]) -> Iterator[str]:
    if old != new:
        before, after = (" and ".join(thing.name for thing in side) for side in (old, new))
        yield f"{key.replace('_', ' ')} {before} → {'another ' if before == after else ''}{after}"


def _reward_changes(old: Sequence[_Thing], new: Sequence[_Thing]) -> Iterator[str]:
    if old == new:
        return
    if not new:
        yield "now offers any card"
    elif not old:
        yield f"now offers only {', '.join(card.name for card in new)}"
    else:
        gained = [card.name for card in new if card not in old]
        lost = [card.name for card in old if card not in new]
        yield from (f"now offers {name}" for name in gained)
        yield from (f"no longer offers {name}" for name in lost)
        if not gained and not lost:
            yield "its rewards are listed in another order"


def _floors(floors: Sequence[JsonObject], encounters: Mapping[str, _Thing]) -> list[JsonObject]:
    """The floors, with what each id stands for."""
    return [
        {**floor, "encounters": [line | {"id": encounters[line["id"]]} for line in floor["encounters"]]}
        for floor in floors
    ]


def _floor_changes(old: Sequence[JsonObject], new: Sequence[JsonObject]) -> Iterator[str]:
    for number, (before, after) in enumerate(zip_longest(old, new), 1):
        if not after:
            yield f"loses floor {number}"
        elif before != after:
            yield f"{'' if before else 'new '}floor {number} is {spell_floor(after, lambda thing: thing.name)}"


def _odds(odds: Sequence[JsonObject]) -> str:
    return " / ".join(f"{line['rarity']} {line['weight']}" for line in odds) or "even"


class _Line(NamedTuple):
    card: _Thing
    upgraded: bool
    copies: int


def _lines(lines: Sequence[JsonObject], cards: Mapping[str, _Thing]) -> list[_Line]:
    return [_Line(cards[line["id"]], line.get("upgraded", False), line["count"]) for line in lines]


def _copies(lines: Sequence[_Line]) -> Counter[tuple[_Thing, bool]]:
    copies: Counter[tuple[_Thing, bool]] = Counter()
    for line in lines:
        copies[line.card, line.upgraded] += line.copies
    return copies


def _deck_changes(old: Sequence[_Line], new: Sequence[_Line]) -> Iterator[str]:
    before, after = _copies(old), _copies(new)
    for form in before | after:
        card, upgraded = form
        name = f"{card.name} (upgraded)" if upgraded else card.name
        if not before[form]:
            yield f"gains {after[form]} × {name}"
        elif not after[form]:
            yield f"loses {before[form]} × {name}"
        elif before[form] != after[form]:
            yield f"{name} {before[form]} → {after[form]} copies"
    kept = before.keys() & after.keys()
    reordered = [form for form in before if form in kept] != [form for form in after if form in kept]
    if reordered or (before == after and old != new):
        yield "its cards are listed in another order"
