"""How much the baseline's score owes to its three tuned constants."""

import json
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from datetime import date
from itertools import product
from pathlib import Path
from statistics import geometric_mean
from typing import Any
from unittest.mock import patch

import numpy as np

from assets.forecast.baseline import combination
from assets.forecast.baseline.combination import P10, P50, P90
from assets.forecast.baseline.ensemble import Ensemble
from assets.forecast.baseline.simple_methods import RANDOM_WALK
from assets.forecast.baseline.timeline import Timeline
from benchmarks.series import QUESTIONS, history_of, pinball
from resources.storage.home import Home
from resources.storage.store import Store

SHARPNESSES, WALK_PRIORS, WIDTH_PSEUDO_COUNTS = (0.5, 1, 2, 4), (1, 3, 9), (3, 10, 30)
SETTINGS = list(product(SHARPNESSES, WALK_PRIORS, WIDTH_PSEUDO_COUNTS))


def losses(question: dict[str, Any], store: Store) -> Iterator[float]:
    """The question's pinball loss under each setting."""
    line = Timeline(history_of(question["series"]).until(date.fromisoformat(question["as_of"])))
    steps = np.array([max(line.ahead(date.fromisoformat(question["resolves"])), 1)])
    ensemble = Ensemble(line, "last", steps, store)
    (by_method,) = ensemble._by_method([line.now], steps)
    for sharpness, walk_prior, pseudo_count in SETTINGS:
        prior = np.array([walk_prior if name == RANDOM_WALK else 1.0 for name in ensemble.names])
        with patch.multiple(combination, SHARPNESS=sharpness, WIDTH_PSEUDO_COUNT=pseudo_count):
            made = ensemble.hindcasts.fit(prior).of(by_method)
        yield pinball({"p10": made[P10], "p50": made[P50], "p90": made[P90]}, question["outcome"])


def main() -> None:
    ours, walk = defaultdict(float), defaultdict(float)
    with tempfile.TemporaryDirectory() as folder:
        for question in QUESTIONS:
            ours[question["series"]] += np.array([*losses(question, Home(Path(folder)).store)])
            walk[question["series"]] += pinball(question["random_walk"], question["outcome"])
    log_ratios = np.log([ours[name] / walk[name] for name in ours])  # by series and setting
    overall, total = np.exp(log_ratios.mean(axis=0)), log_ratios.sum(axis=0)
    left_out = geometric_mean(np.exp(own[(total - own).argmin()]) for own in log_ratios)
    figures = {"best": overall.min(), "worst": overall.max(), "chosen_on_other_series": left_out}
    print(json.dumps({name: round(ratio, 3) for name, ratio in figures.items()}, indent=2))


if __name__ == "__main__":
    main()
