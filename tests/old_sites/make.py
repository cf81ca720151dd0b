"""Makes a small, well-used site, and keeps its backup together with what the site then served.

`0.1.0.zip` and `0.1.0.json.gz` came from version 0.1.0 (commit 2fe4b29), and are never made again: they stand for the
sites that teams have. To keep another version, run this in a checkout of it, with its test packages installed:

    PYTHONPATH=. python path/to/make.py path/to/tests/old_sites/VERSION

The site runs on the starter content, and is driven through that version's own forms and commands.
"""

import gzip
import hashlib
import io
import json
import os
import sys
import time
from contextlib import chdir
from pathlib import Path

os.environ |= {"DJANGO_SETTINGS_MODULE": "tests.settings", "DATABASE_URL": "", "LOGNAME": "build"}

import django

django.setup()

import lxml.html  # noqa: E402
from django.conf import settings  # noqa: E402
from django.contrib.auth.models import Group, Permission, User  # noqa: E402
from django.core.files.uploadedfile import SimpleUploadedFile  # noqa: E402
from django.core.management import call_command  # noqa: E402
from django.test import Client  # noqa: E402

from cards.models import Card, Change, DuelCard, GwentCard, Release, Snapshot  # noqa: E402
from combat.models import BalanceReport, CombatSession, Deck, Enemy  # noqa: E402
from tests.forms import Form, admin_url, card_form  # noqa: E402
from tests.samples import card, file_of, library, picture, upgrade  # noqa: E402

PASSWORD = "an old password"
FIGHTS = "/api/v1/combat/sessions/"
RULESET_ROUTES = ("", "gwent/", "duel/")


def run(*words):
    call_command(*words, stdout=(out := io.StringIO()))
    return out.getvalue()


def signed_in(name):
    client = Client()
    assert client.post("/admin/login/", {"username": name, "password": PASSWORD}).status_code == 302
    return client


def make_accounts():
    for name, role in (("lena", "Lead"), ("dev", "Designer"), ("vic", "Viewer")):
        User.objects.create_user(name, password=PASSWORD, is_staff=True).groups.add(Group.objects.get(name=role))
    Group.objects.get(name="Designer").permissions.remove(Permission.objects.get(codename="delete_enemy"))


def edit_cards(lead, designer):
    def form(client, card_id, model=Card):
        return card_form(client, model.objects.get(game_id=card_id))

    def upload(*cards):
        file = SimpleUploadedFile("cards.json", file_of(*cards))
        assert Form(designer, admin_url("import")).preview(file=file).confirm().status_code == 302

    def changed(card_id, **values):
        return next(data for data in library() if data["id"] == card_id) | values

    form(designer, "strike").save(upload=SimpleUploadedFile("strike.png", picture("red")))
    form(designer, "haymaker").set(cost=3).save()
    run("cards", "release", "1.0")

    form(designer, "strike").set(**{"effects-0-value": 7}, description="Deal 7 damage.").save()
    form(designer, "strike").save(upload=SimpleUploadedFile("strike.png", picture("blue")))
    form(lead, "flick").set(game_id="snap", name="Épée Snap 霜").save()
    Form(designer, admin_url("delete", Card.objects.get(game_id="winded").pk)).save()
    form(designer, "ferry_guard", GwentCard).set(strength=6).save()
    form(designer, "cinder_moth", DuelCard).set(name="Ember Moth").save()
    card_form(designer).fill_card(card("sketch", name="Sketch", effects=[])).set(draft="on").save()
    upload(card("mistake", name="Mistake"), changed("defend", cost=0))
    run("cards", "undo", "--no-input")
    Form(lead, admin_url("change", 1, model="library")).set(format="extended").save()
    form(lead, "sidestep").set(lore="Never where the blow lands.").save()
    Form(lead, admin_url("add", model="release")).set(name="1.1").save()

    upload(card(upgrade=upgrade()), changed("rockslide", rarity="COMMON", cost=1))
    assert lead.get(admin_url("export"), {"as": "json"}).status_code == 200


def edit_combat_content(designer):
    enemy, deck = Enemy.objects.get(key="ditch_lurker"), Deck.objects.get(key="starter")
    Form(designer, f"/admin/combat/enemy/{enemy.pk}/change/").set(health=47, **{"moves-1-value": 8}).save()
    Form(designer, f"/admin/combat/deck/{deck.pk}/change/").set(**{"entries-0-count": 5}).save()


def play(client, fight, moves):
    """Returns the fight after so many moves, and the moves."""
    made = []
    while len(made) < moves and fight["request"]:
        made.append(fight["request"]["answers"][0])
        body = {"version": fight["version"], "action": made[-1]}
        assert client.post(f"{FIGHTS}{fight['id']}/actions/", body, "application/json").status_code == 200
        fight = client.get(f"{FIGHTS}{fight['id']}/").json()
    return fight, made


def start_fights(client):
    for start in (
        {"encounter": "granary"},
        {"encounter": "ditch", "card": "jab", "upgraded": True},
        {"ruleset": "gwent"},
        {"ruleset": "duel"},
        {"ruleset": "duel", "opponent": "person", "names": ["Ann", "Bo"]},
    ):
        fight, _ = play(client, client.post(FIGHTS, start | {"seed": 7}, "application/json").json(), 4)
        assert not fight["result"]


def run_report(client):
    Form(client, "/admin/combat/balancereport/add/?ruleset=battle&release=1.1").set(games=4).save()
    while BalanceReport.objects.running().exists():
        time.sleep(0.2)
    assert BalanceReport.objects.get().status == "done"


def phrases(client, url):
    """Returns what a history page's rows say, without the words that only frame it."""
    page = lxml.html.fromstring(client.get(url).text)
    found = page.xpath("//*[@id='content']//td//*[self::b or self::dt or self::del or self::ins]")
    return [" ".join(element.text_content().split()) for element in found]


def observe(client):
    releases = [f"/api/v1/releases/{release.name}/" for release in Release.objects.all()]
    fights = [f"{FIGHTS}{fight.pk}/" for fight in CombatSession.objects.all()]
    files = [f"{root}{ruleset}cards.json" for root in ("/api/v1/", *releases) for ruleset in RULESET_ROUTES]
    files += [f"{release}assets.zip" for release in releases]
    documents = [*releases, *fights, *(f"{fight}scenario/" for fight in fights)]
    documents.append(f"/admin/combat/balancereport/{BalanceReport.objects.get().pk}/report.json")
    edited = Snapshot.objects.filter(change__ruleset="battle").exclude(change__source="starter")
    history = [admin_url("history", pk) for pk in sorted(set(edited.values_list("card_pk", flat=True)))]
    history += [admin_url("change", change.pk, model="change") for change in Change.objects.all()]
    return {
        "exports": {name: run("cards", "export", "-", "--ruleset", name) for name in ("battle", "gwent", "duel")},
        "combat_export": json.loads(run("combat", "export", "-")),
        "sha256": {url: hashlib.sha256(client.get(url).content).hexdigest() for url in files},
        "documents": {url: client.get(url).json() for url in documents},
        "history": {url: phrases(client, url) for url in [*history, admin_url("deleted")]},
        "changes": [[change.author, change.summary] for change in Change.objects.all()],
    }


def carry_on(client):
    """Returns what the site did when it was used further, after the backup."""
    endings = {}
    for session in CombatSession.objects.all():
        url = f"{FIGHTS}{session.pk}/"
        fight, moves = play(client, client.get(url).json(), 12)
        del fight["updated_at"]
        endings[url] = {"moves": moves, "fight": fight}
    run("cards", "undo", "--no-input")
    return {"played_on": endings, "after_undo": run("cards", "export", "-")}


def main(target):
    settings.ALLOWED_HOSTS.append("testserver")
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.PBKDF2PasswordHasher"]
    os.environ["DJANGO_SETTINGS_MODULE"] = "cardsite.settings"  # For the report's process.
    run("setup")
    make_accounts()
    lead, designer = signed_in("lena"), signed_in("dev")
    edit_cards(lead, designer)
    edit_combat_content(designer)
    start_fights(lead)
    run_report(lead)
    made = Form(lead, admin_url("add", model="apikey")).set(name="build server").post()
    run("backup", f"{target}.zip")
    served = {"api_key": made.context_data["key"], "password": PASSWORD} | observe(lead) | carry_on(lead)
    Path(f"{target}.json.gz").write_bytes(gzip.compress(json.dumps(served, indent=1).encode(), mtime=0))


if __name__ == "__main__":
    destination = Path(sys.argv[1]).resolve()
    with chdir(settings.CARDSITE_HOME):  # Away from any game's file, which `setup` would load.
        main(destination)
