"""Saves that meet a restore: each is in the safety copy, in the restored site, or refused."""

import threading
from concurrent.futures import ThreadPoolExecutor, wait

import pytest
from django.contrib.auth.models import User
from django.db import connection
from django.test import Client

from cards.models import ApiKey, Card
from cardsite.backups import open_backup
from cardsite.management.commands import restore
from tests.forms import card_form
from tests.samples import add_cards, card, edit

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def backup(run, tmp_path, settings):
    settings.CARDSITE_HOME = tmp_path / "home"
    add_cards(card(cost=1))
    assert run("backup", "site.zip").code == 0
    return tmp_path / "site.zip"


@pytest.fixture
def meanwhile():
    """Starts a function in a thread with a connection of its own, and returns its future."""

    def closing(work):
        try:
            return work()
        finally:
            connection.close()

    with ThreadPoolExecutor() as pool:
        yield lambda work: pool.submit(closing, work)


@pytest.fixture
def restore_while(backup, run, monkeypatch, meanwhile):
    """Restores, giving some work its chance just after the safety copy is made. Returns the work's result."""

    def restore_while(work):
        write_backup, started = restore.write_backup, []

        def copy_and_pause(path):
            write_backup(path)
            started.append(meanwhile(work))
            wait(started, timeout=1)

        monkeypatch.setattr(restore, "write_backup", copy_and_pause)
        assert run("restore", backup, "--no-input").code == 0
        return started[0].result()

    return restore_while


@pytest.fixture
def form(backup):
    """The card's form, in the hands of somebody whose account is not in the backup."""
    (client := Client()).force_login(User.objects.create_superuser("newcomer"))
    return card_form(client, Card.objects.get()).set(cost=2)


def test_a_scripts_save_waits_and_lands_in_the_restored_site(restore_while):
    restore_while(lambda: edit("jab", cost=2))
    assert Card.objects.get().cost == 2


def test_so_does_a_write_that_takes_no_lock(restore_while):
    restore_while(lambda: ApiKey.objects.create(name="builds", digest="x"))
    assert ApiKey.objects.get().name == "builds"


def test_a_form_sent_during_a_restore_finds_its_user_signed_out(restore_while, form):
    assert restore_while(form.post)["Location"].startswith("/admin/login/")
    assert Card.objects.get().cost == 1


def test_a_form_that_is_being_saved_is_waited_for_and_kept(backup, form, run, meanwhile, monkeypatch, settings):
    arrived, may_go_on = threading.Event(), threading.Event()

    def hold_the_commit(execute, sql, *rest):
        result = execute(sql, *rest)
        if sql.startswith('INSERT INTO "cards_change"'):
            arrived.set()
            may_go_on.wait(60)
        return result

    def save():
        with connection.execute_wrapper(hold_the_commit):
            form.save()

    monkeypatch.setattr(restore.Command, "warn", lambda self, line: may_go_on.set())  # It says that it waits.
    saving = meanwhile(save)
    assert arrived.wait(20)
    assert run("restore", backup, "--no-input").code == 0
    saving.result()
    [copy] = settings.CARDSITE_HOME.glob("before-restore-*.zip")
    with open_backup(copy) as (before, _):
        assert (Card.objects.using(before.alias).get().cost, Card.objects.get().cost) == (2, 1)


def test_two_restores_in_one_second_keep_both_safety_copies(backup, run, settings, monkeypatch):
    now = restore.timezone.now()
    monkeypatch.setattr(restore.timezone, "now", lambda: now)
    for _ in range(2):
        run("restore", backup, "--no-input")
    assert len(list(settings.CARDSITE_HOME.glob("before-restore-*.zip"))) == 2
