"""Extraction and dating on saved pages with known text and dates, beside plain trafilatura."""

import json
from collections import Counter
from collections.abc import Callable
from pathlib import Path

from benchmarks.measure import SHARED
from resources.documents.folders import ReadDocument, read_documents

Read = Callable[[Path], tuple[str, str]]


def read_by_forecastle(file: Path) -> tuple[str, str]:
    (found,) = read_documents([str(file)])
    is_read = isinstance(found, ReadDocument)
    return (found.text, str(found.document.published)) if is_read else ("", "")


def read_by_trafilatura(file: Path) -> tuple[str, str]:
    import trafilatura

    data = file.read_bytes()
    return trafilatura.extract(data) or "", trafilatura.extract_metadata(data).date or ""


def score(read: Read, folder: Path) -> Counter[str]:
    found: Counter[str] = Counter()
    for row in map(json.loads, (folder / "manifest.jsonl").read_text().splitlines()):
        text, day = read(folder / row["file"])
        for kind, field in (("wanted", "must_contain"), ("unwanted", "must_not_contain")):
            found[f"{kind}_snippets"] += sum(snippet in text for snippet in row.get(field) or ())
            found[f"of_{kind}"] += len(row.get(field) or ())
        found["right_dates"] += day == row.get("published")
        found["of_dates"] += bool(row.get("published"))
    return found


if __name__ == "__main__":
    encoders = {"forecastle": read_by_forecastle, "trafilatura": read_by_trafilatura}
    print(
        json.dumps({n: score(read, SHARED / "webpages") for n, read in encoders.items()}, indent=2)
    )
