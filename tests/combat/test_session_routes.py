import pytest

SESSIONS = "/api/v1/combat/sessions/"


@pytest.fixture
def post(content, admin_client):
    return lambda path="", **body: admin_client.post(SESSIONS + path, body, "application/json")


def test_a_whole_fight_over_json(post, admin_client):
    started = post(encounter="granary", seed=2**53 - 1)
    fight = started.json()
    assert (started.status_code, fight["result"]) == (201, None)
    assert admin_client.get(started["Location"]).json() == fight
    assert fight["cards"]["strike"]["cost"] == 1
    while fight["request"]:
        assert "draw_pile" not in fight["view"]["player"]
        fight = post(f"{fight['id']}/actions/", version=fight["version"], action=fight["request"]["answers"][0]).json()
    assert fight["log"][-1]["data"] == {"result": fight["result"]}
    assert post(f"{fight['id']}/actions/", version=fight["version"], action=["end_turn"]).json()["code"] == "fight_over"
    fight = post(f"{fight['id']}/undo/", version=fight["version"]).json()
    assert fight["result"] is None
    assert post(f"{fight['id']}/restart/", version=fight["version"]).json()["view"] == started.json()["view"]
    assert admin_client.delete(started["Location"]).status_code == 204
    assert admin_client.get(SESSIONS).json()["count"] == 0


def test_refusals_have_a_code_and_a_reason(post):
    actions = f"{post(card='strike').json()['id']}/actions/"
    refused = post(actions, version=0, action=["play", "strike"])
    assert (refused.status_code, refused.json()) == (
        400,
        {"code": "missing_target", "detail": "Strike needs a target."},
    )
    assert post(actions, version=5, action=["end_turn"]).status_code == 409
    assert "version" in post(actions, action=["end_turn"]).json()
    assert "Did you mean granary?" in post(encounter="granery").json()["detail"]
    assert "Did you mean seed?" in post(sede=1).json()["sede"][0]


@pytest.mark.parametrize(
    "body",
    ["[]", "{", "[" * 9999, '{"seed": 1e999, "version": NaN}', '{"card": "\\u0000", "version": 0, "action": [1.5]}',
     '{"ruleset": "\\ud800", "version": 0, "action": ["play", "\\ud800"]}', '{"\\ud800": 1}'],
)  # fmt: skip
def test_a_malformed_body_is_a_400(post, admin_client, body):
    for path in ("", f"{post().json()['id']}/actions/"):
        assert admin_client.post(SESSIONS + path, body, "application/json").status_code == 400


def test_a_bad_id_or_seat_is_no_server_error(post, admin_client):
    assert admin_client.get(f"{SESSIONS}a%00b/").status_code == 404
    assert admin_client.get(f"{SESSIONS}{post().json()['id']}/?seat=1").status_code == 400
