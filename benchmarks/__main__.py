"""Runs the benchmarks, or those named, one at a time, and writes their figures to one file."""

import json
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from benchmarks.measure import machine

OUT = Path("benchmarks.json")
# judge_audit is left out, since it needs a pack and a model of the user's own.
BENCHMARKS = (
    *("local_run", "hosted_run", "more_documents", "web_pages", "claim_checks", "draft_audit"),
    *("planted_faults", "backtests", "large_simulation", "large_graph", "watchlist", "workers"),
    *("large_documents", "later_parts", "event_log", "reading", "local_forecast", "series"),
    *("series_constants", "table_matches", "app_pages", "speed", "embedder", "installation"),
)


def main(names: list[str]) -> int:
    figures, failed = {}, []
    with suppress(FileNotFoundError):
        figures = json.loads(OUT.read_text()) if names else {}
    for name in names or BENCHMARKS:
        print(f"Running {name}", file=sys.stderr)
        run = subprocess.run([sys.executable, "-m", f"benchmarks.{name}"], stdout=subprocess.PIPE)
        failed += [name] * bool(run.returncode)
        figures[name] = {"failed": run.returncode} if run.returncode else json.loads(run.stdout)
        OUT.write_text(json.dumps({"machine": machine()} | figures, indent=2) + "\n")
    print(f"Wrote {OUT}." + f" These failed: {', '.join(failed)}." * bool(failed))
    return bool(failed)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
