import math
import random

import pytest
from scipy import integrate, stats
from sklearn.calibration import calibration_curve
from sklearn.metrics import brier_score_loss, log_loss

from assets.common.probabilities import normalise
from assets.scoring.ensembles import audit_ensemble
from assets.scoring.metrics import Graded, crps_of, each_score, track_record
from schemas.quantities import Distribution


def random_rows(options, arm="a"):
    chance, truth = random.Random(arm), random.Random(0)
    odds = [normalise([chance.random() for _ in range(options)]) for _ in range(80)]
    return [Graded(f"q{n}", f"q{n}", arm, p, truth.randrange(options)) for n, p in enumerate(odds)]


@pytest.mark.parametrize("options", [2, 3, 7])
def test_scores_agree_with_scikit_learn(options):
    rows = random_rows(options)
    happened, odds = [row.happened for row in rows], [row.odds for row in rows]
    (arm,) = track_record(rows).arms
    assert arm.brier.mean == pytest.approx(brier_score_loss(happened, odds), abs=1e-6)
    assert arm.log.mean == pytest.approx(log_loss(happened, odds), abs=1e-6)


def test_the_reliability_curve_agrees_with_scikit_learn():
    rows = random_rows(2)
    happened, stated = calibration_curve(
        [row.happened == 0 for row in rows], [row.odds[0] for row in rows], n_bins=10
    )
    bins = track_record(rows).reliability
    assert [b.stated for b in bins] == pytest.approx(stated, abs=1e-4)
    assert [b.happened for b in bins] == pytest.approx(happened, abs=1e-4)


def test_cases_worked_by_hand():
    rows = [Graded("p", "p", "a", [0.8, 0.2], 0), Graded("q", "q", "a", [0.5, 0.3, 0.2], 1)]
    assert each_score(rows) == [(0.04, 0.223144), (0.78, 1.203973)]
    assert "Only 2 questions" in track_record(rows).warnings[0]
    assert track_record(rows[:1]).arms[0].brier.low is None


def test_a_paired_difference_is_a_paired_t_interval():
    one, other = random_rows(2), random_rows(2, "b")
    briers = [[brier for brier, _ in each_score(rows)] for rows in (one, other)]
    (difference,) = track_record([*one, *other]).differences
    expected = stats.ttest_rel(*briers).confidence_interval()
    assert (difference.brier.low, difference.brier.high) == pytest.approx(expected, abs=1e-5)


def test_asking_a_question_again_does_not_narrow_the_interval():
    rows = random_rows(2)
    again = [row._replace(item=f"{row.item} {n}") for row in rows for n in range(5)]
    assert track_record(again).arms[0].brier == track_record(rows).arms[0].brier


@pytest.mark.parametrize("value", [-40, 10, 12, 33])
def test_crps_is_the_integral_that_defines_it(value):
    spread = Distribution(p10=5, p50=10, p90=30)
    below = integrate.quad(lambda x: spread.below(x) ** 2, -500, value, limit=200)[0]
    above = integrate.quad(lambda x: (1 - spread.below(x)) ** 2, value, 500, limit=200)[0]
    assert crps_of(spread, value) == pytest.approx(below + above, rel=1e-3)


def test_crps_by_hand_at_the_median_of_a_standard_logistic():
    spread = Distribution(p10=-math.log(9), p50=0, p90=math.log(9))
    assert crps_of(spread, 0) == pytest.approx(2 * math.log(2) - 1, abs=1e-4)


def test_members_who_err_alike_are_worth_one_vote():
    rows = random_rows(2)
    alike = audit_ensemble("m", [row._replace(arm=arm) for row in rows for arm in "abc"])
    assert (alike.error_correlation, alike.effective_votes) == (1, 1)
    wrong_on = {"a": (0, 1), "b": (2, 3)}
    votes = [
        Graded(f"q{n}", f"q{n}", arm, [0, 1] if n in wrong else [1, 0], 0)
        for arm, wrong in wrong_on.items()
        for n in range(8)
    ]
    apart = audit_ensemble("m", votes)
    assert (apart.effective_votes, [member.accuracy for member in apart.members]) == (2, [0.75] * 2)
