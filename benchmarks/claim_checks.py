"""The precision and recall of the support check and of the contradiction check."""

import json
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from assets.common.support import Case, faults
from assets.research.ledgers.clashes import clashes
from benchmarks.measure import SHARED
from resources.encoders import Encoders
from resources.storage.home import Home
from resources.text.words import stems

SHORTLISTED = 10
PASSAGE_SENTENCES = 3


def rows(name: str) -> list[dict[str, Any]]:
    return [
        json.loads(line) for line in (SHARED / "claims" / f"{name}.jsonl").read_text().splitlines()
    ]


def best_passage(row: dict[str, Any], encoders: Encoders) -> str:
    """Found by ranking, as in a run. The labels of the supporting sentences are not used."""
    claim, sentences = row["claim"], list(dict.fromkeys(row["evidence"]))
    likely = sorted(sentences, key=lambda s: -len(stems(s) & stems(claim)))[:SHORTLISTED]
    ranks = dict(zip(likely, encoders.rank(claim, likely), strict=True))
    best = sorted(likely, key=ranks.__getitem__)[-PASSAGE_SENTENCES:]
    return " ".join(sentence for sentence in sentences if sentence in best)


def scored(said: Sequence[bool], true: Sequence[bool]) -> dict[str, float | None]:
    right = sum(map(min, said, true))
    return {
        "cases": len(true),
        "true": sum(true),
        "flagged": sum(said),
        "rightly": right,
        "precision": round(right / sum(said), 2) if any(said) else None,
        "recall": round(right / sum(true), 2) if any(true) else None,
    }


def measure(encoders: Encoders) -> dict[str, object]:
    wice, fever = rows("wice"), rows("fever_symmetric")
    long = [Case(row["claim"], best_passage(row, encoders)) for row in wice]
    short = [Case(row["claim"], row["evidence"]) for row in fever]
    supported = [row["label"] == "supported" for row in wice]
    refuted = [row["label"] == "REFUTES" for row in fever]
    found = clashes([case[:2] for case in short], encoders)
    agreeing = [
        case[:2] for case, is_supported in zip(long, supported, strict=True) if is_supported
    ]
    return {
        "support on WiCE": scored([not fault for fault in faults(long, encoders)], supported),
        "support on FEVER-Symmetric": scored(
            [not fault for fault in faults(short, encoders)], [not r for r in refuted]
        ),
        "contradiction on FEVER-Symmetric": scored(list(map(bool, found)), refuted),
        "contradiction that code confirms": scored(
            [bool(c and c.is_plain) for c in found], refuted
        ),
        "false alarms on WiCE's supported claims": scored(
            list(map(bool, clashes(agreeing, encoders))), [False] * len(agreeing)
        ),
    }


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        print(json.dumps(measure(Encoders(Home(Path(folder)).store)), indent=2))
