"""The watchlist and the track record."""

import re
from datetime import timedelta

import openpyxl
from playwright.sync_api import expect

from resources.storage.home import Home
from resources.storage.watchlist import Watchlist
from schemas.quantities import Distribution
from tests.slow.app_pages import (
    assert_fits_a_phone,
    drop,
    field,
    pick,
    press,
    visit,
)
from tests.slow.app_screens.helpers import MARKS, SOON, TODAY, asked, only_key

pytestmark = MARKS


def test_a_watch_is_added_changed_and_stopped(page, user):
    asked(user, "port", "Will the port strike end?", 0.3, resolves=SOON)
    watchlist, dialog = Watchlist(Home(user.home)), page.get_by_role("dialog")
    visit(page, "/watchlist")
    press(page, "Watch a question")
    field(dialog, "Also when its documents change").click()
    field(dialog, "Last day").fill("2001-01-01")
    field(dialog, "Budget in dollars").fill("20")
    press(dialog, "Save")
    expect(dialog.get_by_role("alert")).to_contain_text("Correct “Last day”.")
    field(dialog, "Last day").fill("")
    press(dialog, "Save")
    row = page.get_by_role("row").filter(has_text="port strike")
    expect(row).to_contain_text("Weekly, when its documents change, within $20.00")
    assert_fits_a_phone(page)
    row.get_by_role("button", name="Change").click()
    pick(page, "How often", "Daily")
    field(dialog, "Also when its documents change").click()
    field(dialog, "Budget in dollars").fill("")
    press(dialog, "Save")
    expect(row).to_contain_text("Daily")
    watch = watchlist.get("port")
    assert (watch.every_days, watch.on_documents, watch.budget_cost) == (1, False, None)
    row.get_by_role("button", name="Stop").click()
    expect(page.get_by_text("Nothing is watched yet")).to_be_visible()
    assert watchlist.question_ids() == []


def test_a_spreadsheet_is_previewed_and_its_good_rows_are_imported(page, user, tmp_path):
    book = openpyxl.Workbook()
    for row in (
        ["Our questions"],
        ["Owner", "Question", "Deadline", "How often"],
        ["Desk 1", "Will the dam hold?", SOON, "Monthly"],
        ["Desk 2", "Will the mine reopen?", "03/04/2099", None],
    ):
        book.active.append(row)
    book.save(tmp_path / "desk.xlsx")
    visit(page, "/watchlist")
    drop(page, tmp_path / "desk.xlsx")
    expect(page.get_by_role("heading", name="1 of 2 rows can be imported")).to_be_visible()
    expect(page.get_by_role("row").filter(has_text="mine")).to_contain_text("03/04/2099")
    expect(page.get_by_text("These columns are not used: owner.")).to_be_visible()
    assert_fits_a_phone(page)
    assert Home(user.home).key_names() == []
    press(page, "Import 1 question")
    expect(page.get_by_role("button", name="Stop: Will the dam hold?")).to_be_visible()
    assert only_key(user).registration().question.resolves == SOON

    with page.expect_download() as template:
        press(page, "Download a template")
    template.value.save_as(tmp_path / "watchlist.csv")
    drop(page, tmp_path / "watchlist.csv")
    expect(page.get_by_role("heading", name="2 of 2 rows can be imported")).to_be_visible()


def test_outcomes_of_each_kind_are_entered_scored_and_taken_back(page, user):
    def of_kind(kind, made, points, edge, unit=None):
        bands = zip(made.scenarios, ("early or low", "late or high"), strict=True)
        update = {
            "revision": 2,
            "question": made.question.model_copy(update={"kind": kind, "options": ()}),
            "scenarios": tuple(band.model_copy(update={"name": name}) for band, name in bands),
            "distribution": Distribution(**dict(zip(("p10", "p50", "p90"), points, strict=True))),
            "edges": (edge,),
            "unit": unit,
        }
        Home(user.home).ledger.live.append(made.model_copy(update=update))

    days = [TODAY - timedelta(back) for back in (18, 14, 11)]
    asked(user, "dam", "Will the dam hold?", 0.8)
    of_kind("number", asked(user, "crop", "How big is the crop?", 0.4), (3, 4, 5), 4.0, "tonnes")
    of_kind("date", asked(user, "road", "When does the road open?", 0.4), days, days[1])
    visit(page, "/record")
    assert_fits_a_phone(page)
    dam, crop, road = (page.get_by_role("region", name=name) for name in ("dam", "crop", "road"))
    field(crop, "The actual value, in tonnes").fill("plenty")
    press(crop, "Record the outcome")
    expect(crop.get_by_role("alert")).to_contain_text("plenty")
    dam.get_by_role("radio", name="yes").click()
    press(dam, "Record the outcome")
    settled = page.get_by_role("row")
    expect(settled.filter(has_text="dam")).to_contain_text(re.compile("yes80%0.040"))
    expect(field(crop, "The actual value, in tonnes")).to_have_value("plenty")  # nothing is lost
    field(crop, "The actual value, in tonnes").fill("4.6")
    press(crop, "Record the outcome")
    expect(settled.filter(has_text="crop")).to_contain_text("4.6 tonnes (late or high)60%")
    field(road, "The day that it happened").fill(str(days[0]))
    press(road, "Record the outcome")
    expect(settled.filter(has_text="road")).to_contain_text("(early or low)40%")
    expect(page.get_by_role("img", name="Calibration")).to_be_visible()
    assert_fits_a_phone(page)
    press(page, "Take back: Will the dam hold?")
    press(dam, "It cannot be settled")
    expect(settled.filter(has_text="dam")).to_contain_text("cannot be settled")
