"""Scores and their intervals, in DuckDB. It holds nothing: each query has a database in memory."""

import json
import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

from schemas.quantities import Distribution
from schemas.record import ArmScore, Bin, Difference, Interval, TrackRecord
from schemas.wording import count

FEW_QUESTIONS = 30
BINS = 10
CRPS_STEPS = 2_000

# With two options the Brier score is halved, to run from 0 to 1 as is usual for yes or no.
LOAD = """
CREATE TABLE graded AS
SELECT *,
    (list_dot_product(odds, odds) - 2 * odds[happened + 1] + 1) / if(len(odds) = 2, 2, 1) AS brier,
    -ln(greatest(odds[happened + 1], 1e-15)) AS log
FROM (SELECT unnest(from_json($rows, '[{"question": "VARCHAR", "item": "VARCHAR", "arm": "VARCHAR",
    "odds": "DOUBLE[]", "happened": "INTEGER", "crps": "DOUBLE", "unit": "VARCHAR"}]'),
    max_depth := 2))
"""
# A question's forecasts share its luck, so the error is taken over questions.
CLUSTERED = """
WITH sums AS (SELECT label, question, sum(value) AS total, count(*) AS n FROM ({}) GROUP BY ALL),
means AS (SELECT label, sum(total) / sum(n) AS mean FROM sums GROUP BY ALL)
SELECT label, sum(n)::INTEGER, count(*), mean,
    sqrt(sum((total - n * mean) ** 2) * count(*) / nullif(count(*) - 1, 0)) / sum(n)
FROM sums JOIN means USING (label) GROUP BY label, mean
"""
PAIRED = """
SELECT [a.arm, b.arm] AS label, a.question, a.brier - b.brier AS value
FROM graded a JOIN graded b ON a.item = b.item AND a.arm <> b.arm
"""
RELIABILITY = f"""
SELECT arm, count(*), avg(stated), avg((place = happened + 1)::INTEGER)
FROM (SELECT arm, happened, odds, unnest(odds) AS stated, generate_subscripts(odds, 1) AS place
    FROM graded)
WHERE len(odds) > 2 OR place = 1
GROUP BY arm, least(floor(stated * {BINS} + 1e-9), {BINS} - 1) ORDER BY 1, 3
"""


class Graded(NamedTuple):
    """One arm's odds on one item, which is a question as of a date, and what happened."""

    question: str
    item: str
    arm: str
    odds: Sequence[float]
    happened: int
    crps: float | None = None
    unit: str | None = None


class Mean(NamedTuple):
    forecasts: int
    questions: int
    interval: Interval


def track_record(rows: Sequence[Graded]) -> TrackRecord:
    """Scores each arm (a source of odds), and compares it with each that first appears later."""
    if not rows:
        return TrackRecord()
    arms = list(dict.fromkeys(row.arm for row in rows))
    worst = 1 if all(len(row.odds) == 2 for row in rows) else 2
    with loaded(rows) as database:
        plain = "SELECT [arm] AS label, question, {} AS value FROM graded"
        brier = _means(database, plain.format("brier"), most=worst)
        log = _means(database, plain.format("log"))
        by_unit = "SELECT [arm, unit] AS label, question, crps AS value FROM graded WHERE crps >= 0"
        crps: dict[str, dict[str, Interval]] = defaultdict(dict)
        for (arm, unit), in_unit in sorted(_means(database, by_unit).items()):
            crps[arm][unit] = in_unit.interval
        paired = _means(database, PAIRED, least=-worst, most=worst)
        bins = database.sql(RELIABILITY).fetchall()
    questions = len({row.question for row in rows})
    warning = f"Only {count(questions, 'question')}: too few to tell skill from luck."
    return TrackRecord(
        arms=[
            ArmScore(
                arm=arm,
                forecasts=brier[arm,].forecasts,
                questions=brier[arm,].questions,
                brier=brier[arm,].interval,
                log=log[arm,].interval,
                crps=crps[arm],
            )
            for arm in arms
        ],
        differences=[
            Difference(arm=arm, against=other, forecasts=mean.forecasts, brier=mean.interval)
            for place, arm in enumerate(arms)
            for other in arms[place + 1 :]
            if (mean := paired.get((arm, other)))
        ],
        reliability=[
            Bin(arm=arm, forecasts=n, stated=round(stated, 4), happened=round(happened, 4))
            for arm, n, stated, happened in bins
        ],
        warnings=[warning] if questions < FEW_QUESTIONS else [],
    )


def each_score(rows: Sequence[Graded]) -> list[tuple[float, float]]:
    """The Brier and log scores, row by row."""
    with loaded(rows) as database:
        scores: list[tuple[float, float]] = database.sql(
            "SELECT round(brier, 6), round(log, 6) FROM graded ORDER BY rowid"
        ).fetchall()
    return scores


def crps_of(spread: Distribution, value: float) -> float:
    """The continuous ranked probability score: twice the mean pinball loss over all quantiles."""
    shares = [(step + 0.5) / CRPS_STEPS for step in range(CRPS_STEPS)]
    misses = [value - spread.quantile(share) for share in shares]
    return 2 * sum(m * (s - (m < 0)) for s, m in zip(shares, misses, strict=True)) / CRPS_STEPS


@contextmanager
def loaded(rows: Sequence[Graded]) -> Iterator[Any]:
    import duckdb

    # With one thread, sums are taken in one order and so come out the same.
    with duckdb.connect(config={"threads": 1, "enable_external_access": False}) as database:
        database.execute(LOAD, {"rows": json.dumps([row._asdict() for row in rows])})
        yield database


def _means(
    database: Any, values: str, least: float = 0, most: float = math.inf
) -> dict[tuple[str, ...], Mean]:
    """Each label's mean with its 95% interval, clustered by question."""
    from scipy.special import stdtrit

    found, rows = {}, database.sql(CLUSTERED.format(values)).fetchall()
    for label, forecasts, questions, mean, error in rows:
        low = high = None
        if error is not None:
            margin = float(stdtrit(questions - 1, 0.975)) * error
            low = round(max(mean - margin, least), 6)
            high = round(min(mean + margin, most), 6)
        interval = Interval(mean=round(mean, 6), low=low, high=high)
        found[tuple(label)] = Mean(forecasts, questions, interval)
    return found
