"""The precision and recall of the support check and of the contradiction check.

analyst_sentences.csv is model-labelled. Each row names its passages by a file and a phrase, and
gives a true sentence in an analyst's manner and a false one. Every second row is held out.
"""

import csv
import json
import tempfile
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from assets.common.assertions import Assertion, Excerpt
from assets.common.support import local_faults
from assets.research.drafts.sentence_index import SentenceIndex
from assets.research.ledgers.clashes import clashes
from benchmarks.measure import SHARED
from resources.documents.folders import ReadDocument
from resources.encoders import Encoders
from resources.storage.home import Home
from resources.text.words import stems
from schemas.base import sha256
from schemas.intake import Document

SHORTLISTED = 10
PASSAGE_SENTENCES = 3
with Path(__file__).with_name("analyst_sentences.csv").open(encoding="utf-8") as file:
    ANALYST_ROWS = list(csv.DictReader(file))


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


def document_at(path: Path) -> ReadDocument:
    """A document of the shared data, with the details in its folder's manifest."""
    entries = map(json.loads, path.with_name("manifest.jsonl").read_text().splitlines())
    entry, text = next(e for e in entries if e["file"] == path.name), path.read_text()
    details = {name: entry.get(name) for name in ("title", "publisher", "author", "published")}
    return ReadDocument(Document(name=path.name, sha256=sha256(text.encode()), **details), text)


def excerpt_at(reference: str) -> Excerpt:
    """The last sentence of a file that has a phrase, given as FILE:PHRASE."""
    path, _, phrase = reference.partition(":")
    sentences = SentenceIndex([document_at(SHARED / path)]).sentences
    return [sentence.excerpt for sentence in sentences if phrase in sentence.text][-1]


def analyst_sentences(encoders: Encoders) -> dict[str, str]:
    """How many are doubted by code and the NLI model, and how many rejected beyond appeal."""
    cases: dict[str, list[Assertion]] = defaultdict(list)
    for number, row in enumerate(ANALYST_ROWS):
        excerpts = tuple(map(excerpt_at, row["passages"].split("|")))
        for label in ("true", "false"):
            half = "held out" if number % 2 else "shaped on"
            cases[f"{label}, {half}"].append(Assertion(row[label], excerpts))
    found = {name: local_faults(own, encoders).values() for name, own in cases.items()}
    return {
        name: f"{sum(map(bool, faults))} of {len(faults)} flagged, "
        f"{sum(fault.is_final for fault in faults if fault)} finally"
        for name, faults in sorted(found.items())
    }


def are_supported(pairs: Sequence[tuple[str, str]], encoders: Encoders) -> list[bool]:
    assertions = [Assertion(claim, (Excerpt(passage),)) for claim, passage in pairs]
    faults = local_faults(assertions, encoders)
    return [faults[assertion] is None for assertion in assertions]


def measure(encoders: Encoders) -> dict[str, object]:
    wice, fever = rows("wice"), rows("fever_symmetric")
    long = [(row["claim"], best_passage(row, encoders)) for row in wice]
    short = [(row["claim"], row["evidence"]) for row in fever]
    supported = [row["label"] == "supported" for row in wice]
    refuted = [row["label"] == "REFUTES" for row in fever]
    found = clashes(short, encoders)
    agreeing = [case for case, is_supported in zip(long, supported, strict=True) if is_supported]
    return {
        "an analyst's sentences": analyst_sentences(encoders),
        "support on WiCE": scored(are_supported(long, encoders), supported),
        "support on FEVER-Symmetric": scored(
            are_supported(short, encoders), [not r for r in refuted]
        ),
        "contradiction on FEVER-Symmetric": scored(list(map(bool, found)), refuted),
        "contradiction that code confirms": scored(
            [bool(c and c.is_explicit) for c in found], refuted
        ),
        "false alarms on WiCE's supported claims": scored(
            list(map(bool, clashes(agreeing, encoders))), [False] * len(agreeing)
        ),
    }


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        print(json.dumps(measure(Encoders(Home(Path(folder)).store)), indent=2))
