"""What to do about a problem, worded once for the command line and once for a web page.

A message that both can show takes its advice from here, and so never names an option to somebody who has a form in
front of them. Like Django's active language, the wording follows the context: the command line's, unless `on_pages`.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

_on_pages = ContextVar("on_pages", default=False)


@contextmanager
def on_pages() -> Iterator[None]:
    """Advice that is worded inside this block is for a web page."""
    token = _on_pages.set(True)
    try:
        yield
    finally:
        _on_pages.reset(token)


@dataclass(frozen=True)
class Advice:
    command: str
    page: str

    def __call__(self, **parameters: object) -> str:
        """The wording for whoever reads it now. Call it when the message is made, and not on import."""
        return (self.page if _on_pages.get() else self.command).format(**parameters)


# Card files.
CHOOSE_EXTENDED = Advice(
    command="--format extended, or Library settings in the admin",
    page="a lead can choose it in Library settings",
)
IMPORT_AS_EXTENDED = Advice(
    command="Import it with --format extended, if your game builds read that",
    page="If your game builds read that, a lead can import it with “Library format” set to Extended",
)
IMPORT_AS_RULESET = Advice(
    command="use --ruleset {ruleset}, or Import on the list of {label} cards",
    page="use Import on the list of {label} cards",
)
IMPORT_COMBAT_CONTENT = Advice(
    command="Decks, enemies and encounters come in by `combat import`",
    page="This page imports cards, and not decks, enemies or encounters",
)
LEARN = Advice(
    command="If the game has moved on, --learn adds this to the rulebook ({summary})",
    page="If the game has moved on, tick “Learn what is new in the file” ({summary})",
)
LEARN_LAYOUT = Advice(
    command="This looks like another game's file, which --learn opens in its own shape",
    page="This looks like another game's file: tick “Learn what is new in the file” to open it in its own shape",
)
CHOOSE_CARDS = Advice(
    command="Name the one with the cards, as in --learn --cards-at {example!r}",
    page="Choose the one with the cards",
)
CHOOSE_ID = Advice(
    command="Mend that, or name a key that is unique, as in --learn --read {example!r}=id",
    page="Mend that, or choose a key that is unique",
)
NAME_ENCODING = Advice(
    command="name the file's encoding with --encoding, such as --encoding windows-1251",
    page="choose the file's encoding under “Encoding”",
)
UPDATE_COLUMNS = Advice(
    command="`cards import --update` leaves missing columns as they are",
    page="To keep missing columns as they are, tick “Change only the columns that the sheet has”",
)
ADOPT_NOTES = Advice(
    command="--adopt-notes keeps it as the cards' notes",
    page="To keep it, tick “Keep the sheet's Notes column as the cards' notes”",
)
COPY_UPLOAD = Advice(
    command="`cards export --assets` copies the upload there",
    page="the upload gets there with the “Zip with artwork” on the Export page",
)

# Fights.
ADD_ENCOUNTER = Advice(
    command="add one in the admin, or `combat import` one",
    page="add one in the admin",
)
SPARE_MEMORY = Advice(
    command="try fewer --workers",
    page="try again when the server has less to do",
)
