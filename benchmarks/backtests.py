"""Accuracy: the blend on ForecastBench, and the local default's reading of real documents."""

import json
import sys
import tempfile
from pathlib import Path

from benchmarks.measure import FORECASTLE, SHARED, measured

DOCUMENTS = SHARED / "fomc-backtest"
BACKTESTS: dict[str, list[str | Path]] = {
    "forecastbench": [SHARED / "forecastbench", "--since", "2025-12-07"],
    "fomc": [DOCUMENTS / "questions.csv", "--docs", DOCUMENTS / "docs"],
}


def backtest(name: str) -> dict[str, object]:
    with tempfile.TemporaryDirectory() as folder:
        command = [FORECASTLE, "backtest", *BACKTESTS[name], "--out", Path(folder, "out"), "--json"]
        run = measured(command, {"FORECASTLE_HOME": folder, "FORECASTLE_MODEL": "local"})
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
    }


if __name__ == "__main__":
    figures = {name: backtest(name) for name in sys.argv[1:] or BACKTESTS}
    print(json.dumps({**figures}, indent=2))
