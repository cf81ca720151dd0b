"""A field is declared once: everything else follows from the declaration, the dataclass and the model."""

import json
import shutil
import subprocess
import sys

import pytest

from cards.library import CardLoadError
from cards.models import Card
from tests.forms import card_form
from tests.processes import MANAGE
from tests.samples import add_cards, card, gwent_card, ids

EDITS = {
    "cards/library/gwent.py": [
        (
            "    texture_path: str | None = None\n",
            "    texture_path: str | None = None\n    faction: str | None = None\n",
        ),
        (
            "        *PRESENTATION,\n",
            '        Choice("faction", ("NORTH", "SOUTH"), required=False),\n        *PRESENTATION,\n',
        ),
    ],
    "cards/models/gwent.py": [
        ("    class Meta", "    faction = models.CharField(max_length=20, blank=True)\n\n    class Meta"),
    ],
}
USE_IT = """
import io, json
from django.contrib.auth.models import User
from django.core.management import call_command
from django.test import Client
from cards.models import GwentCard, Snapshot

def run(*words):
    call_command(*words, stdout=(out := io.StringIO()), stderr=out)
    return out.getvalue()

run("makemigrations", "cards"), run("setup", "--empty")
run("cards", "import", "gwent.json", "--ruleset", "gwent")
run("cards", "export", "sheet.csv", "--ruleset", "gwent")
sheet = open("sheet.csv", encoding="utf-8-sig").read()
open("sheet.csv", "w").write(sheet.replace("NORTH", "south"))
changed = run("cards", "import", "sheet.csv", "--ruleset", "gwent")
client = Client(headers={"host": "localhost"})
client.force_login(User.objects.get())
print(json.dumps({
    "changed": changed,
    "file": json.loads(run("cards", "export", "-", "--ruleset", "gwent"))["cards"],
    "schema": client.get("/api/v1/gwent/cards.schema.json").json()["properties"]["cards"]["items"]["properties"],
    "filtered": client.get("/api/v1/gwent/cards/?faction=SOUTH").json()["results"],
    "form": client.get(f"/admin/cards/gwentcard/{GwentCard.objects.first().pk}/change/").text,
    "list": client.get("/admin/cards/gwentcard/").text,
}))
"""


def test_a_new_gwent_field_takes_its_declaration_its_dataclass_and_its_model(tmp_path, new_site):
    for name in ("cards", "cardsite", "combat"):
        shutil.copytree(MANAGE.parent / name, tmp_path / name)
    shutil.copy(MANAGE, tmp_path)
    for name, edits in EDITS.items():
        text = (tmp_path / name).read_text(encoding="utf-8")
        for old, new in edits:
            assert text.count(old) == 1
            text = text.replace(old, new)
        (tmp_path / name).write_text(text, encoding="utf-8")
    plain = gwent_card("plain")
    (tmp_path / "gwent.json").write_text(json.dumps({"cards": [gwent_card(faction="NORTH"), plain]}))

    command = [sys.executable, "manage.py", "shell", "--no-imports", "-c", f"exec({USE_IT!r}, {{}})"]
    done = subprocess.run(command, cwd=tmp_path, env=new_site.env, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    found = json.loads(done.stdout)
    assert "changed pike: faction NORTH → SOUTH" in found["changed"]
    assert found["file"] == [gwent_card(faction="SOUTH"), plain]
    assert found["filtered"] == [gwent_card(faction="SOUTH")]
    assert found["schema"]["faction"] == {"type": "string", "enum": ["NORTH", "SOUTH"]}
    assert 'name="faction" value="SOUTH"' in found["form"]
    assert "?faction=SOUTH" in found["list"]


@pytest.mark.django_db
@pytest.mark.parametrize(
    ("words", "found"),
    [
        ("epee", ["a"]),
        ("ÉPÉE", ["a"]),
        ("e\u0301pe\u0301e", ["a"]),
        ("щит", ["b"]),
        ("strasse lodz", ["c"]),
        ("cafe", ["d"]),
        ("a.*", []),
        ("(", []),
    ],
)
def test_search_minds_neither_case_nor_accents(words, found):
    names = {"a": "Épée", "b": "Щит", "c": "Straße in Łódź", "d": "Cafe\u0301"}
    add_cards(*(card(id, name=name) for id, name in names.items()))
    assert [row.game_id for row in Card.objects.search(words)] == found


@pytest.mark.django_db
@pytest.mark.parametrize(
    ("first", "second", "words"),
    [
        ("jab", "jab\u200b", "U+200B (zero width space) at position 4"),
        ("jab\u200b", "jab", "U+200B"),
        ("a b", "a\xa0b", "U+00A0"),
        ("é", "e\u0301", "accents encoded in another way"),
    ],
)
def test_an_id_that_only_looks_like_another_is_refused_on_every_way_in(first, second, words, run, write, admin_client):
    add_cards(card(first))
    imported = run("cards", "import", write(card(second)))
    assert (imported.code, words in imported.err) == (1, True)
    assert words in card_form(admin_client).fill_card(card(second)).refused().text
    with pytest.raises(CardLoadError, match="look"):
        add_cards(card(second))
    assert ids() == [first]


@pytest.mark.django_db
def test_an_invisible_character_in_an_id_without_a_twin_is_a_warning(run, write):
    imported = run("cards", "import", write(card("jab\u200b")))
    assert (imported.code, "invisible character U+200B" in imported.err) == (0, True)
