"""Choosing and testing a model."""

import os

from playwright.sync_api import expect

from tests.slow.app_pages import (
    assert_fits_a_phone,
    field,
    pick,
    press,
    visit,
)
from tests.slow.app_screens.helpers import MARKS
from tests.standin.server import Response
from tests.support import API_KEY

pytestmark = MARKS


def test_settings_test_a_model_and_never_show_its_key(page, user, app):
    (user.home / "forecastle.toml").unlink()
    model, sent = app[1], []
    page.on("websocket", lambda socket: socket.on("framereceived", lambda text: sent.append(text)))
    visit(page, "/settings")
    page.get_by_role("radio", name="A model at a provider").click()
    for label, text in {"Model name": "standin", "Address": model.url, "Key": API_KEY}.items():
        field(page, label).fill(text)
    model.fault = lambda _: Response({"error": {"message": "Incorrect API key"}}, 401)
    field(page, "Key").press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("the test failed")
    expect(field(page, "Key")).to_have_value("")
    model.fault = None
    field(page, "Input price (optional)").fill("2")
    field(page, "Output price (optional)").fill("8")
    press(page, "Save and test")
    expect(page.get_by_text("the test passed")).to_be_visible()
    assert API_KEY in str(model.exchanges[-1].headers)
    assert_fits_a_phone(page)
    assert API_KEY not in visit(page, "/settings").text()
    assert sent and API_KEY not in str(sent)
    press(page, "Forget the key")
    expect(page.get_by_text("The key was deleted")).to_be_visible()
    assert not [
        f for f in user.home.rglob("*") if f.is_file() and API_KEY.encode() in f.read_bytes()
    ]


def test_settings_fill_in_a_providers_address_and_use_its_listed_price(page, user, app):
    model, file = app[1], user.home / "forecastle.toml"
    own = 'model = "old"\nmodels.old = { input_price = 9, output_price = 9 }\n'
    file.write_text(own)
    visit(page, "/settings")
    field(page, "Key").fill("meant-for-another")
    pick(page, "Provider", "Ollama")
    expect(field(page, "Key")).to_be_hidden()
    pick(page, "Provider", "Anthropic")
    expect(field(page, "Address")).to_have_value(os.environ["FORECASTLE_ANTHROPIC_URL"])
    for label in ("Key", "Input price (optional)"):
        expect(field(page, label)).to_have_value("")
    for label, text in {"Model name": "claude-haiku-4-5", "Address": model.url, "Key": "k"}.items():
        field(page, label).fill(text)
    pick(page, "Reasoning effort", "Low")
    field(page, "It is a small model").click()
    press(page, "Save and test")
    expect(page.get_by_text("$1 in, and $5 out")).to_be_visible()
    assert 'model = "small:anthropic:claude-haiku-4-5@low"' in file.read_text()
    assert model.exchanges[-1].request["thinking"]["budget_tokens"] == 8_000
    visit(page, "/settings")
    expect(field(page, "Model name")).to_have_value("claude-haiku-4-5")
    assert_fits_a_phone(page)
