"""Changing a forecast: strikes, new documents and approvals."""

import json
import re
from datetime import date

from playwright.sync_api import expect

from dagster_project import load_forecast
from resources.storage.home import Home
from schemas.forecast import percent
from tests.slow.app_pages import (
    drop,
    field,
    press,
    visit,
)
from tests.slow.question_page.helpers import (
    MARKS,
    decide,
    dismiss,
    folder_of,
    start,
    top_dialog,
)
from tests.slow.question_page.home import (
    AS_OF,
    GUIDED,
    REFUSED,
    WHEN,
    write_note,
)

pytestmark = MARKS


def test_a_strike_and_a_rejection_are_rerun_explained_and_taken_back(page, user):
    visit(page, f"/keys/{WHEN}")
    page.locator("button.cite").first.click()
    title = top_dialog(page).get_by_role("heading").inner_text()
    press(page, "Strike this source")
    decide(page, "Strike", " ")
    expect(page.get_by_role("alert")).to_contain_text("needs a reason")
    decide(page, "Strike", "Not independent")
    expect(page.get_by_role("button", name="Undo the strike")).to_be_focused()
    dismiss(page, "Close")
    expect(page.get_by_label("Next step")).to_contain_text(f"Struck: {title}")

    visit(page, f"/keys/{WHEN}/claims")
    page.get_by_role("button", name=re.compile("^Reject: .*extra night shifts")).click()
    decide(page, "Reject", "Out of date")
    expect(page.get_by_label("Next step")).to_contain_text("Rejected: Skarvik Council supports")
    press(page, "Rerun")
    field(page, "Spending cap, in tokens").fill("900,000")
    start(page)
    assert folder_of(user, WHEN).ticket().max_tokens == 900_000
    user.run_queued()

    expect(page).to_have_url(re.compile("/history$"))
    expect(page.get_by_text(f"You struck “{title}”: Not independent")).to_be_visible()
    expect(page.get_by_text(re.compile("You rejected .*night shifts.*Out of date"))).to_be_visible()
    for pack in user.packs(WHEN):
        leader = load_forecast(pack).ranked[0]
        row = page.get_by_role("row").filter(has=page.get_by_text(leader.name, exact=True))
        expect(row).to_contain_text(percent(leader.probability))
    page.get_by_role("link", name=re.compile("^As of .* revision 1")).click()
    expect(page.get_by_text("You are reading revision 1")).to_be_visible()
    page.locator("button.cite").first.click()
    press(page, "Undo the strike")
    expect(page.get_by_role("button", name="Strike this source")).to_be_visible()
    visit(page, f"/keys/{WHEN}/claims")
    page.get_by_role("button", name=re.compile("^Undo the rejection")).click()
    expect(page.get_by_role("button", name=re.compile("^Undo"))).to_have_count(0)
    statuses = [made.status for made in folder_of(user, WHEN).decisions()]
    assert statuses == ["struck", "rejected", "restored", "accepted"]


def test_a_refusal_is_answered_with_a_document_and_a_later_one_needs_todays_date(page, user):
    visit(page, f"/keys/{REFUSED}")
    expect(page.get_by_label("Next step")).to_contain_text("found no passage on the question")
    news, text = user.folder / "new" / "<u>talks.md", "The ferry strike will end on time."
    press(page, "Add a document")
    drop(top_dialog(page), write_note(news, "title: Talks", text, date.today()))
    expect(field(page, "Written on")).to_have_value(str(date.today()))
    press(page, "Add")
    expect(page.get_by_role("alert")).to_contain_text("<u>talks.md")
    field(page, "Written on").fill(str(AS_OF))
    press(page, "Add")
    expect(page.get_by_label("Next step")).to_contain_text("<u>talks.md was added")

    press(page, "Run")
    dismiss(page, "Not now")
    assert not folder_of(user, REFUSED).ticket()
    visit(page, f"/keys/{REFUSED}/sources")
    press(page, "Add a document")
    drop(top_dialog(page), write_note(news.with_name("deal.md"), "title: Deal", "It ended."))
    field(page, "Written on").fill(str(date.today()))
    press(page, "Add, and forecast as of today")
    start(page)
    today = folder_of(user, f"refused@{date.today()}")
    expect(page).to_have_url(re.compile(today.key))
    assert len(today.registration().settings.docs) == 3

    page.get_by_role("link", name="Sources").click()
    page.get_by_role("link", name="Ask another question of these").click()
    expect(field(page, "Question")).to_have_value(today.registration().question.text)
    expect(field(page.get_by_role("listitem", name="<u>talks.md"), "Written on")).to_have_value(
        str(AS_OF)
    )

    visit(page, f"/keys/{REFUSED}")
    press(page, "Remove this question")
    press(page, "Remove every date")
    expect(top_dialog(page)).to_contain_text("Cancel it first")
    today.dequeue()
    press(page, "Remove only this date")
    expect(page.get_by_role("heading", name="Your questions")).to_be_visible()
    assert Home(user.home).key_names("refused@*") == [today.key]


def test_a_guided_run_is_approved_at_each_gate(page, user):
    visit(page, f"/keys/{GUIDED}")
    for number, words in enumerate(["Key questions", "Claims", "Scenarios", "not yet sealed"], 1):
        expect(card := page.get_by_label("Approval")).to_contain_text(f"Step {number} of 4")
        expect(card).to_contain_text(words)
        for_a_terminal = re.compile(r"forecastle |clm_\w+ \(|src_\w+:")
        expect(card.locator(".report").first).not_to_contain_text(for_a_terminal)
        if words == "Claims":
            card.locator("button.cite").first.click()
            expect(page.locator("mark")).to_be_visible()
            dismiss(page, "Close")
        field(page, "Note").fill(f"Seen {number}")
        press(page, "Approve")
        start(page)
        user.run_queued()
    expect(page.get_by_text("Ready", exact=True)).to_be_visible()
    approvals = json.loads((user.packs(GUIDED)[0] / "audits" / "approvals.json").read_text())
    assert [gate["note"] for gate in approvals["gates"]] == [f"Seen {n}" for n in (1, 2, 3, 4)]
