"""Outcomes and own forecasts are in the forecast's scale, or are refused."""

from datetime import date, timedelta

import pytest

from assets.operations.outcomes import resolve
from assets.operations.own_forecasts import log_forecast
from resources.storage.home import Home
from schemas.intake import Question
from schemas.quantities import Distribution
from schemas.requests import ResolveRequest
from schemas.stops import BadInput
from tests.assets.scoring.entries import DAY, entry

BILLIONS, PERCENT = (1.8e9, 2.6e9, 4e9), (0.1, 0.25, 0.5)


def ledger_with(tmp_path, points, unit):
    row = entry(resolves=date.today() + timedelta(1))
    row = row.model_copy(
        update={
            "scenarios": tuple(
                scenario.model_copy(update={"name": name})
                for scenario, name in zip(row.scenarios, ("low", "high"), strict=True)
            ),
            "question": Question(text="How much?", kind="number", as_of=DAY),
            "distribution": Distribution(**dict(zip(("p10", "p50", "p90"), points, strict=True))),
            "edges": (points[1],),
            "unit": unit,
        }
    )
    home = Home(tmp_path / "home")
    home.create()
    home.ledger.live.append(row)
    return row.key, home.ledger


@pytest.mark.parametrize(
    ("points", "unit", "typed", "value"),
    [
        (BILLIONS, "$", "3.4bn", 3.4e9),
        (BILLIONS, "$", "3,400,000,000", 3.4e9),
        (BILLIONS, "$", "0", 0),
        (BILLIONS, "$", "3.4e0", 3.4),
        ((1.8, 2.6, 4), "USD bn", "$3,400m", 3.4),
        (PERCENT, "%", "25bp", 0.25),
    ],
)
def test_an_outcome_is_read_in_the_forecasts_unit(tmp_path, points, unit, typed, value):
    key, ledger = ledger_with(tmp_path, points, unit)
    assert resolve(key, ResolveRequest(outcome=typed), ledger)[0].value == value


@pytest.mark.parametrize(
    ("points", "unit", "typed"),
    [
        (BILLIONS, "$", "3.4"),
        (BILLIONS, None, "3400"),
        ((-1e9, 2.6e9, 4e9), "$", "$3.4"),
        ((1.8, 2.6, 9), "USD bn", "3400"),
        (PERCENT, "%", "25"),
        ((2.8, 3.1, 3.6), "%", "0.034"),
    ],
)
def test_an_outcome_that_may_be_in_another_scale_is_refused(tmp_path, points, unit, typed):
    key, ledger = ledger_with(tmp_path, points, unit)
    with pytest.raises(BadInput, match="out of all scale"):
        resolve(key, ResolveRequest(outcome=typed), ledger)
    assert not ledger.outcomes.rows()


def test_own_percentiles_share_a_scale_or_are_refused(tmp_path):
    key, ledger = ledger_with(tmp_path, BILLIONS, "$")
    assert log_forecast(key, ["2", "3", "4.5bn"], ledger).distribution.points == (2e9, 3e9, 4.5e9)
    with pytest.raises(BadInput, match="out of all scale"):
        log_forecast(key, ["2", "3", "4.5"], ledger)
