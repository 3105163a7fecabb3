import math

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from assets.common.probabilities import geometric_pool, normalise, pool, publishable

weights = st.lists(st.floats(0, 1e308), min_size=2, max_size=200).filter(any)


@given(weights)
def test_any_weights_become_a_coherent_forecast(raw):
    published = publishable(normalise(raw))
    assert math.isclose(sum(published), 1, abs_tol=1e-9)
    assert all(0 < probability < 1 for probability in published)


@given(weights)
def test_rounding_never_reverses_two_options(raw):
    exact = normalise(raw)
    in_order = [shown for _, shown in sorted(zip(exact, publishable(exact), strict=True))]
    assert in_order == sorted(in_order)


@pytest.mark.parametrize("raw", [[0, 0], [-1, 2], [math.nan, 1], [math.inf, 1]])
def test_weights_that_say_nothing_are_refused(raw):
    with pytest.raises(ValueError, match="probabilities"):
        normalise(raw)


def test_cases_worked_by_hand():
    assert publishable(pool([[0.2, 0.8], [0.4, 0.6]])) == (0.3, 0.7)
    assert publishable([1, 0, 0]) == (0.98, 0.01, 0.01)
    assert publishable(normalise([1, 1, 1])) == (0.34, 0.33, 0.33)


@given(st.lists(st.floats(0.01, 1), min_size=3, max_size=3), st.floats(0.01, 100))
def test_rotating_the_options_cancels_any_pull_of_the_first_position(belief, pull):
    readings = [
        normalise([odds * (pull if option == first else 1) for option, odds in enumerate(belief)])
        for first in range(3)
    ]
    assert geometric_pool(readings, [1, 1, 1]) == pytest.approx(normalise(belief))


draws = st.lists(st.floats(0, 1), min_size=4, max_size=4).filter(any).map(normalise)


@given(st.lists(draws, min_size=1, max_size=9))
def test_a_pool_is_coherent_and_lies_among_its_draws(drawn):
    pooled = pool(drawn)
    assert math.isclose(sum(pooled), 1)
    for odds, column in zip(pooled, zip(*drawn, strict=True), strict=True):
        assert min(column) - 1e-12 <= odds <= max(column) + 1e-12


@given(draws, draws, st.integers(2, 9), st.integers(0, 9))
def test_a_stray_moves_a_pool_by_under_two_points_and_a_dissent_counts(
    agreed, other, others, place
):
    drawn = [agreed] * others
    drawn.insert(place, other)
    apart = sum(abs(a - b) for a, b in zip(agreed, other, strict=True)) / 2
    assume(abs(apart - 0.5) > 1e-6)
    if apart > 0.5:
        assert pool(drawn) == pytest.approx(agreed, abs=0.02)
    else:
        assert pool(drawn) == pytest.approx([sum(c) / len(drawn) for c in zip(*drawn, strict=True)])


def test_draws_that_merely_differ_are_averaged():
    assert pool([[0.2, 0.8], [0.3, 0.7], [0.4, 0.6], [0.5, 0.5]]) == pytest.approx([0.35, 0.65])
    assert pool([[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 0]]) == pytest.approx([1 / 3] * 3 + [0])
