"""A report that is slow to start is not taken for dead, and one that cannot start says why."""

import time
from types import SimpleNamespace

import pytest
from django.core.management import call_command
from django.utils import timezone

from cards.library.problems import Refused
from combat.models.reports import SILENCE, BalanceReport
from combat.reports import running


@pytest.mark.django_db(transaction=True)
def test_a_report_answers_while_it_loads_its_encounters(monkeypatch):
    monkeypatch.setattr(running, "SIGN_OF_LIFE_SECONDS", 0.01)
    monkeypatch.delattr("os.nice", raising=False)
    long_ago = timezone.now() - 2 * SILENCE
    report = BalanceReport.objects.create(ruleset="battle", heard_at=long_ago)

    def load_slowly():
        for _ in range(1000):
            if not BalanceReport.objects.filter(heard_at=long_ago).exists():
                break
            time.sleep(0.01)
        BalanceReport.objects.fail_silent()
        raise Refused("it got this far")

    running.fill(report.pk, SimpleNamespace(check=load_slowly))
    assert BalanceReport.objects.get().error == "it got this far"


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("question", ["balance", "grid"])
def test_a_report_whose_bot_is_refused_says_why(question, monkeypatch):
    monkeypatch.delattr("os.nice", raising=False)
    report = BalanceReport.objects.create(ruleset="gwent")
    call_command("combat", question, "--ruleset=gwent", "--bot=search", f"--report={report.pk}")
    assert BalanceReport.objects.get().error.startswith("bot for Gwent cards")
