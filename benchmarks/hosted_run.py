"""Calls and tokens for each stage, counted at the stand-in server, and what its latency costs."""

import json
import shutil
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

from benchmarks.measure import ask_on_real_documents, measured, standin_environment, timed
from tests.standin import StandIn
from tests.standin.answers import task_of

STAGES = {
    **dict.fromkeys(
        ("Plan", "Search", "Notes", "Conflicts", "Cast", "Profile", "Marks", "Writing"), "research"
    ),
    **dict.fromkeys(("Reading", "Coverage"), "reading"),
    "SupportRulings": "checking",
    **dict.fromkeys(("Design", "Extraction"), "knowledge"),
    **dict.fromkeys(("tools", "Stances"), "simulation"),
    **dict.fromkeys(("Frame", "Estimate", "Leans"), "forecast"),
    **dict.fromkeys(("Argument", "Mended", "Interviews", None), "publication"),
}
INPUT_TOKEN_BUDGETS = {"quick": 100_000, "standard": 250_000}
LATENCY_SECONDS = 1
PAIRS = 3


def tokens(depth: str, home: Path) -> dict[str, object]:
    with StandIn() as server:
        ask, env = ask_on_real_documents(depth), standin_environment(home, server)
        estimate = json.loads(measured([*ask, "--dry-run"], env).output)["estimate"]
        measured(ask, env)
    by_stage: dict[str, Counter[str]] = defaultdict(Counter)
    for exchange in server.exchanges:
        by_stage[STAGES[task_of(exchange.request)]].update(exchange.response.body["usage"], calls=1)
    return {
        "by_stage": by_stage,
        "total": server.usage,
        "input_token_budget": INPUT_TOKEN_BUDGETS[depth],
        "estimated": estimate["by_stage"],
    }


def seconds_at(latency: float, warm_home: Path) -> tuple[float, int]:
    """With the documents already embedded, whose varying time would hide the difference."""
    with tempfile.TemporaryDirectory() as folder, StandIn(latency=latency) as server:
        shutil.copytree(warm_home / "store" / "readings", Path(folder, "store", "readings"))
        seconds = timed(
            ask_on_real_documents("standard"), standin_environment(Path(folder), server)
        )
    return seconds, len(server.exchanges)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        figures = {depth: tokens(depth, Path(folder, depth)) for depth in INPUT_TOKEN_BUDGETS}
        added = []
        for _ in range(PAIRS):
            prompt, _ = seconds_at(0, Path(folder, "standard"))
            slow, calls = seconds_at(LATENCY_SECONDS, Path(folder, "standard"))
            added.append(round((slow - prompt) / calls, 3))
    print(json.dumps({**figures, "seconds_added_for_each_call": added}, indent=2))


if __name__ == "__main__":
    main()
