"""A question's whole life in `forecastle ui`. One test, since each start and run is costly."""

import re

import dagster as dg
import httpx
import pytest
from playwright.sync_api import expect
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from dagster_project import load_forecast
from dagster_project.instance import open_instance
from resources.storage.home import Home
from schemas.forecast import percent
from sensors.up_to_date import CURRENT
from tests.slow.serving import model_held, serving
from tests.support import KEY, wait_for

pytestmark = [pytest.mark.slow, pytest.mark.longest]
PROXY = "https://desk.example"
LATE_NEWS = "2023-08-30\n\nThe CMA will approve Microsoft's acquisition of Activision Blizzard."


def check_who_gets_in(url, user):
    def answer_to(**headers):
        query = {"query": "{ assetNodes { assetKey { path } } }"}
        return httpx.post(f"{url}/graphql", json=query, headers=headers, timeout=300)

    def open_socket(origin):
        address = f"{url}/graphql".replace("http", "ws")
        connect(address, origin=origin, subprotocols=["graphql-ws"], open_timeout=300).close()

    assert "freeze_receipt" in answer_to().text
    assert "freeze_receipt" in answer_to(Host="localhost:9", Origin="http://localhost:9").text
    assert "freeze_receipt" in answer_to(Host="desk.example", Origin=PROXY).text
    for refused in (answer_to(Host="other.example"), answer_to(Origin="http://other.example")):
        assert refused.status_code == 403 and "--public-url" in refused.text
    assert "--public-url" in (user.folder / "ui.log").read_text()
    open_socket(url)
    open_socket(PROXY)
    with pytest.raises(InvalidStatus):
        open_socket("http://other.example")
    second = user.run("forecastle", "ui")
    assert second.returncode == 2 and f"on this home, at {url}" in second.stderr


def wait_off_the_page(page, condition):
    """An open page polls and animates, which would take the processor from what is awaited."""
    page.goto("about:blank")
    return wait_for(condition, seconds=600)


def materialize_all(page, url):
    page.goto(f"{url}/asset-groups")
    page.locator("foreignObject").get_by_text("publication").first.wait_for()
    page.get_by_role("button", name=re.compile("Materialize all")).click()
    page.get_by_role("dialog").get_by_role("button", name="All", exact=True).click()
    page.get_by_role("button", name="Launch 1 run").click()


def launch_form(page, url, job, shown_field, config):
    page.goto(f"{url}/locations/forecastle/jobs/{job}/playground")
    editor = page.locator(".CodeMirror").first
    editor.get_by_text(shown_field, exact=True).wait_for()
    editor.evaluate("(e, text) => e.CodeMirror.setValue(text)", config)
    page.get_by_text("No errors").first.wait_for()
    page.get_by_role("button", name="Launch Run").click()


def latest_says(user, fetch, asset, words):
    with open_instance(Home(user.home)) as instance:
        records = fetch(instance, dg.AssetKey(asset), 1).records
    return any(words in str(record.asset_event.metadata) for record in records)


def open_when_it_says(page, url, user, asset, state):
    fetch = dg.DagsterInstance.fetch_observations
    wait_off_the_page(page, lambda: latest_says(user, fetch, asset, state))
    page.goto(f"{url}/assets/{asset}?view=partitions&partition={KEY}")
    page.get_by_text(state).first.wait_for()


def read_the_report(page, url, user):
    open_when_it_says(page, url, user, "report", CURRENT)
    page.get_by_text(str(user.packs()[0] / "report.html")).wait_for()
    link = page.get_by_role("link", name="Open it in the app")
    assert link.get_attribute("href").endswith(f"/keys/{KEY}")
    page.get_by_text("[Show Markdown]").first.click()
    preview = page.get_by_role("dialog")
    preview.get_by_role("heading", name="Cited passages").wait_for()
    assert "claim:" not in preview.inner_text()
    # A broken picture cannot be decoded.
    assert preview.locator("img").evaluate_all("all => Promise.all(all.map(i => i.decode()))")


def the_check_is(page, url, status):
    page.goto(f"{url}/assets/report?view=checks")
    page.get_by_text(status, exact=True).first.wait_for()


def change_a_document(page, url, user):
    (user.notes / "late.md").write_text(LATE_NEWS)
    open_when_it_says(page, url, user, "forecast", "late.md was added")
    wait_for(lambda: latest_says(user, dg.DagsterInstance.fetch_observations, "report", "late.md"))
    the_check_is(page, url, "Failed")


def started_run(user):
    with open_instance(Home(user.home)) as instance:
        started = instance.get_runs(dg.RunsFilter(statuses=[dg.DagsterRunStatus.STARTED]))
    return next((run.run_id for run in started if "dagster/partition" in run.tags), None)


def cancel_a_rerun_and_go_on_from_the_cli(page, url, user, standin):
    standin.exchanges.clear()
    with model_held(standin) as wait_for_a_call:
        materialize_all(page, url)
        run_id = wait_for(lambda: started_run(user))
        page.goto("about:blank")
        wait_for_a_call()
        page.goto(f"{url}/runs/{run_id}")
        page.get_by_role("button", name="Terminate").click()
        page.get_by_role("dialog").get_by_role("button", name=re.compile("Terminate")).click()
        wait_for(lambda: not started_run(user))
    wait_off_the_page(page, lambda: user.state() == "paused")
    before = len(standin.exchanges)
    assert user.json("run", KEY)["state"] == "sealed"
    asked = [str(exchange.request) for exchange in standin.exchanges]
    assert 0 < before < len(asked) == len(set(asked))
    open_when_it_says(page, url, user, "report", CURRENT)
    expect(page.get_by_text("Out of date")).to_have_count(0)
    the_check_is(page, url, "Passed")


def resolve_and_see_the_score(page, url, user):
    def scores_say(words):
        fetch = dg.DagsterInstance.fetch_materializations
        wait_for(lambda: latest_says(user, fetch, "scores", words))
        page.goto(f"{url}/assets/scores")
        page.get_by_text(words).first.wait_for()

    scores_say("Nothing is scored yet")
    form = f"{{key: {KEY}, outcome: yes, known_on: 2023-10-13}}"
    launch_form(page, url, "resolve", "outcome", f"ops: {{record_outcome: {{config: {form}}}}}")
    scores_say("1 back-dated")


def test_a_question_typed_in_the_launchpad_is_run_read_rerun_and_resolved(page, user, standin):
    config = f"""
ops:
  register:
    config:
      id: example-merger
      question: Will Microsoft complete its acquisition of Activision Blizzard by 18 October 2023?
      as_of: 2023-08-31
      options: [yes, no]
      docs: {user.notes}
      depth: quick
      simulate: false
"""
    (user.folder / "assets.py").write_text("raise ImportError('This file is not the product.')")
    page.set_default_timeout(240_000)
    with serving(user, "--public-url", "https://Desk.example:443/") as url:
        check_who_gets_in(url, user)
        launch_form(page, url, "ask", "question", config)
        page.goto(url + page.get_by_role("link", name="/runs?").get_attribute("href"))
        page.get_by_role("link", name="forecast_key").first.wait_for()
        wait_off_the_page(page, lambda: user.packs() and user.state() == "sealed")
        open_when_it_says(page, url, user, "forecast", CURRENT)
        leader = load_forecast(user.packs()[0]).ranked[0]
        page.get_by_text(f"{leader.name} ({percent(leader.probability)})").first.wait_for()
        page.screenshot(path=user.folder / "forecast.png")
        read_the_report(page, url, user)
        change_a_document(page, url, user)
        cancel_a_rerun_and_go_on_from_the_cli(page, url, user, standin)
        resolve_and_see_the_score(page, url, user)
    assert user.json("verify", user.packs()[-1])["verified"]
