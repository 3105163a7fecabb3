"""A pack's report.html, in a browser."""

import pytest
from playwright.sync_api import expect

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("report_page")]


def test_a_citation_opens_its_passage_with_no_outside_request(page, pack):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto((pack / "report.html").as_uri())
    expect(page.locator("mark").first).to_be_hidden()
    (citation := page.locator("button.cite").first).focus()
    page.keyboard.press("Enter")
    expect(page.locator("mark").first).to_be_in_viewport()
    page.keyboard.press("Escape")
    expect(page.locator("mark").first).to_be_hidden()
    expect(citation).to_be_focused()
    page.emulate_media(media="print")
    expect(page.locator("mark").last).to_be_visible()
    page.emulate_media(media="screen")
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert requests == [(pack / "report.html").as_uri()]


def test_on_a_phone_a_passage_keeps_taps_and_the_keyboard_to_itself(browser, pack):
    address = (pack / "report.html").as_uri()
    with browser.new_page(viewport={"width": 360, "height": 1400}, has_touch=True) as page:
        page.goto(address)
        link, citation = page.locator("nav a").first.bounding_box(), page.locator(".cite").first
        assert min(citation.bounding_box()[side] for side in ("width", "height")) >= 32
        sizes = page.locator("svg text").evaluate_all(
            "all => all.map(text => parseFloat(getComputedStyle(text).fontSize)"
            " * text.ownerSVGElement.getScreenCTM().a)"
        )
        assert min(sizes) >= 11
        citation.tap()
        for key in ["Tab"] * 4 + ["Shift+Tab"] * 4:  # past the dialog's ends is only the browser
            page.keyboard.press(key)
            assert page.evaluate("document.activeElement.matches('body, dialog[open] *')")
        page.locator("mark").first.tap()
        expect(page.get_by_role("dialog")).to_be_visible()
        page.touchscreen.tap(link["x"] + 10, link["y"] + 10)
        expect(page.get_by_role("dialog")).to_be_hidden()
        expect(citation).to_be_focused()
        assert page.url == address
