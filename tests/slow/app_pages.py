"""A browser tab on the app, which notes every script error and every request that leaves it."""

import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.slow.serving import TOKEN
from tests.support import User

LAPTOP, PHONE = {"width": 1280, "height": 800}, {"width": 360, "height": 740}
PATIENCE = 240_000  # milliseconds
expect.set_options(timeout=PATIENCE / 2)


@contextmanager
def chromium():
    """Never for the whole session: while it is open, no other test can run an event loop."""
    program = next(
        filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
    )
    if not program:
        pytest.skip("needs Chromium on the PATH")
    with sync_playwright() as playwright:
        # Dagster's UI would ask outside hosts for news and fonts.
        only_loopback = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        flags = [only_loopback, "--disable-gpu"]  # an emulated one costs processor time
        browser = playwright.chromium.launch(executable_path=program, args=flags)
        yield browser
        browser.close()


def new_user(folder, model_url):
    """Someone who has set no variable: their model and key can come only from Settings."""
    unset = dict.fromkeys(("FORECASTLE_MODEL", "FORECASTLE_BASE_URL", "FORECASTLE_API_KEY"), "")
    return User(folder, model_url, unset)


@contextmanager
def app_tab(browser, url):
    """Signed in, with `url` as its base. Tests share one, since it is slow to open."""
    with browser.new_page(base_url=url, viewport=LAPTOP, reduced_motion="reduce") as page:
        page.set_default_timeout(PATIENCE)
        page.request.get(f"/favicon.ico?token={TOKEN}")
        yield page


@contextmanager
def without_faults(page, url):
    """Asserts at the end that no script failed, and that no request went to another address."""
    faults, own = [], (url, url.replace("http", "ws"), "data:", "blob:", "about:")

    def note_if_outside(connection):
        if not connection.url.startswith(own):
            faults.append(f"It asked for {connection.url}")

    def note_if_blocked(message):
        if "Content Security Policy" in message.text:  # such a request is never made
            faults.append(message.text)

    listeners = {
        "request": note_if_outside,
        "websocket": note_if_outside,
        "console": note_if_blocked,
        "pageerror": lambda error: faults.append(str(error)),
    }
    for event, listener in listeners.items():
        page.on(event, listener)
    try:
        yield page
    finally:
        page.goto("about:blank")
        for event, listener in listeners.items():
            page.remove_listener(event, listener)
    assert faults == []


def visit(page, path):
    """Opens a page, and waits until its controls are connected."""
    response = page.goto(path)
    page.wait_for_function("() => window.did_handshake")
    return response


def follow(page, link):
    """Likewise, by a link's name."""
    with page.expect_navigation():
        page.get_by_role("link", name=link, exact=True).click()
    page.wait_for_function("() => window.did_handshake")


def press(place, name):
    place.get_by_role("button", name=name, exact=True).click()


def field(place, label):
    return place.get_by_label(label, exact=True)


def pick(page, label, option):
    field(page, label).click()
    page.get_by_role("option", name=option).click()


def drop(place, *files):
    place.locator("input[type=file]").first.set_input_files(files)


def assert_fits_a_phone(page):
    page.set_viewport_size(PHONE)
    page.wait_for_function("() => innerWidth < 400")
    width = page.evaluate("document.documentElement.scrollWidth")
    page.set_viewport_size(LAPTOP)
    assert width <= PHONE["width"]
