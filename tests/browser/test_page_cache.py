"""A form that comes back whole, out of a browser's back/forward cache."""

import os
import shutil
from contextlib import closing, suppress

import pytest
from playwright.sync_api import Error, expect

from tests.browser.conftest import NAMES, QUIET
from tests.browser.test_forms import button, open_card, save
from tests.samples import card, edit, library

# Chromium keeps a page with an unload handler, or with no-store, out of the cache. Other browsers do not.
WITHOUT_UNLOAD = """
  const listen = addEventListener;
  window.addEventListener = (type, ...rest) => type === "unload" || listen(type, ...rest);
  listen("pageshow", (event) => (window.cached = event.persisted));
"""


@pytest.fixture
def caching_tab(browser, page, live_server, monkeypatch):
    monkeypatch.setattr("django.views.decorators.cache.add_never_cache_headers", lambda response: None)
    path = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, NAMES)), None)
    if not path:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("the headless shell has no back/forward cache")
    options = {"executable_path": path, "args": QUIET, "ignore_default_args": ["--disable-back-forward-cache"]}
    with closing(browser.browser_type.launch(**options)) as caching:
        tab = caching.new_context(base_url=live_server.url, storage_state=page.context.storage_state()).new_page()
        tab.add_init_script(WITHOUT_UNLOAD)
        yield tab


def test_it_keeps_its_work_and_the_version_that_it_was_based_on(caching_tab, page):
    open_card(caching_tab, card())
    caching_tab.get_by_label("Cost:").fill("3")
    expect(caching_tab.locator(".face-number")).to_contain_text("3")
    caching_tab.goto("/admin/")
    edit("jab", rarity="RARE")
    # Playwright loses sight of a page that comes out of the cache, so this asks the browser itself.
    session = caching_tab.context.new_cdp_session(caching_tab)

    def run(script):
        with suppress(Error):  # The page was being replaced.
            return session.send("Runtime.evaluate", {"expression": script})["result"].get("value")

    def until(condition):
        for _ in range(200):
            if run(condition) is True:
                return
            page.wait_for_timeout(100)
        pytest.fail(condition)

    run("history.back()")
    until("window.cached && id_cost.value === '3'")
    run("document.querySelector('[name=_save]').click()")
    until("Boolean(document.querySelector('.errornote')) && id_cost.value === '3'")
    assert library() == [card(rarity="RARE")]


def test_it_is_fetched_anew_if_its_form_was_taken(page):
    """Chromium never caches the page that a form was posted from, so this acts out what other browsers do."""
    open_card(page, card())
    page.get_by_label("Cost:").fill("3")
    # An answer without content leaves the page alive, and a tab opened from it starts with a copy of its storage.
    page.route("**/change/", lambda route: route.fulfill(status=204), times=1)
    with page.expect_response("**/change/"):
        button(page, "Save").click()
    edit("jab", cost=2)
    with page.expect_popup() as opened:
        page.evaluate("open('/admin')")  # Redirects, as a form that was taken does.
    opened.value.wait_for_load_state()
    page.evaluate("(items) => Object.assign(sessionStorage, items)", opened.value.evaluate("({ ...sessionStorage })"))
    page.evaluate("dispatchEvent(new PageTransitionEvent('pageshow', { persisted: true }))")
    expect(page.get_by_label("Cost:")).to_have_value("2")
    save(page)
    assert library() == [card(cost=2)]
