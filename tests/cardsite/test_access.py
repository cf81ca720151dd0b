"""Every route, as a stranger and as each role, with markup in every text."""

import re

import lxml.html
import pytest
from django.apps import apps
from django.contrib.auth.models import User
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.urls import URLResolver, get_resolver

from cards.models import MODELS, ApiKey, Card, Change, Release, ReleaseFile, Snapshot
from cards.store.bulk import BulkEdit
from cards.store.proposals import comment, propose
from tests.forms import Form, admin_url, card_form
from tests.samples import (
    add_cards,
    card,
    duel_card,
    edit,
    file_of,
    gwent_card,
    ids,
    library,
    picture,
    upgrade,
    upload_art,
)
from tests.web import WebClient

pytestmark = pytest.mark.django_db
MARKUP = """"'><x-evil a=1></textarea></script>{{7*7}}"""
ROLES = ["stranger", None, "Viewer", "Designer", "Lead"]

# The least role that may open a route, by the first pattern that fits. No role manages accounts.
RULES = [
    (r"^/(healthz|api/v1/(?!combat)|admin/login/|$)", "stranger"),
    (r"^/admin/auth/|^/admin/cards/\w+/.*(change|library|release|apikey)/\d+/delete/", "nobody"),
    (r"^/admin/cards/(change|library|release|apikey|proposal)/\d+/delete/", "nobody"),
    (r"^/admin/cards/(change|library|proposal)/add/", "nobody"),
    (r"^/admin/cards/(apikey/|release/(add|roll-back)/)", "Lead"),
    (r"^/admin/cards/proposal/\d+/edit/", "Designer"),
    (r"^/admin/cards/libraryrulebook/(layout|\w+/(edit|move|confirm))/", "Designer"),
    (r"^/admin/(cards|combat)/.*/(add|delete|import|undo|restore|grid)/", "Designer"),
    (r"^/admin/(cards|combat)/", "Viewer"),
    (r"^/(admin|play|art|api/v1/combat)/", None),
]


def patterns(resolver=None, prefix=""):
    for entry in (resolver or get_resolver()).url_patterns:
        route = prefix + str(entry.pattern).removeprefix("^").removesuffix("$")
        yield from patterns(entry, route) if isinstance(entry, URLResolver) else [route]


@pytest.fixture
def urls(run, write, admin_user):
    """One working address for each route that there is, in a site where every text holds markup."""
    texts = {"name": MARKUP, "description": f"Deal 7 damage. {MARKUP}", "texturePath": f"{MARKUP}.png"}
    admin_user.username = MARKUP
    admin_user.save()
    run("setup")
    for ruleset, make in (("gwent", gwent_card), ("duel", duel_card)):
        add_cards(make(MARKUP, **texts), make("twin", name=MARKUP), ruleset=ruleset)
    [gone] = add_cards(card("gone", **texts))
    marked = card(MARKUP, lore=MARKUP, upgrade=upgrade(name=MARKUP, description=MARKUP), **texts)
    run("cards", "import", write(card("twin", name=MARKUP), marked, name="<x-evil>.json"), "--format", "extended")
    imported = Change.objects.first()
    upload_art(MARKUP, picture())
    run("cards", "release", "1.0")
    edit("gone", admin_user, cost=2)
    gone.delete()
    cheaper = BulkEdit({"cost": 0}).plan("battle", [Card.objects.get(game_id=MARKUP).pk])
    proposal = propose(cheaper, admin_user, note=MARKUP, reason=MARKUP)
    comment(proposal, admin_user, MARKUP, action=MARKUP)
    key = ApiKey.objects.create(name=MARKUP)
    newest = {model._meta.model_name: model.objects.get(game_id=MARKUP).pk for model in MODELS.values()}
    newest |= {"change": imported.pk, "apikey": key.pk, "library": 1, "release": Release.objects.get().pk}
    values = {
        "sha256": Card.objects.get(game_id=MARKUP).artwork_id,
        "name": "1.0",
        "row_pk": proposal.edits.get().pk,
        "ruleset": "duel",
        "id": "strike",
        "app_label": "cards",
        "section": "rarities",
    }

    def fill(route):
        route = route.replace("proposal/<int:pk>", f"proposal/{proposal.pk}")
        model = route.split("/")[2] if route.count("/") > 2 else ""
        pk = newest.get(model) or first_key(route)
        pk = (
            Snapshot.objects.first().pk
            if "restore" in route
            else ReleaseFile.objects.first().pk
            if "roll-" in route
            else pk
        )
        route = re.sub(r"\(\?P<(\w+)>[^)]*\)|<(?:\w+:)?(\w+)>", lambda m: str(values.get(m[1] or m[2], pk)), route)
        return "/" + route.replace("\\", "")

    skipped = ("admin/(?P<url>", "admin/r/", "admin/logout/", "admin/autocomplete/")
    found = [fill(route) for route in patterns() if not route.startswith(skipped) and not route.endswith("object_id>/")]
    return [*found, "/admin/cards/card/?view=gallery", f"/admin/cards/card/?q={MARKUP}"]


def first_key(route):
    try:
        return apps.get_model(".".join(route.split("/")[1:3])).objects.values_list("pk", flat=True).first() or 1
    except (LookupError, ValueError):
        return 1


def is_denied(response):
    return response.status_code in (401, 403) or "/admin/login/" in response.get("Location", "")


@pytest.mark.parametrize("role", ROLES)
def test_every_route_checks_the_role(role, urls, role_client):
    client = Client() if role == "stranger" else role_client(role)
    before, wrong = (library(), Change.objects.count()), []
    for url in urls:
        least = next(least for pattern, least in RULES if re.search(pattern, url))
        allowed = least in ROLES[: ROLES.index(role) + 1]
        if url.endswith("/preview/"):
            allowed, responses = role in ("Designer", "Lead"), [client.post(url)]
        else:
            responses = [client.get(url)] if allowed else [client.get(url), client.post(url, {"post": "yes"})]
        # A page that does not exist gives nothing away, and nor does a method that a route lacks.
        hidden = () if allowed else (404, 405, 302) if url.endswith("/history/") else (404, 405)
        wrong += [(url, r.status_code) for r in responses if is_denied(r) == allowed and r.status_code not in hidden]
    assert wrong == []
    assert (library(), Change.objects.count()) == before


def test_markup_stays_text_on_every_page(urls, admin_client):
    row = Card.objects.get(game_id=MARKUP)
    stale = card_form(admin_client, row)
    edit(MARKUP, name=f"{MARKUP}!")
    bulk = {"action": "bulk_edit", "index": 0, "_selected_action": row.pk, "filled": 1}
    responses = [
        *map(admin_client.get, urls),
        stale.post(),
        stale.post(f"{admin_url('preview')}?card={row.pk}"),
        admin_client.post(admin_url("changelist"), bulk | {"set_cost": 5}),
        admin_client.post(admin_url("changelist"), bulk | {"after": MARKUP}),
        *(
            admin_client.post(admin_url("import"), {"file": SimpleUploadedFile("<x-evil>.json", file_of(data))})
            for data in (card(MARKUP), card(MARKUP, **{MARKUP: MARKUP}))
        ),
        admin_client.get(card_form(admin_client, row).save().url),
    ]
    pages = [r for r in responses if "html" in r.get("Content-Type", "") and r.status_code == 200]
    assert sum("x-evil" in page.text for page in pages) > 30
    assert [page.request["PATH_INFO"] for page in pages if lxml.html.fromstring(page.text).xpath("//x-evil")] == []


def test_only_a_lead_prunes_or_changes_the_format(role_client):
    add_cards(card("ours"))
    designer, lead = role_client("Designer"), role_client("Lead")

    def upload(client, **options):
        return client.post(admin_url("import"), {"file": SimpleUploadedFile("a.json", file_of(card())), **options})

    assert [upload(designer, **option).status_code for option in ({"prune": "on"}, {"format": "extended"})] == [
        403,
        403,
    ]
    assert designer.post(admin_url("change", 1, model="library"), {"format": "extended"}).status_code == 403
    Form(lead, admin_url("import"), upload(lead, prune="on", format="extended")).confirm()
    assert ids() == ["jab"]
    assert "role does not allow" in Form(designer, admin_url("undo", Change.objects.first().pk, model="change")).text


def test_a_viewer_sees_a_card_and_can_change_nothing(role_client, admin_client):
    [row] = add_cards(card(upgrade=upgrade()))
    viewer, filled = role_client("Viewer"), card_form(admin_client, row).set(cost=3)
    assert "DAMAGE 9" in card_form(viewer, row).text
    filled.client = viewer
    assert filled.post().status_code == filled.post(_saveasnew="1", game_id="copy").status_code == 403
    for action in ("bulk_edit", "delete_selected"):
        viewer.post(admin_url("changelist"), {"action": action, "_selected_action": row.pk, "post": "yes"})
    assert library() == [card(upgrade=upgrade())]


@pytest.mark.parametrize(
    "url", ["/admin/cards/card/?type__exact=%00", "/admin/cards/card/%00/change/", "/art/assets?path=%00"]
)
def test_nul_in_an_address_is_a_400(url, admin_client):
    assert admin_client.get(url).status_code == 400


def test_repeated_failed_sign_ins_are_slowed(client, admin_user):
    def sign_in(password, address="127.0.0.1"):
        return client.post(
            "/admin/login/", {"username": "admin", "password": password}, REMOTE_ADDR=address
        ).status_code

    assert [sign_in("guess") for _ in range(5)] == [200] * 4 + [429]
    assert (sign_in("password"), sign_in("password", "127.0.0.2")) == (429, 302)


def test_the_documented_production_settings_work_behind_a_proxy(site):
    site.env |= {
        "CARDSITE_ALLOWED_HOSTS": "cards.example.com",
        "CARDSITE_HTTPS": "1",
        "CARDSITE_ADMIN_PASSWORD": "password",
    }
    assert "no issues (0 silenced)" in site.run("check", "--deploy", "--fail-level", "WARNING").stdout
    [row] = add_cards(card())
    _, address = site.serve("--empty", "--workers", 1)
    proxied = {"Host": "cards.example.com", "X-Forwarded-Proto": "https", "Origin": "https://cards.example.com"}
    client = WebClient(address, proxied)
    assert client.get("/api/v1/cards.json").status_code == 401
    card_form(client.sign_in(), row).set(cost=2).save()
    assert (library()[0]["cost"], client.cookies["sessionid"]["secure"]) == (2, True)
    assert [WebClient(address).get(url).status_code for url in ("/admin/", "/healthz")] == [301, 200]
    assert User.objects.get().last_login
