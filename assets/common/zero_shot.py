"""Scores hypotheses with the faster NLI model, for sorting many passages into classes."""

import math
from collections.abc import Sequence

from resources.encoders import Encoders


def entailment(pairs: Sequence[tuple[str, str]], encoders: Encoders) -> list[float]:
    """The probability that each premise entails its hypothesis."""
    return [math.exp(score) for score in encoders.entailment_logs(pairs)]
