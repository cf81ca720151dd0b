import os
import sys
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from cards.files import write_atomically
from cards.library.problems import Refused
from cards.management.arguments import number
from cards.management.base import SiteCommand
from combat import sessions
from combat.engine import RULESETS
from combat.engine.records import readable_json
from combat.engine.sitting import PlaySession
from combat.engine.streams import MAX_SEED
from combat.models import Encounter
from combat.tables import TABLES, Scene

HELP = "Type a number from the list, or: u to undo, s FILE to save as a scenario, q to quit."
LAST_HELP = "Type u to undo, s FILE to save as a scenario, or Enter to quit."


class Play(SiteCommand):
    help = "Play a fight in the terminal."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--ruleset", choices=tuple(TABLES), help="default: battle")
        parser.add_argument("--encounter", metavar="ID", help="default: the ruleset's first")
        parser.add_argument("--seed", type=number(0, MAX_SEED), metavar="N", help="default: a new one")
        parser.add_argument("--opponent", metavar="WHO", help="in a game for two: a bot's name, or person")
        parser.add_argument("--name", action="append", default=[], help="in a game for two: once for each person")
        parser.add_argument("--card", metavar="ID", help="a card to have in the opening hand")
        parser.add_argument("--upgraded", action="store_true", help="with --card: its upgrade")

    def run(self, *args: Any, **options: Any) -> None:
        encounter = Encounter.find(options["ruleset"], options["encounter"])
        name = encounter.ruleset
        seats = sessions.seats_for(encounter.ruleset, options["opponent"])
        seed = sessions.new_seed(name) if options["seed"] is None else options["seed"]
        setup, self.title, notice = sessions.prepare(name, encounter, options["card"], options["upgraded"])
        self.session = PlaySession(RULESETS[name], sessions.with_names(setup, seats, options["name"]), seed, seats)
        self.say(self.session.titled(self.title), *filter(None, [notice]), HELP)
        watching, told = None, dict.fromkeys(self.session.people, 0)
        while True:
            seat = self.session.seat
            if len(self.session.people) > 1 and seat != watching and not self.hand_over():
                return
            watching, scene = seat, Scene.of(self.session, seat)
            self.say("", *(event.text for event in scene.log[told[seat] :]), "", *TABLES[name].lines(scene))
            told[seat] = len(scene.log)
            if not scene.request:
                self.say("", self.ending(), LAST_HELP)
            if not self.ask(scene):
                return
            told = {person: min(lines, len(self.session.log(person))) for person, lines in told.items()}  # Undo.

    def ending(self) -> str:
        result, names, seed = self.session.fight.game.result, self.session.names, self.session.seed
        if not names:
            return f"Result: {result}."
        if result in ("win", "loss"):  # A result is the first seat's.
            return f"Result: win for {names[0] if result == 'win' else names[1]}, on seed {seed}."
        return f"Result: {result}, on seed {seed}."

    def hand_over(self) -> bool:
        if not self.session.fight.pending:
            return True
        if self.stdout.isatty():
            self.stdout.write("\x1b[2J\x1b[3J\x1b[H", ending="")  # Clears the other player's hand away.
        return self.read(f"{self.session.name}’s turn. Press Enter to see the hand. ") != "q"

    def ask(self, scene: Scene) -> bool:
        """Asks until the table changes. Returns False to quit."""
        answers = scene.request.answers if scene.request else ()
        describe = TABLES[self.session.ruleset.name].describe
        menu = {str(key): answer for key, answer in enumerate(answers, 1)}
        self.say("", *(f"{key:>3}. {describe(scene, answer)}" for key, answer in menu.items()))
        while True:
            word, _, rest = self.read("> ").partition(" ")
            try:
                match word.lower():
                    case "q" | "quit":
                        return False
                    case "s" | "save" if rest:
                        self.save(Path(rest.strip()))
                    case "u" | "undo":
                        self.session.undo()
                        return True
                    case key if key in menu:
                        self.session.answer(menu[key])
                        return True
                    case _ if not menu and word not in ("s", "save"):
                        return False
                    case _:
                        self.say(HELP)
            except Refused as refusal:
                self.say(refusal)

    def save(self, path: Path) -> None:
        if "\0" in str(path) or os.path.lexists(path):
            raise Refused(f"cannot write {path}: choose a name that is not taken")
        write_atomically(path, readable_json(self.session.scenario(self.title)))
        self.say(f"Wrote {path}.")

    def read(self, prompt: str) -> str:
        """A line, or "q" at the end of input."""
        self.stdout.write(prompt, ending="")
        self.stdout.flush()
        return (sys.stdin.readline() or "q").strip()
