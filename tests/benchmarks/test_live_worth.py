"""How soon the card form answers a key, in Chromium against `serve`, and what a crowd of forms does to the site."""

import json
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from statistics import median

import pytest
from django.urls import reverse

from cards.models import Card
from combat.engine.kernel.native.library import library
from combat.starter import load_starter_content
from tests.browser.conftest import browser  # noqa: F401
from tests.forms import admin_url, card_form
from tests.web import WebClient

pytestmark = pytest.mark.benchmark

#: Notes how many milliseconds after the last key each thing happens.
STOPWATCH = """() => {
  let key;
  addEventListener("keydown", (event) => { key = event.timeStamp; window.after = {}; }, true);
  const note = (name) => { if (key) window.after[name] ??= performance.now() - key; };
  const watch = (where, seen) =>
    new MutationObserver(seen).observe(document.querySelector(where), { childList: true });
  watch("#preview", () => note("preview"));
  watch(".live-answer", () => {
    if (document.querySelector(".live-band") && document.querySelector(".live-saved")) note("first");
    if (document.querySelector("#live-worth").dataset.state === "done") note("last");
  });
}"""


@pytest.fixture
def address(site, starter_cards):
    site.env["CARDSITE_ADMIN_PASSWORD"] = "password"
    library().require()
    load_starter_content("battle")
    return site.serve("--empty", "--workers", 1)[1]


def test_the_first_answer_against_the_preview_of_the_cards_face(browser, address):  # noqa: F811
    page = browser.new_page(base_url=address)
    page.goto(f"/admin/login/?next={admin_url('change', Card.objects.get(game_id='poison_dagger').pk)}")
    page.get_by_label("Username").fill("admin")
    page.get_by_label("Password").fill("password")
    page.get_by_role("button", name="Log in").click()
    while page.wait_for_selector("[data-state=done], [data-state='cut short']").get_attribute("data-state") != "done":
        page.get_by_role("button", name="Keep going").click()
    page.evaluate(STOPWATCH)
    times = []
    for value in range(10, 21):  # None has been played before.
        page.locator("[name=effects-0-value]").select_text()
        page.keyboard.type(str(value), delay=120)
        page.wait_for_function("after.last && after.preview")
        times.append(page.evaluate("after"))
    first, last, preview = (median(each[name] for each in times) for name in ("first", "last", "preview"))
    print(f"\nFirst answer {first:.0f} ms (slowest {max(each['first'] for each in times):.0f}), last {last:.0f} ms")
    print(f"The face's preview: {preview:.0f} ms; the first answer takes {first / preview:.2f}× as long")
    assert first <= 1.5 * preview


def test_the_card_list_while_twelve_designers_type(address):
    client, row, values = WebClient(address).sign_in(), Card.objects.get(game_id="strike"), count(7)
    forms, stop = [card_form(WebClient(address).sign_in(), row) for _ in range(12)], threading.Event()

    def type_on(name, form):
        """A new number every second, with the pauses of the form's script."""
        while not stop.is_set():
            edit, began, age = next(values), time.monotonic(), 0
            form.set(**{"effects-0-value": edit})
            while age < 1:
                url = f"{reverse('admin:combat_live_worth')}?card={row.pk}&form={name}&edit={edit}&age={age}"
                answer = json.loads(form.post(url).text)
                stop.wait(1 if answer["state"] != "more" else 0.04 if answer["html"] else 0.3)
                age = time.monotonic() - began

    def page_seconds():
        began = time.monotonic()
        assert client.get(admin_url("changelist")).status_code == 200
        return time.monotonic() - began

    quiet = median(page_seconds() for _ in range(30))
    with ThreadPoolExecutor(len(forms)) as pool:
        typists = [pool.submit(type_on, name, form) for name, form in enumerate(forms)]
        try:
            time.sleep(2)
            busy = median(page_seconds() for _ in range(30))
        finally:
            stop.set()
        for typist in typists:
            typist.result()
    print(f"\nThe card list: {1000 * quiet:.0f} ms alone, {1000 * busy:.0f} ms meanwhile ({busy / quiet:.1f}×)")
    assert busy <= 4 * quiet
