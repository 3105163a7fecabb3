"""Using a sealed forecast: exports, interviews, chat, what-ifs and the analyst's own number."""

import zipfile

import pytest
from playwright.sync_api import expect

from tests.assets.publication import series_keys
from tests.slow.app_pages import (
    field,
    pick,
    press,
    visit,
)
from tests.slow.question_page.helpers import MARKS, download, start
from tests.slow.question_page.home import (
    BRIDGE,
    CHINESE,
    MARKUP,
    SECRET,
)
from tests.support import read_jsonl

pytestmark = MARKS


def test_an_export_withholds_private_sources_and_explains_a_pending_decision(page, user):
    def text_of_clients_pack():
        with zipfile.ZipFile(download(page).path()) as archive:
            return b"".join(map(archive.read, archive.namelist())).decode()

    visit(page, f"/keys/{BRIDGE}/export")
    expect(page.get_by_text("Kept back: 1 private source")).to_be_visible()
    starts = {"Brief": b"%PDF", "Word": b"PK", "Full report": b"%PDF", "Digest": b"Will"}
    for label, first_bytes in (starts | {"Spreadsheet": b""}).items():
        page.get_by_role("radio", name=label).click()
        content = download(page).path().read_bytes()
        assert content.startswith(first_bytes) and content and SECRET.encode() not in content
    page.get_by_role("radio", name="Client's pack").click()
    assert SECRET not in text_of_clients_pack()
    field(page, "Include private sources").click()
    expect(page.get_by_text("It shows 1 PRIVATE source")).to_be_visible()
    assert SECRET in text_of_clients_pack()

    user.json("review", BRIDGE, "--strike-source", "inspection.md", "--reason", "Retracted")
    visit(page, f"/keys/{BRIDGE}/export")
    page.get_by_role("radio", name="Client's pack").click()
    press(page, "Download")
    expect(page.get_by_role("alert")).to_contain_text("A decision is pending")
    field(page, "Export the old odds anyway").click()
    assert "cracks in two bearings" not in text_of_clients_pack()
    page.get_by_role("button", name="Undo: Inspectors find cracks").click()
    expect(field(page, "Export the old odds anyway")).to_be_hidden()


def test_the_feed_and_its_interviews_are_marked_as_simulated(page, user):
    visit(page, f"/keys/{BRIDGE}/simulation")
    actions = read_jsonl(user.packs(BRIDGE)[0] / "simulation" / "actions.jsonl")
    expect(page.locator(".feed .post")).to_have_count(sum(bool(a["text"]) for a in actions))
    page.get_by_text("Interview the actors").click()
    pick(page, "Whom to ask", "Ingrid Holm")
    field(page, "Your question").fill("What about the bearings?")
    press(page, "Ask")
    asked = "Simulated Ingrid Holm was asked “What about the bearings?”"
    expect(page.get_by_role("log")).to_contain_text(asked)
    page.reload()
    expect(page.locator("[role=log]")).to_contain_text(asked)
    assert all(text.startswith("Simulated") for text in page.locator("article").all_text_contents())
    visit(page, f"/keys/{CHINESE}/simulation")
    expect(page.get_by_text("Nothing was simulated. It was switched off.")).to_be_visible()


def test_chat_keeps_to_its_cap_and_cites_passages(page, model):
    visit(page, f"/keys/{BRIDGE}/chat")
    page.get_by_text("Each question: about").click()
    field(page, "Spending cap, in tokens").fill("1")
    field(page, "Your question").fill(question := "What did inspectors find in the bearings?")
    calls = len(model.exchanges)
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("cap of 1 token")
    assert len(model.exchanges) == calls
    field(page, "Spending cap, in tokens").fill("50,000")
    press(page, "Ask")
    expect(page.get_by_role("log")).to_contain_text(question)
    page.get_by_role("log").get_by_role("button").first.click()
    expect(page.locator("mark")).to_contain_text("bearings")


def test_a_what_if_is_run_beside_its_base(page, user):
    visit(page, f"/keys/{BRIDGE}/what-if")
    field(page, "Suppose that").fill(event := f"A storm closes the harbour {MARKUP}")
    field(page, "On").fill("2001-01-01")
    press(page, "See the cost")
    expect(page.get_by_role("alert")).to_contain_text("outside the forecast's horizon")
    field(page, "On").fill("")
    press(page, "See the cost")
    start(page)
    user.run_queued()
    expect(page.locator(".report")).to_contain_text("Compared with the base")
    page.locator("button.cite").first.click()
    expect(page.locator("mark")).to_be_visible()
    expect(page.get_by_role("button", name="Strike this source")).to_have_count(0)
    page.keyboard.press("Escape")
    page.get_by_role("link", name="Back to the original question").click()
    expect(page.get_by_role("link", name=event)).to_be_visible()


@pytest.mark.parametrize(
    ("key", "typed", "shown"),
    [
        (BRIDGE, {"Chance of “yes”, in %": "0.5"}, "99.5%"),
        (CHINESE, {"Chance of “按期开通”, in %": "70 %"}, "15%"),
        (series_keys.KEY, {"Low": "55", "Central": "61.5", "High": "70"}, "61.5"),
    ],
)
def test_the_analysts_own_number_is_saved_beside_the_models(page, key, typed, shown):
    visit(page, f"/keys/{key}/own-view")
    for label, text in typed.items():
        page.get_by_label(label).fill(text)
    field(page, "Your note").fill(f"My note {MARKUP}")
    press(page, "Save")
    expect(page.get_by_role("table")).to_contain_text(shown)
    if key == BRIDGE:
        visit(page, f"/keys/{key}/export")
        expect(page.get_by_text(f"your note: “My note {MARKUP}”")).to_be_visible()
