"""Card forms take turns at the server."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from combat.balance.live import sharing
from combat.balance.live.sharing import Interrupted, Turns


@pytest.fixture(autouse=True)
def patient(monkeypatch):
    monkeypatch.setattr(sharing, "_PATIENCE_SECONDS", 30)


def take(turns, form, edit=1, is_first=True):
    with turns.take(form, edit, 60, is_first=is_first):
        return "played"


def wait_until_stopped(pulse):
    with pytest.raises(Interrupted):
        while not threading.Event().wait(0.001):
            pulse()


def test_a_newer_edit_stops_the_older_question_and_a_late_older_one_is_turned_away():
    turns = Turns(players=1, waiters=2)
    with ThreadPoolExecutor() as pool:
        with turns.take("form", 2, 30, is_first=True) as pulse:
            with pytest.raises(Interrupted):
                take(turns, "form", 1)
            pulse()
            newer = pool.submit(take, turns, "form", 3)
            wait_until_stopped(pulse)
            assert turns._requests[0].is_replaced
        assert newer.result() == "played"


def test_sharpening_gives_way_to_the_first_answer_of_another_form():
    turns = Turns(players=1, waiters=2)
    with ThreadPoolExecutor() as pool:
        with turns.take("mine", 1, float("inf"), is_first=False) as pulse:
            theirs = pool.submit(take, turns, "theirs")
            wait_until_stopped(pulse)
            assert not theirs.done()
        assert theirs.result() == "played"


def test_a_crowd_holds_no_more_threads_than_allowed():
    turns, ended = Turns(players=1, waiters=2), threading.Semaphore(0)
    with ThreadPoolExecutor(8) as pool:
        with turns.take("mine", 1, 60, is_first=True):
            crowd = [pool.submit(take, turns, form) for form in range(8)]
            for each in crowd:
                each.add_done_callback(lambda _: ended.release())
            assert all(ended.acquire(timeout=30) for _ in range(6))
        assert sum(not each.exception() for each in crowd) == 2
