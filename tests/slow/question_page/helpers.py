"""What the tests of a question's page do alike."""

import re

import pytest
from playwright.sync_api import expect

from resources.storage.home import Home
from resources.storage.key_folder import KeyFolder
from tests.slow.app_pages import (
    field,
    press,
)

MARKS = [pytest.mark.slow, pytest.mark.longest, pytest.mark.xdist_group("question_page")]


def folder_of(user, key):
    return KeyFolder(Home(user.home), key)


def top_dialog(page):
    return page.get_by_role("dialog").last


def dismiss(page, label):
    press(top_dialog(page), label)
    expect(page.get_by_role("dialog")).to_have_count(0)


def decide(page, verb, reason):
    field(top_dialog(page), "Reason").fill(reason)
    press(top_dialog(page), verb)


def start(page):
    """Accepts the cost that is shown, and waits for the run to be queued."""
    expect(top_dialog(page)).to_contain_text(re.compile("Cost.*Time"))
    press(top_dialog(page), "Start")
    expect(page.get_by_role("heading", name="Waiting to start")).to_be_visible()


def download(page):
    with page.expect_download() as coming:
        press(page, "Download")
    return coming.value
