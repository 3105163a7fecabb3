"""The statistical baseline on real series: its accuracy, time and memory, and its path odds."""

import json
import sys
import tempfile
from collections import defaultdict
from datetime import date, timedelta
from functools import cache
from pathlib import Path
from statistics import fmean, geometric_mean

from assets.common.observations import value_of
from assets.forecast.baseline.projection import project
from assets.forecast.baseline.timeline import Timeline
from benchmarks.measure import FORECASTLE, SHARED, measured
from resources.series.files import read_series
from resources.storage.home import Home
from schemas.series import Condition, Target

DATA = SHARED / "series"
QUESTIONS = [json.loads(line) for line in (DATA / "questions.jsonl").read_text().splitlines()]
PRICES = ("brent.csv", "gold.csv", "eur-usd.csv", "eur-try.csv", "eur-huf.csv")
EARLIER_DAYS = (date(2022, 11, 15), date(2023, 7, 17))  # not looked at while it was tuned
HORIZONS = (30, 90, 180)
BINS = 5
history_of = cache(lambda name: read_series(DATA / name))


def pinball(quantiles: dict[str, float], value: float) -> float:
    misses = {int(name[1:]) / 100: value - quantile for name, quantile in quantiles.items()}
    return sum(miss * (level - (miss < 0)) for level, miss in misses.items())


def scores(rows: list[tuple[str, dict[str, float], dict[str, float], float]]) -> dict[str, object]:
    """Each row has a series, our quantiles, a random walk's, and the outcome."""
    ours, walk = defaultdict(float), defaultdict(float)
    for name, made, walked, value in rows:
        ours[name] += pinball(made, value)
        walk[name] += pinball(walked, value)
    ratios = {name: ours[name] / walk[name] for name in ours}
    return {
        "questions": len(rows),
        "loss_ratio": round(geometric_mean(ratios.values()), 3),
        "on_prices": round(geometric_mean(ratios[name] for name in PRICES), 3),
        "coverage": round(fmean(q["p10"] <= value <= q["p90"] for _, q, _, value in rows), 3),
        "by_series": {name: round(ratio, 2) for name, ratio in ratios.items()},
    }


def levels(home: Path) -> dict[str, object]:
    """The command, against the random walk that comes with each question."""
    out = home / "out"
    command = [FORECASTLE, "backtest", DATA / "questions.jsonl", "--arm", "series", "--out", out]
    run = measured(command, {"FORECASTLE_HOME": str(home), "FORECASTLE_MODEL": "local"})
    rows = map(json.loads, (out / "predictions.jsonl").read_text().splitlines())
    made = {row["id"]: row["quantiles"] for row in rows}
    return {"seconds": round(run.seconds), "peak_gb": round(run.peak_gb, 2)} | scores(
        [(q["series"], made[q["id"]], q["random_walk"], q["outcome"]) for q in QUESTIONS]
    )


def earlier_dates(home: Path) -> dict[str, object]:
    """The same series at other dates, against our own random walk, which is harder to beat."""
    rows = []
    for name in dict.fromkeys(q["series"] for q in QUESTIONS):
        history = history_of(name)
        for as_of, days in ((day, days) for day in EARLIER_DAYS for days in HORIZONS):
            line = Timeline(history.until(as_of))
            last = line.day(line.ahead(as_of + timedelta(days)))
            target = Target(statistic="last", first=last, last=last)
            both = [project(history, target, as_of, Home(home).store, walk_alone=w) for w in (0, 1)]
            made, walked = ({f"p{n}": p.percentile(n) for n in (10, 50, 90)} for p in both)
            rows.append((name, made, walked, value_of(target, history)))
    return scores(rows)


def paths(home: Path) -> dict[str, object]:
    """Whether each series touches, within 90 days, the P10 or P90 of its question's random walk."""
    rows = []
    for q in (q for q in QUESTIONS if q["id"].endswith("-90")):
        history, as_of = history_of(q["series"]), date.fromisoformat(q["as_of"])
        for statistic, comparison, level in (("highest", ">=", "p90"), ("lowest", "<=", "p10")):
            condition = Condition(comparison=comparison, threshold=q["random_walk"][level])
            window = {"first": as_of + timedelta(1), "last": q["resolves"]}
            target = Target(statistic=statistic, condition=condition, **window)
            if (value := value_of(target.model_copy(update={"condition": None}), history)) is None:
                continue
            made = project(history, target, as_of, Home(home).store)
            is_inside = made.percentile(10) <= value <= made.percentile(90)
            rows.append((made.yes, condition.holds_for(value), is_inside))
    bins = defaultdict(list)
    for yes, happened, _ in rows:
        bins[min(int(yes * BINS), BINS - 1)].append((yes, happened))
    rate = fmean(happened for _, happened, _ in rows)
    return {
        "questions": len(rows),
        "brier": round(fmean((yes - happened) ** 2 for yes, happened, _ in rows), 3),
        "brier_of_base_rate": round(rate * (1 - rate), 3),
        "coverage": round(fmean(is_inside for *_, is_inside in rows), 3),
        "count_stated_happened": [
            [len(bins[n]), *(round(fmean(column), 2) for column in zip(*bins[n], strict=True))]
            for n in sorted(bins)
        ],
    }


if __name__ == "__main__":
    parts = {part.__name__: part for part in (levels, earlier_dates, paths)}
    with tempfile.TemporaryDirectory() as folder:
        figures = {name: parts[name](Path(folder)) for name in sys.argv[1:] or parts}
    print(json.dumps(figures, indent=2))
