"""The kernel's bots against those of the first release, which is installed from git's history, on the same seeds."""

import json
import os
import subprocess
import sys
from time import perf_counter

import pytest

from combat.engine.kernel.native.library import library
from tests.conftest import ROOT

pytestmark = pytest.mark.benchmark

RELEASE = "2fe4b29"
#: Runs under either version. It has the lab simulate the starter encounters on one core.
MEASURE = """
import json, sys, time
from combat.balance.crews import Crew
from combat.balance.simulation import simulate
from combat.reports.studies import Study
lab = Study("battle", {games}, {bot!r}).lab(Crew(), lambda *progress: None)
start = time.process_time()
result = simulate(lab)
print(json.dumps([result["games"], result["decisions"], result["health_lost"]["mean"], time.process_time() - start]))
"""
#: The same for a report on all the starter cards.
REPORT = """
import json, time
from combat.balance.crews import Crew
from combat.reports.studies import Study
start = time.process_time()
result = Study("battle", {options}).weigh(Crew(), lambda *progress: None)
print(json.dumps([result["fights"], time.process_time() - start]))
"""


class Version:
    def __init__(self, code, home):
        self.home = home
        self.environment = os.environ | {"PYTHONPATH": str(code), "CARDSITE_HOME": str(home), "DATABASE_URL": ""}
        self.environment["DJANGO_SETTINGS_MODULE"] = "cardsite.settings"
        self.run("setup")

    def run(self, *words):
        command = [sys.executable, "-P", "-m", "django", *words]
        return subprocess.run(command, env=self.environment, cwd=self.home, check=True, stdout=subprocess.PIPE).stdout

    def measure(self, bot, games):
        """Fights a second, decisions a second, and health lost."""
        output = self.run("shell", "-v0", "-c", MEASURE.format(bot=bot, games=games))
        fights, decisions, lost, seconds = json.loads(output)
        return fights / seconds, decisions / seconds, lost


@pytest.fixture(scope="module")
def today(tmp_path_factory):
    assert library().require(), library().obstacle
    return Version(ROOT, tmp_path_factory.mktemp("today"))


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    code, home = tmp_path_factory.mktemp("code"), tmp_path_factory.mktemp("released")
    install = [sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--target", code]
    subprocess.run([*install, f"git+{ROOT.as_uri()}@{RELEASE}"], check=True)
    return Version(code, home)


@pytest.mark.parametrize(
    ("bot", "games", "more_games", "times_as_fast", "more_lost"),
    [("random", 1000, 30_000, 25, 0), ("greedy", 200, 8000, 30, 1), ("search", 200, 200, 1, 0)],
)
def test_a_bot_is_faster_and_no_weaker(today, released, bot, games, more_games, times_as_fast, more_lost):
    rounds = [(released.measure(bot, games), today.measure(bot, more_games)) for _ in range(2)]
    (old, _, old_lost), (new, decisions, _) = map(max, zip(*rounds, strict=True))
    lost = (rounds[0][1] if games == more_games else today.measure(bot, games))[2]
    print(f"\n{bot}: {new:,.0f} fights and {decisions:,.0f} decisions a second, against {old:,.0f} ({new / old:.1f}×)")
    print(f"health lost on the same {5 * games:,} seeds: {lost:.1f}, against {old_lost:.1f}")
    assert new >= times_as_fast * old
    assert lost <= old_lost + more_lost


def test_a_full_report_is_20_times_as_fast_for_the_same_fights(today, released):
    """The first release would take minutes over as many fights, so its rate is taken from a shorter report."""

    def rate(version, options):
        fights, seconds = json.loads(version.run("shell", "-v0", "-c", REPORT.format(options=options)))
        return fights / seconds

    old, new = rate(released, "20"), rate(today, "200")
    default = rate(today, "200, scale=True, settle=True")
    print(f"\na report plays {new:,.0f} fights a second, against {old:,.0f} ({new / old:.1f}×)")
    print(f"scaled and settled, it plays {default:,.0f} ({default / old:.1f}×)")
    assert min(new, default) >= 20 * old


def test_a_command_with_a_warm_cache_starts_as_fast_as_it_did(today, released):
    def seconds(version):
        start = perf_counter()
        version.run("combat", "simulate", "--games", "2", "--workers", "1")
        return perf_counter() - start

    new, old = map(min, zip(*((seconds(today), seconds(released)) for _ in range(3)), strict=True))
    print(f"\ntwo fights by the command take {new:.2f} s, against {old:.2f} s")
    assert new <= 2 * old
