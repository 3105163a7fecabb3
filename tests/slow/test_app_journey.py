"""A new user's first day in the app, with the real daemon and no terminal."""

import signal
import socket
from contextlib import ExitStack, contextmanager
from types import SimpleNamespace

import httpx
import psutil
import pypdfium2
import pytest
from playwright.sync_api import expect
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from dagster_project import load_forecast
from resources.storage.home import Home
from tests.slow.app_pages import (
    app_tab,
    drop,
    field,
    follow,
    new_user,
    pick,
    press,
    visit,
    without_faults,
)
from tests.slow.serving import RUN_SECONDS, TOKEN, free_port, model_held, started_app
from tests.support import API_KEY, read_jsonl, still_running, wait_for

pytestmark = pytest.mark.slow
QUESTION = "Will Microsoft complete its acquisition of Activision Blizzard by 18 October 2023?"
BEARER = {"Authorization": f"Bearer {TOKEN}"}
RUNS = {"query": "{ runsOrError { ... on Runs { results { jobName status } } } }"}


@contextmanager
def open_app(user, browser):
    with (
        started_app(user, free_port(), "--dagster-port", port := free_port()) as (url, process),
        app_tab(browser, url) as page,
        without_faults(page, url),
    ):
        dagster = f"http://127.0.0.1:{port}"
        yield SimpleNamespace(url=url, page=page, process=process, dagster=dagster)


@contextmanager
def ending(app, how):
    """Signals the app. After the block, neither it nor any process of its own may be left."""
    family = psutil.Process(app.process.pid).children(recursive=True)
    assert len(family) >= 3
    app.page.goto("about:blank")
    app.process.send_signal(how)
    yield
    app.process.wait(120)
    wait_for(lambda: not still_running(family))


def choose_the_model(page, url):
    follow(page, "Open Settings")
    page.get_by_role("radio", name="A model at a provider").click()
    prices = {"Input price (optional)": "1", "Output price (optional)": "4"}
    for label, text in ({"Model name": "standin", "Address": url, "Key": API_KEY} | prices).items():
        field(page, label).fill(text)
    press(page, "Save and test")
    expect(page.get_by_text("the test passed")).to_be_visible()


def ask(page, notes):
    follow(page, "Ask")
    field(page, "Question").fill(QUESTION)
    drop(page, *sorted(notes.iterdir()))
    expect(page.get_by_role("checkbox", name="Private")).to_have_count(6)
    page.get_by_text("Outcomes, dates and other details").click()
    field(page, "As-of date").fill("2023-08-31")
    pick(page, "Depth of research", "Quick")
    field(page, "Simulate the people involved").click()
    press(page, "Continue")
    press(page, "Start")


def text_of_the_brief(page):
    follow(page, "Export")
    with page.expect_download() as download:
        press(page, "Download")
    brief = pypdfium2.PdfDocument(download.value.path())
    return " ".join(brief[0].get_textpage().get_text_bounded().split())


def strike_a_source_and_rerun(page):
    follow(page, "Answer")
    page.locator("button.cite").first.click()
    page.get_by_role("button", name="Strike this source").click()
    field(page, "Reason").fill("It is only a summary.")
    press(page, "Strike")
    page.get_by_role("dialog").get_by_role("button", name="Rerun").click()
    press(page, "Start")
    expect(page.get_by_role("heading", name="What moved")).to_be_visible(timeout=RUN_SECONDS * 1000)


def check_dagster_is_guarded(app):
    graphql = f"{app.dagster}/graphql"
    assert httpx.post(graphql, json=RUNS, timeout=300).status_code == 401
    for foreign in ({"Host": "elsewhere.example"}, {"Origin": "http://elsewhere.example"}):
        response = httpx.post(graphql, json=RUNS, headers=BEARER | foreign, timeout=300)
        assert response.status_code == 403
    assert app.page.request.get(app.dagster).ok  # with the app's cookie
    socket_url = graphql.replace("http", "ws")
    own = {"subprotocols": ["graphql-ws"], "additional_headers": BEARER, "open_timeout": 300}
    connect(socket_url, origin=app.dagster, **own).close()
    with pytest.raises(InvalidStatus):
        connect(socket_url, origin="http://elsewhere.example", **own)


def runs_in_dagster(app):
    answer = httpx.post(f"{app.dagster}/graphql", json=RUNS, headers=BEARER, timeout=300).json()
    runs = answer["data"]["runsOrError"]["results"]
    return [run["status"] for run in reversed(runs) if run["jobName"] == "forecast_key"]


def folders_holding(secret, user):
    files = (path for path in user.folder.rglob("*") if path.is_file())
    return [path.parent.name for path in files if secret.encode() in path.read_bytes()]


@pytest.mark.longest
def test_from_an_empty_home_through_a_restart_to_a_brief_and_a_rerun(browser, standin, tmp_path):
    user = new_user(tmp_path, standin.url)
    with open_app(user, browser) as app, ExitStack() as stopping:
        visit(page := app.page, "/")
        choose_the_model(page, standin.url)
        progress = page.get_by_role("region", name="Progress")
        with model_held(standin) as wait_for_a_call:
            ask(page, user.notes)
            wait_for_a_call()
            expect(progress).to_contain_text("Reading the documents, done")
            press(progress, "Cancel")
            wait_for(lambda: runs_in_dagster(app) != ["STARTED"])
        expect(progress).to_contain_text("The run was cancelled.")
        check_dagster_is_guarded(app)
        second = user.run("forecastle", "app", "--no-browser", "--port", free_port())
        assert second.returncode == 2 and f"on this home, at {app.url}" in second.stderr

        with model_held(standin) as wait_for_a_call:
            press(progress, "Resume")
            press(page, "Start")
            wait_for_a_call()
            stopping.enter_context(ending(app, signal.SIGTERM))
            wait_for(lambda: "Stopping the runs" in (user.folder / "app.log").read_text())
    (key,) = Home(user.home).key_names()
    assert app.process.returncode == 0 and user.packs(key) == []

    with open_app(user, browser) as app:
        visit(page := app.page, "/")
        page.get_by_role("link", name=QUESTION).click()
        expect(page.locator("button.cite").first).to_be_visible(timeout=RUN_SECONDS * 1000)
        asked = [str(exchange.request) for exchange in standin.exchanges]
        assert len(asked) == len(set(asked)), "a call was paid for twice"
        assert QUESTION in text_of_the_brief(page)
        strike_a_source_and_rerun(page)
        visit(page, "/")
        expect(page.get_by_role("img", name="History")).to_be_visible()
        assert runs_in_dagster(app)[:3] == ["CANCELED", "FAILURE", "SUCCESS"]
        with ending(app, signal.SIGKILL):
            pass

    packs = user.packs(key)
    assert load_forecast(packs[-1]).model == "standin"
    first, second = ({row["source_id"] for row in read_jsonl(p / "evidence.jsonl")} for p in packs)
    assert len(first - second) == 1
    assert {one.headers["Authorization"] for one in standin.exchanges} == {f"Bearer {API_KEY}"}
    assert (folders_holding(API_KEY, user), folders_holding(TOKEN, user)) == (["credentials"], [])


def test_a_port_in_use_is_named(user):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        result = user.run("forecastle", "app", "--no-browser", "--port", port)
    assert result.returncode == 2
    assert f"Port {port} cannot be used" in result.stderr and "--port" in result.stderr
