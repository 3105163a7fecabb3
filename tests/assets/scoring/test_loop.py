"""All the way round: seal, resolve from a market, score, and forecast with what was learnt."""

import json
from datetime import UTC, datetime
from pathlib import Path

import pytest
import time_machine

from resources.storage.home import Home
from tests.assets.forecast.test_markets import recorded
from tests.assets.scoring.entries import fill
from tests.internet import Served
from tests.sensors.helpers import tick

NOTES = {
    "launch": "Katana plans to launch its governance token in the middle of March. Analysts expect "
    "Katana's fully diluted valuation, or FDV, to be below $1B one day after launch.",
    "trading": "Early trading in Katana futures implies an FDV of about $200 million at launch. "
    "Katana's FDV is unlikely to be above $1B on the day after the token launch, traders say.",
    "risks": "A rally could lift Katana's FDV after launch, since few tokens will trade. "
    "Most new tokens fell below their opening valuation within one day of launch.",
}


def poll(user):
    return tick(user, "resolve_and_score").run_requests


@pytest.mark.slow
def test_a_resolved_market_teaches_the_next_forecast(user, internet):
    resolved = recorded("polymarket/gamma_market_closed_binary_accepting_false")
    only_closed = recorded("polymarket/gamma_market_closed_binary_accepting_true")
    assert (only_closed["closed"], json.loads(only_closed["outcomePrices"])) == (True, ["1", "0"])
    still_open = resolved | {"closed": False, "outcomePrices": '["0.1", "0.9"]'}
    internet.routes["/polymarket/public-search"] = {"events": [{"markets": [still_open]}]}
    internet.routes["/manifold/v0/search-markets"] = Served([])
    (docs := user.folder / "notes").mkdir()
    for name, text in NOTES.items():
        (docs / f"2026-03-01-{name}.md").write_text(text)
    ledger = Home(user.home).ledger
    fill(ledger, 59, said=0.97, happens=0.3)

    def ask():
        terms = ("--type", "yes-no", "--resolves", "2027-12-31", "--docs", docs, "--markets")
        result = user.json(
            "ask", resolved["question"], *terms, "--no-simulation", "--depth", "quick"
        )
        return result, json.loads(Path(result["pack"], "forecast.json").read_text())

    with time_machine.travel(datetime(2026, 3, 10, 12, tzinfo=UTC)):
        first, forecast = ask()
    assert (forecast["scenarios"][0]["market"], forecast["calibration"]) == (0.1, None)
    assert "Polymarket priced “yes” at 10%" in Path(first["pack"], "report.md").read_text()

    internet.routes[f"/polymarket/markets/{resolved['id']}"] = only_closed
    (before,) = poll(user)
    assert first["key"] not in ledger.standing_outcomes()
    internet.routes[f"/polymarket/markets/{resolved['id']}"] = resolved
    (after,), (again,) = poll(user), poll(user)
    assert before.run_key != after.run_key == again.run_key
    assert [(o.scenario, o.by) for o in ledger.outcomes.rows()[59:]] == [("no", "polymarket")]

    scores = user.json("score")
    (ours,) = (row for row in scores["live"]["forecasts"] if row["key"] == first["key"])
    assert ours["brier"] == round(forecast["scenarios"][0]["probability"] ** 2, 6)
    (fit,) = scores["calibration"]
    assert fit.pop("adopted")

    _, later = ask()
    assert later["calibration"] == fit
    assert user.json("run", first["key"])["built"] == []
    assert user.json("verify", first["pack"])["verified"]
