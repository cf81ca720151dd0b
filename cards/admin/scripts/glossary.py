"""What the names in a script mean, in a few words each."""

from cards.library.scripts import Kind, Scope

_STATUSES = "Statuses"
MEANINGS = {
    "me": "who plays the card, makes the move or has the status",
    "target": "whom it is aimed at",
    "other": "the other fighter in this attack",
    "player": "the player",
    "enemies": "the player's living opponents",
    "value": "the effect's value",
    "duration": "the effect's turns, or 0",
    "stacks": "how many of this status its owner has",
    "amount": "how much it is about",
    "round": "this round's number",
    "played": "cards finished this turn",
    "spent": "energy paid for this card",
    "last": "the name of the previous move",
    "streak": "how often in a row that move was made",
    "me.attacking": "whether its shown move would cost the player block or health",
    "card.cost": "can be assigned, for this copy and this fight",
    "card.counter": "0 at first, and can be assigned",
    "attack": "an attack, with strength and modifiers; gives the health lost",
    "hurt": "spends block, armour and health, and is no attack",
    "lose": "takes health only",
    "heal": "up to maximum health",
    "block": "gives block; plain=True skips the modifiers",
    "apply": "gives a status; without turns it has no timer",
    "remove": "takes n stacks off, or all without n",
    "cleanse": "removes every debuff",
    "leave": "takes an enemy out of the fight without dying",
    "draw": "draws n cards",
    "add": 'makes a new copy of a card or of an "id"',
    "move": "puts a card in another pile, and triggers nothing",
    "discard": "discards a card",
    "exhaust": "exhausts a card",
    "bury": "puts a card at a random place in the draw pile",
    "upgrade": "upgrades a card for this fight",
    "resolve": "runs a card's effects for free",
    "intend": 'changes the shown move to the one of that "name"',
    "summon": 'adds the enemy with that "id", if there is room',
    "shuffle": "shuffles a pile",
    "choose": "asks the player for a card; also choose(c for c in pile if …)",
    "top": "the first card",
    "len": "how many cards, or enemies",
    "min": "the smaller",
    "max": "the larger",
    "sum": "adds up over a pile or the enemies",
    "random": "by chance; both ends of a range count",
}


def grouped_names(scope: Scope) -> dict[str, list[tuple[str, str]]]:
    """Each name of the scope with its meaning, under headings."""
    groups: dict[str, list[tuple[str, str]]] = {}
    for spelling, kind in sorted(scope.names(), key=lambda name: name.spelling not in scope.given):
        name, is_call, _ = spelling.partition("(")
        meaning = MEANINGS.get(name, kind)
        if is_call:
            heading = "Functions"
        elif name in scope.given:
            heading = "Given here"
        elif name.startswith("me."):
            heading = "Of any fighter"
        elif name.startswith("card."):
            heading = "Of any card"
        elif kind == Kind.STATUS.value:
            heading, meaning = _STATUSES, f"its stacks are me.{name}"
        else:
            heading = "Of the fight"
        groups.setdefault(heading, []).append((spelling, meaning))
    if _STATUSES in groups:  # They are many, so they go last.
        groups[_STATUSES] = groups.pop(_STATUSES)
    return groups
