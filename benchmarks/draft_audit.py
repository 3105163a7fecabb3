"""`audit` on labelled claims: each is a draft, and what it cites are the only documents."""

import json
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

from assets.research.drafts.sentence_index import SentenceIndex
from assets.research.drafts.statement_check import check_statement
from benchmarks.claim_checks import ANALYST_ROWS, document_at, rows
from benchmarks.measure import SHARED
from resources.documents.folders import ReadDocument
from resources.encoders import Encoders
from resources.storage.home import Home
from schemas.base import sha256
from schemas.intake import Document


def verdict(claim: str, page: str, encoders: Encoders) -> str:
    document = Document(name="page", sha256=sha256(page.encode()), title="")
    return check_statement(claim, SentenceIndex([ReadDocument(document, page)]), encoders).verdict


def measure(encoders: Encoders) -> dict[str, Counter[str]]:
    found: dict[str, Counter[str]] = defaultdict(Counter)
    for row in rows("wice"):
        found[f"WiCE {row['label']}"][
            verdict(row["claim"], "\n\n".join(row["evidence"]), encoders)
        ] += 1
    for row in rows("fever_symmetric"):
        found[f"FEVER-Symmetric {row['label']}"][
            verdict(row["claim"], row["evidence"], encoders)
        ] += 1
    for row in ANALYST_ROWS:
        paths = dict.fromkeys(cited.partition(":")[0] for cited in row["passages"].split("|"))
        index = SentenceIndex(document_at(SHARED / path) for path in paths)
        for name, text in (("true", row["true"]), (f"wrong: {row['error']}", row["false"])):
            found[f"An analyst's, {name}"][check_statement(text, index, encoders).verdict] += 1
    return dict(sorted(found.items()))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        print(json.dumps(measure(Encoders(Home(Path(folder)).store)), indent=2))
