"""Reading a question: its answer, its tabs and its states."""

import re

import pytest
from playwright.sync_api import expect

from assets.publication.receipts import read_receipt, seal_files
from dagster_project.app.pages.question.heading import LABELS
from schemas.stop_records import StopRecord
from schemas.stops import Stop
from tests.assets.publication import series_keys
from tests.slow.app_pages import (
    assert_fits_a_phone,
    visit,
)
from tests.slow.question_page.helpers import MARKS, folder_of
from tests.slow.question_page.home import (
    BRIDGE,
    CAPPED,
    CHINESE,
    MARKUP,
)
from tests.support import KEY as OLD

pytestmark = MARKS


@pytest.mark.parametrize("key", [BRIDGE, series_keys.KEY, OLD])
def test_the_answer_has_every_word_of_the_sealed_report(page, user, key):
    visit(page, f"/keys/{key}")
    expect(page.locator(".report section").nth(5)).to_be_attached()
    sealed = page.evaluate(
        "text => [...new DOMParser().parseFromString(text, 'text/html')"
        ".querySelectorAll('section:not(.passages)')].map(section => section.textContent)",
        (user.packs(key)[-1] / "report.html").read_text(),
    )
    assert page.locator(".report section").all_text_contents() == sealed
    assert_fits_a_phone(page)


def test_a_translation_is_a_link_away(page):
    visit(page, f"/keys/{CHINESE}")
    expect(page.locator("[lang=zh] .report h2").first).to_contain_text("预测")
    page.get_by_role("link", name="English").click()
    expect(page.locator("[lang=en] .report h2").first).to_have_text("The forecast")


@pytest.mark.parametrize("tab", LABELS)
def test_on_every_tab_outside_text_stays_text_and_fits_a_phone(page, tab):
    assert visit(page, f"/keys/{BRIDGE}/{tab}".rstrip("/")).ok
    expect(page.get_by_role("navigation").get_by_text(LABELS[tab], exact=True)).to_have_attribute(
        "aria-current", "page"
    )
    expect(page.locator("h1")).to_contain_text(MARKUP)
    if tab in ("", "sources", "claims", "actors", "simulation"):
        expect(page.locator("p:visible", has_text=MARKUP).first).to_be_visible()
    expect(page.get_by_text("Checking…").or_(page.locator(".working"))).to_have_count(0)
    expect(page.locator("main img, main i:not(.q-icon), [role=alert]")).to_have_count(0)
    assert_fits_a_phone(page)


def test_a_citation_opens_its_passage_by_keyboard_and_gives_the_focus_back(page):
    visit(page, f"/keys/{BRIDGE}/claims")
    (citation := page.get_by_role("button", name=re.compile("Passage.*the mayor"))).focus()
    page.keyboard.press("Enter")
    expect(page.locator("mark")).to_contain_text("because the deck is finished")
    expect(page.locator("mark")).to_be_in_viewport(ratio=1)
    expect(page.locator(".document")).to_contain_text("the library's roof")
    for key in ["Tab"] * 8 + ["Shift+Tab"] * 8:
        page.keyboard.press(key)
        expect(page.locator(".q-dialog :focus")).to_have_count(1)
    page.keyboard.press("Escape")
    expect(citation).to_be_focused()
    page.evaluate("new Promise(resolve => setTimeout(resolve))")  # Quasar removes it on a timer
    assert page.get_by_role("dialog").count() == 0
    page.keyboard.press("Enter")
    page.get_by_role("link", name="Read the whole document").click()
    expect(page.locator(".whole mark").first).to_contain_text("because the deck is finished")


def test_a_run_that_is_paused_failed_or_running_says_so(page, user):
    visit(page, f"/keys/{CAPPED}")
    expect(page.get_by_label("Progress")).to_contain_text("could pass the cap of 9 tokens")
    expect(page.get_by_role("button", name="Resume")).to_be_visible()
    (key_folder := folder_of(user, CAPPED)).clear_stop()
    key_folder.record_stop(StopRecord.of(Stop("The disk broke.", "Mend it.")))
    visit(page, f"/keys/{CAPPED}")
    expect(page.get_by_label("Progress")).to_contain_text("The run failed")
    with key_folder.running():
        visit(page, f"/keys/{CAPPED}/sources")
        page.get_by_role("link", name="See it").click()
        expect(page.get_by_role("heading", name="Working on it")).to_be_visible()


def test_a_first_release_pack_opens_on_every_tab_with_its_outcome(page):
    wanted = {
        "own-view": "It is too late to give a number",
        "history": "You rejected",
        "what-if": "The appeal is lost.",
        "actors": "How they are related",
    }
    for tab in LABELS:
        source = page.request.get(f"/keys/{OLD}/{tab}".rstrip("/")).text()
        assert re.search("Settled on [^:]*: yes", source) and wanted.get(tab, "") in source
        assert '"alert"' not in source
    visit(page, f"/keys/{OLD}/export")
    expect(page.get_by_text("Kept back")).to_be_visible()
    visit(page, f"/keys/{OLD}/actors")
    expect(page.get_by_role("img", name="How the actors are related")).to_be_visible()


@pytest.mark.parametrize("is_resealed", [False, True])
def test_an_altered_pack_is_not_shown(page, user, is_resealed):
    pack = user.packs(series_keys.KEY)[0]
    receipt = read_receipt(pack)
    sound = {path: path.read_bytes() for path in pack.rglob("*") if path.is_file()}
    files = {name: sound[pack / name] for name in receipt.files}
    files["report.md"] = files["report.md"].replace(b"80% chance", b"99% chance")
    if is_resealed:
        files = seal_files(files, receipt.key, 1, receipt.content_digest, receipt.sealed_at)
    try:
        for name, content in files.items():
            (pack / name).chmod(0o600)
            (pack / name).write_bytes(content)
        visit(page, f"/keys/{series_keys.KEY}")
        expect(page.get_by_role("alert")).to_contain_text("is not as it was sealed")
        expect(page.locator(".report")).to_have_count(0)
    finally:
        for path, content in sound.items():
            path.write_bytes(content)


def test_an_address_that_names_nothing_says_so(page):
    causes = {
        "nothing@2020-01-01": "No question is named",
        "a" * 300: "is not a key",
        f"{BRIDGE}/nothing": "no such page",
        f"{BRIDGE}?revision=9": "no revision 9",
        f"{BRIDGE}?revision=x": "not a number",
    }
    for path, cause in causes.items():
        response = page.request.get(f"/keys/{path}")
        assert response.status == 404 and cause in response.text()
