import json
import math
from datetime import date, timedelta

import pytest

from tests.assets.scoring.test_backtest import ROUNDS, backtest

SALES = {
    "id": "sales",
    "question": "What will monthly sales be in June 2024?",
    "type": "number",
    "series": "sales.csv",
    "as_of": "2024-01-10",
    "resolves": "2024-06-30",
    "outcome": 0,
    "remark": {"ignored": True},
}
ABOVE = SALES | {
    "id": "above",
    "question": "Will monthly sales be above 80 in June 2024?",
    "type": "yes-no",
    "outcome": "no",
}


def write_questions(user, *rows, later=0):
    """Sales are highest in December and lowest in June."""
    lines = ["date,sales"]
    for n in range(54):
        value = round(100 - 40 * math.cos((n - 5) * math.pi / 6) + n * 7 % 5)
        lines.append(f"{2020 + n // 12}-{n % 12 + 1:02}-01,{value + (later if n >= 48 else 0)}")
    (user.folder / "sales.csv").write_text("\n".join(lines))
    (path := user.folder / "questions.jsonl").write_text("\n".join(map(json.dumps, rows)))
    return path


def test_a_series_forecasts_numbers_and_thresholds_with_no_chat_model(user, standin):
    summary, rows = backtest(user, write_questions(user, SALES, ABOVE))
    said = {(row["id"], row["arm"]): row for row in rows}
    low, middle, high = said["sales", "series"]["quantiles"].values()
    assert 50 < low <= middle <= high < 75
    assert said["sales", "blend"]["quantiles"] == said["sales", "series"]["quantiles"]
    assert said["above", "blend"]["probabilities"]["yes"] < 0.1
    assert said["above", "random-walk"]["probabilities"]["yes"] > 0.5
    assert ("sales", "base-rate") not in said
    scores = {score["arm"]: score for score in summary["numbers"]}
    own, walk = (scores[arm]["groups"]["sales.csv"] for arm in ("series", "random-walk"))
    assert own["pinball"] == pytest.approx((0.9 * low + 0.5 * middle + 0.1 * high) / 3, rel=1e-5)
    assert own["crps"] == pytest.approx(middle, rel=0.1)
    assert own["coverage"] == 0
    assert own["loss_ratio"] == pytest.approx(own["pinball"] / walk["pinball"], abs=1e-3)
    assert not standin.exchanges

    path = write_questions(user, SALES, ABOVE, later=500)
    assert backtest(user, path)[1] == rows


@pytest.mark.slow
def test_a_model_forecasts_a_number_with_or_without_its_series(user):
    question = "What will Microsoft pay for Activision Blizzard in June 2024?"
    path = write_questions(user, SALES | {"question": question, "condition": "last"})
    arms = [part for arm in ("one-prompt", "evidence", "blend") for part in ("--arm", arm)]
    summary, rows = backtest(user, path, "--docs", user.notes, "--depth", "quick", *arms)
    assert [list(row["quantiles"]) for row in rows] == [["p10", "p50", "p90"]] * 3
    assert summary["usage"]["blend"]["model_calls"] > summary["usage"]["one-prompt"]["model_calls"]
    assert not any("without evidence" in warning for warning in summary["warnings"])


@pytest.mark.parametrize(
    ("changes", "arguments", "words"),
    [
        ({"series": "none"}, ("--arm", "series"), "has no series"),
        ({"series": "none"}, (), "nothing to forecast a number from"),
        ({"series": "absent.csv"}, (), "For sales: absent.csv"),
        ({"outcome": "plenty"}, (), "In entry 1"),
    ],
)
def test_bad_input_is_named(user, changes, arguments, words):
    refusal, _ = backtest(user, write_questions(user, SALES | changes), *arguments, exit_code=2)
    assert words in refusal["error"]


def write_frozen_values(folder, cut=date.max):
    """One series that rises steadily, until it collapses at the cut."""
    for kind in ("question_sets", "resolution_sets"):
        (folder / kind).mkdir(parents=True, exist_ok=True)
    for n, day in enumerate(ROUNDS):
        row = {
            "id": "x",
            "source": "fred",
            "question": "Will it have risen by {resolution_date}?",
            "resolution_dates": [str(day + timedelta(400))],
            "freeze_datetime": f"{day - timedelta(10)}T00:00:00+00:00",
            "freeze_datetime_value": "N/A" if n == 1 else str(-99 if day >= cut else n * 5 + n % 2),
        }
        written = json.dumps({"forecast_due_date": str(day), "questions": [row]})
        (folder / "question_sets" / f"{day}-llm.json").write_text(written)
    return folder


def test_forecastbench_uses_earlier_frozen_values_and_no_later_ones(user):
    def odds(**changes):
        folder = write_frozen_values(user.folder / "fb", **changes)
        _, rows = backtest(user, folder, "--submission", "Us", "--arm", "blend")
        return [row["probabilities"]["yes"] for row in rows]

    rising, collapsing = odds(), odds(cut=ROUNDS[5])
    assert rising[0] == 0.5 and rising[-1] > 0.8
    assert rising[:5] == collapsing[:5] and collapsing[5] < 0.5
