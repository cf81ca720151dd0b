"""docs/tutorial.md can be followed: its inputs, its script and its commands are read from the page."""

import json
import re
import shlex
from pathlib import Path

import pytest

from tests.cards.admin.test_rulebook_admin import Page
from tests.forms import card_form

PAGE = (Path(__file__).parents[2] / "docs/tutorial.md").read_text(encoding="utf-8")
STATUS, CARD = (dict(re.findall(r"\| (\w+) \| `(.+)` \|", table)) for table in PAGE.split("| Input |")[1:])
[SCRIPT] = re.findall(r"```python\n(.*?)\n```", PAGE, re.DOTALL)
SERVE, TUNE, *RELEASE = (shlex.split(line) for line in re.findall(r"^cardsite (.*)", PAGE, re.MULTILINE))


def save_status(client):
    inputs = {label.lower(): value for label, value in STATUS.items()}
    assert Page(client, "statuses/add/").post(**inputs, debuff="on", **{"on-turn_start": SCRIPT}).saved


def save_card(client):
    choices = {label.lower(): CARD[label].upper().replace(" ", "_") for label in ("Type", "Rarity", "Target")}
    effect = {"effects-0-type": "APPLY_STATUS", "effects-0-value": 12, "effects-0-param-choice-status": STATUS["Id"]}
    form = card_form(client).set(name=CARD["Name"], cost=CARD["Cost"], **choices, **effect)
    form.set(game_id="salt_spray", texture_path="images/cards/salt_spray.png").save()


@pytest.mark.django_db
def test_the_tutorial_leads_to_a_tuned_and_released_card(run, admin_client, settings, tmp_path):
    settings.CARDSITE_HOME = tmp_path
    assert run("setup", *SERVE[1:]).code == 0
    save_status(admin_client)
    save_card(admin_client)

    few_fights = ("--encounter", "lamp_room", "--games", 30, "--workers", 1)
    tuning = json.loads(run(*TUNE, *few_fights, "--json").out)
    worth = {point["value"]: point["delta"] for point in tuning["points"]}
    assert worth[min(worth)] < worth[12]

    assert [run(*command).code for command in RELEASE] == [0] * 4
    released = json.loads((tmp_path / "cards.json").read_bytes())["cards"][-1]
    assert released["name"] == CARD["Name"]
    assert f'"{released["description"]}"' in PAGE
