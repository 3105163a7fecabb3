"""Normalises, pools, rounds and blends probability distributions over a question's options."""

import math
from collections.abc import Sequence
from statistics import fmean

WHOLE_PERCENT_OPTIONS = 10
MAX_FLOOR_MASS = 0.02
OUTLIER_FACTOR = 3  # no more than the fewest draws, so that the pool stays among the others
MIN_REACH = 0.05
MIN_OUTLIER_DISTANCE = 0.5  # a nearer draw is a difference of opinion, and counts in full


def normalise(weights: Sequence[float]) -> list[float]:
    """Scales weights to sum to 1. Raises ValueError if any is invalid or all are zero."""
    if not all(math.isfinite(weight) and weight >= 0 for weight in weights) or not any(weights):
        raise ValueError("probabilities must be finite, not negative, and not all zero")
    scaled = [weight / max(weights) for weight in weights]  # their sum could overflow
    return [weight / sum(scaled) for weight in scaled]


def pool(draws: Sequence[Sequence[float]]) -> list[float]:
    """Averages the draws, winsorizing one outlier if there are three or more.

    An outlier is over 50 points from the others' mean, and is pulled in to three times their
    spread. It is moved whole, because medians taken option by option need not sum to one.
    """
    centre = _mean(draws)
    if len(draws) < 3:
        return centre
    *others, farthest = sorted(draws, key=lambda draw: _distance(draw, centre))
    usual = _mean(others)
    reach = max(OUTLIER_FACTOR * max(_distance(draw, usual) for draw in others), MIN_REACH)
    if _distance(farthest, usual) <= max(reach, MIN_OUTLIER_DISTANCE):
        return centre
    share = reach / _distance(farthest, usual) / len(draws)
    return [(1 - share) * rest + share * own for rest, own in zip(usual, farthest, strict=True)]


def geometric_pool(readings: Sequence[Sequence[float]], weights: Sequence[float]) -> list[float]:
    """Returns the normalised, weighted geometric mean. No reading may hold a zero."""
    columns = zip(*readings, strict=True)
    return normalise([math.exp(fmean(map(math.log, column), weights)) for column in columns])


def publishable(probabilities: Sequence[float]) -> tuple[float, ...]:
    """Rounds by largest remainder, so that they sum to exactly 1 and none is 0 or 1."""
    floor_mass = sum(max(0.01 - probability, 0) for probability in probabilities)
    is_coarse = len(probabilities) <= WHOLE_PERCENT_OPTIONS and floor_mass <= MAX_FLOOR_MASS
    units = 100 if is_coarse else 10_000
    shares = [max(1, math.floor(probability * units + 1e-9)) for probability in probabilities]

    def remainder(index: int) -> float:
        return probabilities[index] * units - shares[index]

    options = range(len(shares))
    while sum(shares) < units:
        shares[max(options, key=remainder)] += 1
    while sum(shares) > units:
        shares[max(options, key=lambda i: (shares[i], -probabilities[i]))] -= 1
    return tuple(share / units for share in shares)


def tempered(probabilities: Sequence[float], exponent: float) -> list[float]:
    """Raises each to a power: above 1 sharpens the distribution, and below 1 flattens it."""
    return normalise([probability**exponent for probability in probabilities])


def blended(own: Sequence[float], prices: Sequence[float | None], weight: float) -> list[float]:
    """Mixes in market prices. Unpriced options share the remainder in proportion."""
    left = max(0.0, 1 - sum(filter(None, prices)))
    unpriced = sum(odds for odds, price in zip(own, prices, strict=True) if price is None)
    implied = [
        odds * left / unpriced if price is None else price
        for odds, price in zip(own, prices, strict=True)
    ]
    market = normalise(implied) if any(implied) else own
    return [weight * theirs + (1 - weight) * ours for ours, theirs in zip(own, market, strict=True)]


def _mean(draws: Sequence[Sequence[float]]) -> list[float]:
    return [fmean(column) for column in zip(*draws, strict=True)]


def _distance(one: Sequence[float], other: Sequence[float]) -> float:
    """Returns the total variation distance."""
    return sum(abs(a - b) for a, b in zip(one, other, strict=True)) / 2


def chances_of(stated: Sequence[float]) -> list[float]:
    """Branches' chances, which must cover every case. Raises ValueError if they are far from it."""
    if not any(abs(sum(stated) / whole - 1) <= 0.05 for whole in (1, 100)):
        raise ValueError("the chances of the branches must sum to 1")
    return normalise(stated)
