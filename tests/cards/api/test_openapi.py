"""Real replies fit the OpenAPI document: their status, their type and their body."""

import json
import re

import pytest
from django.db import OperationalError, connection
from django.test import Client
from jsonschema import Draft202012Validator

from cards.models import Card

SESSIONS = "/api/v1/combat/sessions/"
NOBODYS = "00000000-0000-4000-8000-000000000000"


class Contract:
    def __init__(self, client):
        self.document = json.loads(client.get("/api/v1/schema/", headers={"Accept": "application/json"}).content)

    def check(self, response, status):
        """Returns the response, having checked it."""
        path, method = response.request["PATH_INFO"], response.request["REQUEST_METHOD"].lower()
        assert response.status_code == status, path
        [route] = [route for route in self.document["paths"] if re.fullmatch(re.sub(r"{\w+}", "[^/]+", route), path)]
        documented = self.document["paths"][route][method]["responses"][str(status)]
        assert bool(response.content) == ("content" in documented), path
        if response.content:
            schema = documented["content"][response["Content-Type"]]["schema"]
            if response["Content-Type"] == "application/json":
                Draft202012Validator(schema | {"components": self.document["components"]}).validate(response.json())
        return response


@pytest.fixture
def contract(db, run, client, settings, tmp_path):
    settings.CARDSITE_HOME = tmp_path / "home"
    run("setup")
    run("cards", "release", "1.0")
    return Contract(client)


def test_every_route_for_builds(contract, client, settings):
    def address(route, id="strike", name="1.0"):
        own_id = {"gwent": "oarsman", "duel": "cinder_moth"}.get(route.split("/")[3], id)
        return route.format(id=own_id, name=name, ruleset="gwent")

    def away(*args):
        raise OperationalError("database is locked")

    assert "nullable" not in json.dumps(contract.document)
    for route in (route for route in contract.document["paths"] if not route.startswith(SESSIONS)):
        settings.CARDSITE_API_ACCESS = "public"
        response = contract.check(client.get(address(route)), 200)
        if "ETag" in response:
            contract.check(client.get(address(route), headers={"If-None-Match": response["ETag"]}), 304)
        if "{name}" in route:
            contract.check(client.get(address(route, name="latest")), 302)
            contract.check(client.get(address(route, name="2.0")), 404)
        if route.endswith(("/cards/", "/releases/")):
            for query, status in (("page_size=1", 200), ("page_size=0", 400), ("page=99", 404)):
                contract.check(client.get(f"{route}?{query}"), status)
        settings.CARDSITE_API_ACCESS = "key"
        contract.check(client.get(address(route)), 401)
        with connection.execute_wrapper(away):
            contract.check(client.get(address(route), headers={"X-API-Key": "any"}), 503)


def test_refused_cards_and_filters(contract, client):
    contract.check(client.get("/api/v1/cards/nope/"), 404)
    contract.check(client.get("/api/v1/cards/?type=NOPE&cost=x&ordering=y"), 400)
    Card.objects.get(game_id="strike").effects.all().delete()
    contract.check(client.get("/api/v1/cards.json"), 409)


@pytest.mark.parametrize("ruleset", ["battle", "gwent", "duel"])
def test_the_routes_of_a_fight(contract, admin_client, client, ruleset):
    def post(url, body, status, by=admin_client, type="application/json"):
        return contract.check(by.post(url, body, type), status).json()

    fight = post(SESSIONS, {"ruleset": ruleset}, 201)
    url = f"{SESSIONS}{fight['id']}/"
    for query, status in ((SESSIONS, 200), (url, 200), (f"{url}scenario/", 200), (f"{url}?seat=9", 400)):
        contract.check(admin_client.get(query), status)
        contract.check(client.get(query), 403)
    for body in ({"seed": "x"}, {"names": [None]}, {"sede": 1}, {"encounter": "nope"}, [], "{"):
        post(SESSIONS, body, 400)
    post(SESSIONS, "seed=1", 415, type="text/plain")
    without_token = Client(enforce_csrf_checks=True)
    without_token.cookies = admin_client.cookies
    post(SESSIONS, {}, 403, by=without_token)

    post(f"{url}actions/", {"version": 0, "action": ["nope"]}, 400)
    for version, step in enumerate(("actions", "undo", "restart")):
        body = {"version": version, "action": fight["request"]["answers"][0]}
        post(f"{url}{step}/", {}, 400)
        post(f"{SESSIONS}{NOBODYS}/{step}/", body, 404)
        post(f"{url}{step}/", body, 200)
        post(f"{url}{step}/", body, 409)
    contract.check(admin_client.delete(url), 204)
    contract.check(admin_client.delete(url), 404)
