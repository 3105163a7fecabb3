"""Asking a question, and following its run."""

import os
import re
from datetime import date

from playwright.sync_api import expect

from resources.documents.folders import read_documents
from resources.storage.home import Home
from resources.storage.key_folder import KeyFolder
from tests.slow.app_pages import (
    assert_fits_a_phone,
    field,
    pick,
    press,
    visit,
)
from tests.slow.app_screens.helpers import MARKS, MARKUP, SOON, only_key

pytestmark = MARKS


def test_ask_shows_its_reading_takes_corrections_and_starts_what_it_showed(page, user, tmp_path):
    memo, empty, photo = tmp_path / "memo.txt", tmp_path / "empty.txt", tmp_path / "blob.bin"
    memo.write_text(f"The port's union met the employers, and talks go on. {MARKUP}")
    empty.touch()
    photo.write_bytes(bytes(range(256)))
    visit(page, "/ask")
    field(page, "Question").fill("Port strike outlook")
    expect(field(page, "Search the web")).to_be_checked()
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Choose files").first.press("Enter")
    chooser.value.set_files([memo, empty, photo])
    expect(page.get_by_role("alert")).to_contain_text("empty.txt is empty")
    expect(page.get_by_role("listitem", name="blob.bin")).to_contain_text("will not be used")
    expect(field(page, "Search the web")).not_to_be_checked()
    press(page, "Remove: blob.bin")
    expect(page.get_by_text("blob.bin was removed")).to_be_visible()
    (huge := tmp_path / "huge.pdf").touch()
    os.truncate(huge, 50_000_001)
    page.locator("input[type=file]").set_input_files(huge)
    expect(page.get_by_role("alert")).to_contain_text("huge.pdf is larger than the limit")
    page.get_by_text("What was read").click()
    expect(page.get_by_text("talks go on")).to_contain_text("{{7*7}}")
    page.get_by_role("checkbox", name="Private").press("Space")
    field(page, "Written on").fill("2024-03-05")

    press(page, "Continue")
    expect(page.get_by_text("Give “Kind of question”")).to_be_in_viewport()
    expect(field(page, "Question")).to_have_value("Port strike outlook")
    pick(page, "Kind of question", "One of several outcomes")
    field(page, "Outcomes").fill("ends\n\nspreads\ngoes on")
    press(page, "Continue")
    review = page.get_by_role("region", name="Before it starts")
    expect(review).to_contain_text("ends · spreads · goes on")
    expect(review).to_contain_text("1 document, 1 of them private. The web is not searched.")
    expect(review).to_contain_text(re.compile(r"About \$\d.*About \d+ minutes"))
    assert_fits_a_phone(page)
    field(page, "Deadline").fill(str(SOON))
    expect(page.get_by_role("button", name="Start")).to_have_count(0)  # it showed another deadline
    press(page, "Continue")
    field(page, "Spending cap, in dollars").fill("1,5")
    press(page, "Start")
    expect(page.get_by_text("not an amount")).to_be_visible()
    field(page, "Spending cap, in dollars").fill("$1.50")
    press(page, "Start")

    key_folder = only_key(user)
    question, settings = key_folder.registration().question, key_folder.registration().settings
    assert (question.options, question.resolves) == (("ends", "spreads", "goes on"), SOON)
    assert (key_folder.ticket().max_cost, settings.searches_web) == (1.5, False)
    (read,) = read_documents(settings.docs)
    assert (read.document.is_private, read.document.published) == (True, date(2024, 3, 5))


def test_a_run_is_cancelled_resumed_and_paused_at_its_cap_in_plain_words(page, user):
    visit(page, "/ask?example=1")
    press(page, "Continue")
    press(page, "Start")
    progress = page.get_by_role("region", name="Progress")
    expect(progress).to_contain_text("Waiting to start")
    press(progress, "Cancel")
    expect(progress).to_contain_text("Go on with “Resume”")
    (key,) = Home(user.home).key_names()
    assert not KeyFolder(Home(user.home), key).ticket()
    visit(page, f"/keys/{key}")
    press(progress, "Resume")
    field(page, "Spending cap, in dollars").fill("0.0001")
    press(page, "Start")
    expect(progress).to_contain_text("Waiting to start")
    user.run_queued()
    expect(progress).to_contain_text("Run it again with a higher “Spending cap”")
    expect(progress).to_contain_text("Researching the sources, stopped")
    assert_fits_a_phone(page)
    visit(page, "/")
    expect(page.locator(".need")).to_contain_text("Stopped The next call could pass the cap")

    settings = user.home / "forecastle.toml"
    earlier = settings.read_text()
    settings.write_text(earlier.replace("standin", "stronger") + earlier.partition("\n")[2])
    visit(page, f"/keys/{key}")
    press(progress, "Resume")
    press(page, "Use stronger")
    press(page, "Start")
    expect(progress).to_contain_text("Waiting to start")
    assert KeyFolder(Home(user.home), key).registration().settings.model == "stronger"
