import gzip
from urllib.parse import quote

import jsonschema
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cards.api.filters import FILTERS
from cards.models import ApiKey, Card, Effect, UpgradeEffect
from tests.card_strategies import libraries
from tests.forms import Form, admin_url, card_form, text_of
from tests.samples import add_cards, card, duel_card, effect, gwent_card, library, set_format, upgrade

pytestmark = pytest.mark.django_db
FILE = "/api/v1/cards.json"
ODD_IDS = ["a/b", "a.json", "a", "Strike", "strike", "éclat 霜", "a/", "50%", "a?b#c", "add", "0042"]


def listed(client, query, prefix=""):
    return [found["id"] for found in client.get(f"/api/v1/{prefix}cards/?{query}").json()["results"]]


def test_any_legal_id_works_in_the_admin_and_the_api(admin_client):
    for card_id in ODD_IDS:
        card_form(admin_client).fill_card(card(card_id)).save()
    for card_id, row in zip(ODD_IDS, Card.objects.all(), strict=True):
        assert card_form(admin_client, row)["game_id"] == card_id
        assert admin_client.get(f"/api/v1/cards/{quote(card_id, safe='')}/").json() == card(card_id)
        assert listed(admin_client, f"id={quote(card_id)}") == [card_id]


@pytest.mark.parametrize("card_id", ["nope", "JAB", "", "%20", "%00", "jab%0A", "%FF", "idea"])
def test_an_unknown_id_is_a_json_404(card_id, client):
    add_cards(card())
    add_cards(card("idea"), draft=True)
    response = client.get(f"/api/v1/cards/{card_id}/", headers={"Accept": "text/html"})
    assert (response.status_code, list(response.json())) == (404, ["detail"])


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("", "abc"),
        ("type=SKILL", "b"),
        ("type=SKILL&type=POWER&rarity=", "bc"),
        ("rarity=RARE", "b"),
        ("target=SELF", "bc"),
        ("effect=DAMAGE", "a"),
        ("cost=0", "c"),
        ("cost_min=1&cost_max=1", "a"),
        ("search=ÉCLAT+deal", "c"),
        ("search=%25", ""),
        ("ordering=-cost", "bac"),
        ("ordering=rarity", "acb"),
        ("ordering=-id&page_size=2&page=2", "a"),
    ],
)
def test_filters(query, found, client):
    add_cards(
        card("a", effects=[effect(), effect()]),
        card("b", type="SKILL", rarity="RARE", target="SELF", cost=3, effects=[effect("BLOCK")]),
        card("c", name="éclat", type="POWER", rarity="UNCOMMON", target="SELF", cost=0, effects=[effect("STRENGTH")]),
    )
    add_cards(card("idea"), draft=True)
    assert listed(client, query) == list(found)


@pytest.mark.parametrize(
    "query", ["type=attack", "effect=x", "cost=1.5", f"cost_min={2**70}", "ordering=pk", "page_size=0", "search=%00"]
)
def test_a_bad_value_is_a_400_that_names_it(query, client):
    response = client.get(f"/api/v1/cards/?{query}")
    assert (response.status_code, list(response.json())) == (400, [query.partition("=")[0]])


@pytest.mark.parametrize("ruleset", FILTERS)
@settings(max_examples=120)
@given(data=st.data())
def test_no_parameter_breaks_a_list(ruleset, data, client):
    names = st.sampled_from([*FILTERS[ruleset].base_filters, "page", "page_size", "format"])
    values = (
        st.text(st.characters(codec="utf-8"), max_size=9) | st.integers().map(str) | st.sampled_from([",", "-", "id,"])
    )
    query = data.draw(st.dictionaries(names, values, max_size=3))
    prefix = "" if ruleset == "battle" else f"{ruleset}/"
    assert client.get(f"/api/v1/{prefix}cards/", query).status_code in (200, 400, 404)


def test_the_other_rulesets_have_the_same_routes(client, run):
    add_cards(gwent_card(), gwent_card("twin", ability="BOND"), ruleset="gwent")
    add_cards(duel_card(), duel_card("mud", elements=["WATER", "EARTH"]), ruleset="duel")
    assert (listed(client, "ability=BOND", "gwent/"), listed(client, "element=EARTH", "duel/")) == (["twin"], ["mud"])
    assert client.get("/api/v1/gwent/cards/pike/").json() == gwent_card()
    for ruleset in ("gwent", "duel"):
        served = client.get(f"/api/v1/{ruleset}/cards.json")
        assert served.text == run("cards", "export", "-", "--ruleset", ruleset).out
        jsonschema.validate(served.json(), client.get(f"/api/v1/{ruleset}/cards.schema.json").json())


@pytest.mark.parametrize("method", ["post", "put", "patch", "delete"])
@pytest.mark.parametrize("route", ["cards/", "cards/jab/", "cards.json", "duel/cards/", "releases/", "releases/1/"])
def test_any_write_is_a_405(method, route, admin_client):
    admin_client.handler.enforce_csrf_checks = True
    assert getattr(admin_client, method)(f"/api/v1/{route}").status_code == 405


def test_the_whole_file_is_the_export_with_an_etag_and_compression(client, run, django_assert_num_queries):
    add_cards(card(name="É"))
    plain = client.get(FILE)
    assert plain.text == run("cards", "export", "-").out
    with django_assert_num_queries(1):
        packed = client.get(FILE, headers={"Accept-Encoding": "br, gzip"})
    assert gzip.decompress(packed.content) == plain.content
    assert "Content-Encoding" not in client.get(FILE, headers={"Accept-Encoding": "gzip;q=0"})
    Card.objects.get().save()  # A new token, and the same content.
    for etag in (plain["ETag"], packed["ETag"]):
        assert client.get(FILE, headers={"If-None-Match": etag}).status_code == 304


def saved(row, **values):
    vars(row).update(values)
    row.save()


@pytest.mark.parametrize(
    "write",
    [
        lambda: saved(Card.objects.first(), cost=5),
        lambda: saved(Card.objects.first(), position=99),
        lambda: saved(Card.objects.first(), draft=True),
        lambda: saved(Effect.objects.first(), value=5),
        lambda: saved(Effect.objects.first(), position=9),
        lambda: saved(UpgradeEffect.objects.get(in_upgrade=True), value=5),
        lambda: Effect.objects.first().delete(),
        lambda: Card.objects.first().delete(),
        lambda: Card.objects.update(cost=5),
        lambda: Card.objects.first().effects.update(value=5),
        lambda: Effect.objects.bulk_create([Effect(card=Card.objects.first(), type="DAMAGE", value=1)]),
    ],
)
def test_the_whole_file_is_never_stale(write, client):
    add_cards(card("a", effects=[effect(), effect(value=2)], upgrade=upgrade()), card("b"))
    before = client.get(FILE)
    write()
    assert (
        before.json()["cards"]
        != library()
        == client.get(FILE, headers={"If-None-Match": before["ETag"]}).json()["cards"]
    )


def test_there_is_no_file_that_the_game_would_refuse(client):
    assert (client.get(FILE).status_code, "no battle cards" in client.get(FILE).json()["detail"]) == (404, True)
    add_cards(card())
    Effect.objects.all().delete()
    response = client.get(FILE)
    assert (response.status_code, response.json()["problems"]) == (409, ["card jab effects: needs at least one effect"])


@settings(max_examples=25)
@given(cards=libraries)
def test_the_schema_accepts_valid_cards(cards, client):
    set_format("extended")
    jsonschema.validate({"cards": cards}, client.get("/api/v1/cards.schema.json").json())


def test_the_openapi_document_is_valid_and_its_browser_is_local(client, run, tmp_path):
    assert run("spectacular", "--validate", "--fail-on-warn", "--file", tmp_path / "schema.yml").code == 0
    assert "/api/v1/cards/{id}/" in client.get("/api/v1/schema/").text
    assert "https://" not in client.get("/api/v1/docs/").text


def test_a_key_is_shown_once_and_opens_the_api_until_it_is_revoked(admin_client, client, settings, run):
    settings.CARDSITE_API_ACCESS = "key"
    add_cards(card())
    run("cards", "release", "1")
    key = text_of(Form(admin_client, admin_url("add", model="apikey")).set(name="builds").post(), "//*[@id='key']")
    row = ApiKey.objects.get()
    assert key not in f"{vars(row)}{admin_client.get(admin_url('change', row.pk, model='apikey')).text}"
    bearer = {"Authorization": f"Bearer {key}"}
    for route in ("cards/", "cards/jab/", "cards.json", "releases/", "releases/1/cards.json", "releases/1/assets.zip"):
        assert client.get(f"/api/v1/{route}").status_code == 401
        assert client.get(f"/api/v1/{route}", headers={"X-API-Key": key[:-1]}).status_code == 401
        response = client.get(f"/api/v1/{route}", headers=bearer)
        assert response.status_code == 200
        assert {"private", "public"} & set(response["Cache-Control"].split(", ")) == {"private"}
    admin_client.post(admin_url("changelist", model="apikey"), {"action": "revoke", "_selected_action": row.pk})
    assert client.get(FILE, headers=bearer).status_code == 401


def test_sending_the_key_form_again_makes_no_second_key_until_the_first_is_revoked(admin_client):
    form = Form(admin_client, admin_url("add", model="apikey")).set(name="builds")
    form.post()
    assert "A key in use has this name" in form.refused().text
    Form(admin_client, admin_url("change", ApiKey.objects.get().pk, model="apikey")).save(revoke="on")
    form.post()
    assert [key.revoked_at is None for key in ApiKey.objects.order_by("pk")] == [False, True]
