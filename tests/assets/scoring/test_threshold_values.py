"""A value settles a yes/no question on a threshold."""

from datetime import date, timedelta

import pytest

from assets.operations.outcomes import resolve
from assets.scoring.scores import score_ledger
from resources.storage.home import Home
from schemas.intake import YES_NO, Question
from schemas.requests import ResolveRequest
from schemas.series import Condition, Target
from schemas.stops import BadInput
from tests.assets.scoring.entries import DAY, entry
from tests.sensors.helpers import launch

PAST, AHEAD = date(2025, 6, 30), date.today() + timedelta(30)
LEVEL, TOUCH = "Will Brent be above $80 on 30 June?", "Will Brent rise above $100?"


def ledger_with(folder, text, resolves=PAST, **fields):
    question = Question(text=text, options=YES_NO, as_of=DAY, resolves=resolves)
    home = Home(folder / "home")
    home.create()
    row = entry(resolves=resolves, **fields).model_copy(update={"question": question})
    home.ledger.live.append(row)
    return row.key, home.ledger


@pytest.mark.parametrize(
    ("text", "resolves", "typed", "expected"),
    [
        (LEVEL, PAST, "83.5", ("yes", 83.5)),
        (LEVEL, PAST, "$80", ("no", 80)),
        (LEVEL, PAST, "1", ("yes", None)),
        (LEVEL, PAST, "No", ("no", None)),
        (TOUCH, PAST, "97", ("no", 97)),
        (TOUCH, AHEAD, "101", ("yes", 101)),
        ("Will Brent stay above 70?", AHEAD, "69", ("no", 69)),
        ("Will Labour win at least 326 seats at the next election?", PAST, "326", ("yes", 326)),
        ("Will Acme report revenue above $2bn in Q1?", PAST, "1,950 million", ("no", 1.95e9)),
        ("Will inflation not exceed 3% in May?", PAST, "2.4%", ("yes", 2.4)),
        ("2025年5月失业率会低于4%吗？", PAST, "4.2", ("no", 4.2)),
    ],
)
def test_a_value_gives_the_answer_and_is_kept(tmp_path, text, resolves, typed, expected):
    key, ledger = ledger_with(tmp_path, text, resolves)
    resolve(key, ResolveRequest(key=key, outcome=typed), ledger)
    (row,) = ledger.outcomes.rows()
    assert (row.scenario, row.value) == expected
    assert [scored.outcome for scored in score_ledger(ledger, ledger.live).forecasts] == [
        row.scenario
    ]


@pytest.mark.parametrize(
    ("text", "resolves", "typed", "message"),
    [
        (TOUCH, AHEAD, "97", "does not settle it yet: it asks whether the highest value from"),
        ("Will Brent stay above 70?", AHEAD, "75", "does not settle it yet"),
        ("Will Brent be above 80?", AHEAD, "85", "does not settle it yet"),
        (TOUCH, PAST, "maybe", "Give yes, no, or the highest value from 2 January"),
        ("Will sales be above 2 million in May?", PAST, "2.1", "out of all scale"),
        ("Will inflation be above 2% in May?", PAST, "1", "may mean yes, or be the value"),
        ("Will Brent hit 60 by June?", PAST, "55", "no one threshold"),
        ("Will Brent fall by more than 5% by June?", PAST, "6", "no one threshold"),
        ("Will the motion pass?", PAST, "52", "no one threshold"),
    ],
)
def test_a_value_that_may_not_settle_it_is_refused(tmp_path, text, resolves, typed, message):
    key, ledger = ledger_with(tmp_path, text, resolves)
    with pytest.raises(BadInput, match=message):
        resolve(key, ResolveRequest(key=key, outcome=typed), ledger)
    assert not ledger.outcomes.rows()


def test_the_job_reads_a_value_by_the_sealed_target(user):
    condition = Condition(comparison="<=", threshold=2000)
    target = Target(statistic="lowest", first=DAY, last=PAST, condition=condition, unit="thousands")
    key, ledger = ledger_with(user.folder, "Will staff hit 2 million by June?", target=target)
    assert launch(user, "resolve", "record_outcome", key=key, outcome="1.98 million").success
    (row,) = ledger.outcomes.rows()
    assert (row.scenario, row.value) == ("yes", 1980)
    assert row.reason.startswith("Taken as the lowest value from")
