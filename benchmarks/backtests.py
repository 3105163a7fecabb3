"""Accuracy: the blend on ForecastBench, and the local default's reading of real documents."""

import json
import sys
import tempfile
from collections import defaultdict
from pathlib import Path
from statistics import fmean

from benchmarks.measure import FORECASTLE, SHARED, measured
from resources.forecastbench import SERIES, read_forecastbench

DOCUMENTS = SHARED / "fomc-backtest"
BACKTESTS: dict[str, list[str | Path]] = {
    "forecastbench": [SHARED / "forecastbench", "--since", "2025-12-07"],
    "fomc": [DOCUMENTS / "questions.csv", "--docs", DOCUMENTS / "docs"],
}


def by_source(predictions: Path) -> dict[str, dict[str, float]]:
    """Each arm's Brier score on each source of ForecastBench's data series."""
    trials = [t for t in read_forecastbench(SHARED / "forecastbench") if t.group == SERIES]
    outcomes = {(t.question_id, str(t.question.as_of), str(t.due)): t.outcome for t in trials}
    errors: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for row in map(json.loads, predictions.read_text().splitlines()):
        if outcome := outcomes.get((row["id"], row["as_of"], row["resolves"])):
            source = row["id"].partition("/")[0]
            errors[source][row["arm"]].append((1 - row["probabilities"][outcome]) ** 2)
    return {
        source: {arm: round(fmean(own), 3) for arm, own in arms.items()}
        for source, arms in errors.items()
    }


def backtest(name: str) -> dict[str, object]:
    with tempfile.TemporaryDirectory() as folder:
        command = [FORECASTLE, "backtest", *BACKTESTS[name], "--out", Path(folder, "out"), "--json"]
        run = measured(command, {"FORECASTLE_HOME": folder, "FORECASTLE_MODEL": "local"})
        predictions = Path(folder, "out", "predictions.jsonl")
        sources = {"by_source": by_source(predictions)} if name == "forecastbench" else {}
    summary = json.loads(run.output)
    return {
        "seconds": round(run.seconds),
        "peak_gb": round(run.peak_gb, 2),
        "brier": {
            group: {arm["arm"]: arm["brier"] for arm in record["arms"]}
            for group, record in summary["groups"].items()
        },
        "ensembles": summary["groups"]["all"]["ensembles"],
        "usage": summary["usage"],
        **sources,
    }


if __name__ == "__main__":
    figures = {name: backtest(name) for name in sys.argv[1:] or BACKTESTS}
    print(json.dumps({**figures}, indent=2))
