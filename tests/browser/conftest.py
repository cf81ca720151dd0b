"""Browser tests drive the system's Chromium against a live server."""

import os
import shutil

import pytest
from playwright.sync_api import Locator, sync_playwright

#: The same engine without the windows. It takes far less time, but has no back/forward cache.
SHELL = "chromium-headless-shell"
NAMES = ("chromium", "chromium-browser", "google-chrome", "chrome")
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


def after_scripts(action):
    """Playwright would act as soon as the element is there, which can be before its page's scripts have run."""

    def patient(locator, *args, **options):
        locator.wait_for(state="attached", timeout=options.get("timeout"))
        locator.page.wait_for_load_state("domcontentloaded")
        return action(locator, *args, **options)

    return patient


@pytest.fixture(scope="module")
def browser():
    path = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, (SHELL, *NAMES))), None)
    if not path:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not on PATH, and CHROMIUM does not name it")
    # Playwright keeps an event loop running in this thread, which Django would take for async code.
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
        for name in ("click", "dblclick", "fill", "check", "select_option", "set_input_files", "press"):
            patch.setattr(Locator, name, after_scripts(getattr(Locator, name)))
        yield playwright.chromium.launch(executable_path=path, args=QUIET)


@pytest.fixture
def page(browser, live_server, admin_user):
    """A page signed in as a superuser, with addresses relative to the server. A script error fails the test."""
    context = browser.new_context(base_url=live_server.url, viewport={"width": 1360, "height": 900})
    context.set_default_timeout(20_000)
    page, errors = context.new_page(), []
    context.on("weberror", lambda error: errors.append(error.error))
    page.goto("/admin/login/")
    page.get_by_label("Username").fill(admin_user.username)
    page.get_by_label("Password").fill("password")
    page.get_by_role("button", name="Log in").click()
    page.wait_for_url("**/admin/")
    yield page
    context.close()
    assert not errors
