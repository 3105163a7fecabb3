import json
from datetime import date, timedelta

import pytest

from assets.operations.outcomes import resolve
from assets.operations.priors import gather_priors
from assets.scoring.calibration import calibrate
from assets.scoring.scores import score_ledger
from resources.storage.home import Home
from schemas.intake import Registration, Settings
from schemas.priors import Priors
from schemas.record import OwnForecast
from schemas.requests import ResolveRequest
from tests.assets.scoring.entries import DAY, entry, fill, noon, outcome
from tests.support import KEY


@pytest.fixture
def ledger(user):
    return Home(user.home).ledger


def scored(ledger):
    return [(f.key, f.revision, f.brier) for f in score_ledger(ledger, ledger.live).forecasts]


def test_the_last_revision_before_the_outcome_is_scored(ledger):
    first = entry(yes=0.6)
    late = entry(yes=0.99, revision=3, sealed=DAY + timedelta(11))
    ledger.live.append(first, entry(yes=0.8, revision=2, sealed=DAY + timedelta(3)), late)
    resolve(first.key, ResolveRequest(outcome="YES"), ledger)
    assert scored(ledger) == [(first.key, 2, 0.04)]
    resolve(first.key, ResolveRequest(outcome="yes", known_on=str(DAY + timedelta(1))), ledger)
    assert scored(ledger) == [(first.key, 1, 0.16)]


def test_a_later_row_corrects_or_annuls_and_none_is_lost(ledger):
    ledger.live.append(row := entry(yes=0.8))
    for answer, briers in (("yes", [0.04]), ("yes", [0.04]), ("no", [0.64]), (None, [])):
        resolve(row.key, ResolveRequest(outcome=answer, annul=answer is None), ledger)
        assert [brier for *_, brier in scored(ledger)] == briers
    assert [told.scenario for told in ledger.outcomes.rows()] == ["yes", "no", None]
    assert ledger.due(date.today()) == []


def test_an_outcome_settles_the_same_terms_on_other_dates_and_the_rest_stay_due(user, ledger):
    rerun = entry(as_of=DAY + timedelta(2), resolves=DAY + timedelta(10))
    ledger.live.append(entry(), rerun, next_time := entry(as_of=DAY + timedelta(30)))
    assert len(user.json("resolve")["due"]) == 3
    resolve(rerun.key, ResolveRequest(outcome="no"), ledger)
    assert [due["key"] for due in user.json("resolve")["due"]] == [next_time.key]


def test_the_user_is_scored_beside_the_machine_on_what_they_said_in_time(ledger):
    ledger.live.append(row := entry(yes=0.6))
    for yes, day in ((0.9, DAY), (1, DAY + timedelta(20))):
        ledger.own.append(
            OwnForecast(key=row.key, probabilities={"yes": yes, "no": 1 - yes}, logged_at=noon(day))
        )
    ledger.outcomes.append(outcome(row, "yes"))
    (difference,) = score_ledger(ledger, ledger.live).differences
    assert (difference.against, difference.brier.mean) == ("you", 0.15)


@pytest.mark.parametrize(
    "arguments",
    [
        ("resolve", "q@2025-01-01", "maybe"),
        ("resolve", "q@2025-01-01"),
        ("resolve", "q@2025-01-01", "yes", "--annul"),
        ("resolve", "q@2025-01-01", "yes", "--on", "2024-01-01"),
        ("resolve", "other@2025-01-01", "yes"),
        ("predict", "q@2025-01-01", "70"),
        ("predict", "q@2025-01-01", "yes=0.7", "no=0.7"),
        ("predict", "q@2025-01-01", "70%", "30%"),
    ],
)
def test_bad_input_records_nothing(user, ledger, arguments):
    ledger.evaluation.append(entry())
    assert user.json(*arguments, exit_code=2)["next_action"]
    assert ledger.outcomes.rows() == ledger.own.rows() == ()


def test_a_torn_line_spoils_no_other_and_a_newer_one_is_refused(user, ledger):
    ledger.live.append(entry("a"))
    with ledger.live.path.open("a") as file:
        file.write('\n{"format_version": 1, "key": "to')
    ledger.live.append(entry("b"))
    assert len(ledger.live.rows()) == 2
    with ledger.live.path.open("a") as file:
        file.write("\n" + json.dumps({"format_version": 99}))
    assert "newer Forecastle" in user.json("resolve", exit_code=2)["error"]


@pytest.mark.parametrize(
    ("number", "said", "happens", "is_adopted"),
    [(120, 0.97, 0.5, True), (120, 0.7, 0.7, False), (40, 0.97, 0.5, False)],
)
def test_a_recalibration_is_adopted_only_if_it_wins_later(
    ledger, number, said, happens, is_adopted
):
    fill(ledger, number, said, happens)
    assert any(fit.is_adopted for fit in calibrate(ledger).recalibrations) == is_adopted


def test_the_evaluation_ledger_teaches_nothing(ledger):
    fill(ledger, 120, 0.97, 0.5, ledger.evaluation)
    assert (calibrate(ledger).recalibrations, ledger.cases()) == ((), [])
    assert score_ledger(ledger, ledger.evaluation).arms[0].forecasts == 120


def test_priors_hold_only_what_was_known_by_the_as_of_date(user, ledger):
    fill(ledger, 120, 0.97, 0.5)
    ledger.calibrations.append(calibrate(ledger))
    home, settings = Home(user.home), Settings(model="standin", depth="quick", docs=())

    def pinned(as_of):
        return gather_priors(
            Registration(question=entry(as_of=as_of).question, settings=settings), home
        )

    assert pinned(DAY + timedelta(10)) == Priors()
    midway = pinned(DAY + timedelta(15))
    assert (len(home.store.get(midway.history).splitlines()), midway.recalibrations) == (5, ())
    assert pinned(date.today()).recalibrations


def test_each_sealed_revision_has_one_row_even_if_its_run_died(returning_user, ledger):
    ledger.evaluation.path.unlink()
    returning_user.json("run", KEY, "--no-simulation")
    returning_user.json("run", KEY)
    assert [row.revision for row in ledger.evaluation.rows()] == [1, 2]
    assert ledger.live.rows() == ()


def test_a_rerun_after_the_outcome_is_not_scored_and_a_mistake_can_be_taken_back(ledger):
    ledger.live.append(first := entry())
    resolve(first.key, ResolveRequest(outcome="yes", known_on=str(DAY + timedelta(1))), ledger)
    ledger.live.append(rerun := entry(as_of=DAY + timedelta(2), resolves=first.resolves))
    resolve(rerun.key, ResolveRequest(outcome="yes"), ledger)
    assert [key for key, *_ in scored(ledger)] == [first.key]
    resolve(first.key, ResolveRequest(reopen=True), ledger)
    assert len(ledger.due(date.today())) == 2
    resolve(first.key, ResolveRequest(outcome="no"), ledger)
    assert len(scored(ledger)) == 2
