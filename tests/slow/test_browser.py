import re

import dagster as dg
import pytest
from playwright.sync_api import expect

from dagster_project import load_forecast
from dagster_project.instance import open_instance
from resources.storage.home import Home
from schemas.forecast import percent
from tests.slow.serving import serving
from tests.support import KEY, wait_for

pytestmark = pytest.mark.slow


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


def materialize_all(page, url):
    page.goto(f"{url}/asset-groups")
    page.locator("foreignObject").get_by_text("publication").first.wait_for()
    page.get_by_role("button", name=re.compile("Materialize all")).click()
    page.get_by_role("dialog").get_by_role("button", name="All", exact=True).click()
    page.get_by_role("button", name="Launch 1 run").click()


@pytest.mark.longest
def test_a_question_typed_in_the_launchpad_is_run_and_can_be_read(page, user):
    config = f"""
ops:
  register:
    config:
      id: example-merger
      question: Will Microsoft complete its acquisition of Activision Blizzard by 18 October 2023?
      as_of: "2023-08-31"
      docs: [{user.notes}]
      depth: quick
"""
    (user.folder / "assets.py").write_text("raise ImportError('This file is not the product.')")
    page.set_default_timeout(240_000)
    with serving(user) as url:
        page.goto(f"{url}/locations/forecastle/jobs/ask/playground")
        page.locator(".CodeMirror").first.evaluate(
            "(e, text) => e.CodeMirror.setValue(text)", config
        )
        page.get_by_text("No errors").first.wait_for()
        page.screenshot(path=user.folder / "launchpad.png")
        page.get_by_role("button", name="Launch Run").click()
        wait_for(lambda: user.packs() and user.state() == "sealed", seconds=600)
        page.goto(f"{url}/assets/forecast?view=partitions&partition={KEY}")
        leader = load_forecast(user.packs()[0]).ranked[0]
        page.get_by_text(f"{leader.name} ({percent(leader.probability)})").first.wait_for()
        page.screenshot(path=user.folder / "forecast.png")
    assert user.json("verify", user.packs()[-1])["verified"]


@pytest.mark.longest
def test_a_run_cancelled_in_the_ui_goes_on_from_the_cli(page, returning_user, standin):
    user = returning_user
    user.json("run", KEY, "--seed", "5", "--max-tokens", "0", exit_code=4)
    standin.latency = 4
    page.set_default_timeout(240_000)
    with serving(user) as url:
        materialize_all(page, url)
        page.goto(f"{url}/runs/{wait_for(lambda: started_run(user))}")
        page.get_by_role("button", name="Terminate").click(trial=True)
        wait_for(lambda: standin.exchanges)
        page.get_by_role("button", name="Terminate").click()
        page.get_by_role("dialog").get_by_role("button", name=re.compile("Terminate")).click()
        wait_for(lambda: user.state() == "paused")
    assert 0 < len(standin.exchanges) < 18
    standin.latency = 0
    assert user.json("run", KEY)["state"] == "sealed"
    assert len(standin.exchanges) == len({str(exchange.request) for exchange in standin.exchanges})


def started_run(user):
    with open_instance(Home(user.home)) as instance:
        started = instance.get_runs(dg.RunsFilter(statuses=[dg.DagsterRunStatus.STARTED]))
    return next((run.run_id for run in started if "dagster/partition" in run.tags), None)
