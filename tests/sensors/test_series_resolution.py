"""Questions that resolve themselves, by real runs on a series alone."""

import random
from datetime import date, timedelta

import pytest

from resources.storage.home import Home
from tests.sensors.helpers import launch, tick

pytestmark = pytest.mark.slow
AS_OF = date(2025, 1, 15)


@pytest.fixture
def prices(user):
    """A price near 75 on each weekday, to the as-of date."""
    chance, days = random.Random(1), [AS_OF - timedelta(back) for back in range(200, -1, -1)]
    rows = [f"{day},{75 + chance.uniform(-3, 3):.2f}\n" for day in days if day.weekday() < 5]
    (path := user.folder / "oil.csv").write_text("date,price\n" + "".join(rows))
    return path


def ask(user, text, path):
    sealed = user.json("ask", text, "--series", path, "--as-of", AS_OF, "--model", "local")
    assert sealed["state"] == "sealed"
    return sealed["key"]


def append(path, *rows):
    path.write_text(path.read_text() + "".join(f"{row}\n" for row in rows))


def outcomes(user):
    return Home(user.home).ledger.standing_outcomes()


def test_new_rows_resolve_and_score_a_sealed_forecast(user, prices):
    number = ask(user, "What will oil be on 19 January 2025?", prices)  # a Sunday
    path = ask(user, "Will oil touch 80 before February?", prices)
    cursor = tick(user, "resolve_and_score").cursor

    append(prices, "2025-01-16,76.1", "2025-01-17,77.25")
    cursor = tick(user, "resolve_and_score", cursor).cursor
    assert not outcomes(user)

    append(prices, "2025-01-20,80.4")
    assert tick(user, "resolve_and_score", cursor).run_requests
    settled = outcomes(user)
    assert (settled[number].value, settled[path].value) == (77.25, 80.4)
    assert (settled[path].scenario, settled[path].known_at.date()) == ("yes", date(2025, 1, 20))
    assert {(row.by, "oil.csv" in row.reason) for row in settled.values()} == {("series", True)}

    assert launch(user, "score").success
    scores = user.json("score")["evaluation"]
    by_key = {row["key"]: row for row in scores["forecasts"]}
    assert by_key[path]["outcome"] == "yes"
    assert by_key[number]["crps"] > 0

    user.json("resolve", path, "--reopen")
    user.json("resolve", number, "--annul")
    assert user.json("resolve", "--poll")["resolved"] == []
    assert {key: row.scenario for key, row in outcomes(user).items()} == {number: None}


def test_a_bad_file_is_tried_again_and_today_is_no_value(user, prices):
    today = date.today()
    key = ask(user, f"Will oil rise above 90 by {today + timedelta(9)}?", prices)
    good = prices.read_text()
    for spoil in (prices.unlink, lambda: prices.write_bytes(b"\0\xff not a table")):
        spoil()
        tick(user, "resolve_and_score")
        assert f"Warning: The series of {key}" in user.cli("resolve", "--poll").stderr

    prices.write_text(f"{good}{today},95\n")
    assert user.json("resolve", "--poll")["resolved"] == []
    prices.write_text(f"{good}{today - timedelta(1)},95\n")
    assert f"Resolved {key}: yes (95)" in user.cli("resolve", "--poll").stdout
