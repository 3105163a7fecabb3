"""The home page, and what holds on every screen."""

import re

from playwright.sync_api import expect

from resources.storage.home import Home
from schemas.watching import Comparison, Shift
from tests.slow.app_pages import (
    assert_fits_a_phone,
    field,
    press,
    visit,
)
from tests.slow.app_screens.helpers import MARKS, MARKUP, SOON, aria, asked

pytestmark = MARKS


def test_every_empty_screen_has_a_heading_fits_a_phone_and_works_by_keyboard(page):
    for path in ("/", "/ask", "/watchlist", "/record", "/settings", "/no/such/page"):
        assert visit(page, path).status == (404 if "such" in path else 200)
        expect(page.get_by_role("heading", level=1)).to_have_count(1)
        assert_fits_a_phone(page)
        assert not re.search(r'- (textbox|button|combobox|checkbox|radio|link)\b(?! ")', aria(page))
    page.keyboard.press("Tab")
    expect(page.get_by_role("link", name="Skip to the content")).to_be_in_viewport()
    page.keyboard.press("Enter")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    page.get_by_role("link", name="Open the example").press("Enter")
    expect(page.get_by_role("listitem", name="uk-block.md")).to_be_visible()
    page.get_by_role("button", name="Continue").press("Enter")
    expect(page.get_by_role("region", name="Before it starts")).to_be_focused()
    assert_fits_a_phone(page)


def test_home_shows_odds_moves_and_needs_and_can_be_searched_and_paged(page, user):
    for number in range(26):
        asked(user, f"mine{number}", f"Will mine {number} reopen?", 0.5, resolves=SOON)
    asked(user, "due", f"Will the dam {MARKUP} hold?", 0.2)
    last = asked(user, "port", "Will the port strike end?", 0.3, 0.65, resolves=SOON)
    nothing = dict.fromkeys(("claims_came", "claims_went", "actors_came", "actors_went"), ())
    moved = Comparison(
        question=last.question.text,
        before=f"{last.key}:r1",
        after=last.name,
        shifts=[Shift(scenario="yes", before=0.3, after=0.65, spread=0.05)],
        sources_came={"src_1": "Union ballot"},
        sources_went={},
        notes=(),
        **nothing,
    )
    Home(user.home).ledger.comparisons.append(moved)

    visit(page, "/")
    rows = page.locator(".questions > li")
    port = rows.filter(has_text="port strike")
    expect(port).to_contain_text("Up 35 points. “Union ballot” came in.")
    expect(port.get_by_role("img")).to_have_accessible_name("History: 30%, 65%")
    expect(rows.filter(has_text=MARKUP)).to_contain_text("Needs an outcome")
    assert_fits_a_phone(page)
    expect(rows).to_have_count(25)
    press(page, "Next")
    expect(rows).to_have_count(3)
    field(page, "Search").fill("MINE 17")
    expect(rows).to_have_count(1)
    expect(page).to_have_url(re.compile(r"search=MINE\+17"))
    visit(page, "/?needs=1")
    expect(rows).to_have_count(2)
    port.get_by_role("button", name="Dismiss").click()
    expect(rows).to_have_count(1)


def test_a_damaged_file_gives_a_sentence_and_a_way_back(page, user):
    asked(user, "dam", "Will the dam hold?", 0.8)
    with Home(user.home).ledger.live.path.open("a") as ledger:
        ledger.write('{"key": 7}\n')
    visit(page, "/record")
    expect(page.get_by_role("alert")).to_contain_text("forecasts.jsonl")
    expect(page.get_by_role("link", name="Back to your questions")).to_be_visible()
    assert_fits_a_phone(page)
