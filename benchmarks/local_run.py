"""A `quick` run on the default local model in an empty home, and then the same command again."""

import json
import sys
import tempfile
from pathlib import Path
from statistics import median

from benchmarks.measure import FORECASTLE, ask_on_real_documents, measured, timed
from resources import encoders
from resources.downloads import download
from resources.llm.local import converted_model
from resources.llm.names import DEFAULT_CHECKPOINT

RERUNS = 9


def main() -> None:
    for repository in (
        encoders.EMBEDDER,
        encoders.RERANKER,
        encoders.NAME_FINDER,
        encoders.CHECKER,
        encoders.SCREENER,
    ):
        download(repository)
    converted_model(DEFAULT_CHECKPOINT)
    ask = ask_on_real_documents("quick")
    with tempfile.TemporaryDirectory() as home:
        env = {"FORECASTLE_HOME": home, "FORECASTLE_MODEL": "local"}
        first = measured([sys.executable, "-m", "benchmarks.inference_clock", *ask[1:]], env)
        in_models = float(Path(home, "seconds-in-models").read_text())
        result = json.loads(first.output)
        builds = json.loads(Path(result["pack"], "provenance.json").read_text())["builds"]
        rendering = builds["report"]["seconds"] + sum(
            timed([FORECASTLE, "export", result["key"], "--format", form, "--out", home], env)
            for form in ("pdf", "brief")
        )
        # In turns, so that a busy spell on the machine slows both alike.
        pairs = [
            (timed(ask, env), timed([sys.executable, "-c", "import dagster"], env))
            for _ in range(RERUNS)
        ]
        explaining = {
            verb: round(median(timed([FORECASTLE, verb, *keys], env) for _ in range(RERUNS)), 2)
            for verb, keys in (("why", [result["key"]]), ("diff", [result["key"]] * 2))
        }
        again = json.loads(measured(ask, env).output)
    rerun, import_dagster = (median(column) for column in zip(*pairs, strict=True))
    figures = {
        "seconds": round(first.seconds),
        "peak_gb": round(first.peak_gb, 2),
        "seconds_in_models": round(in_models),
        "seconds_outside_models": round(first.seconds - in_models),
        "seconds_rendering": round(rendering, 1),
        "usage": result["usage"],
        "slow_assets": {name: b["seconds"] for name, b in builds.items() if b["seconds"] >= 1},
        "rerun_model_calls": again["usage"]["model_calls"],
        "rerun_seconds": round(rerun, 2),
        "import_dagster_seconds": round(import_dagster, 2),
        "seconds_to_explain": explaining,
        "rerun_ratio": round(rerun / import_dagster, 2),
    }
    print(json.dumps(figures, indent=2))


if __name__ == "__main__":
    main()
