"""How well a later record is told from a scheduled date, on model-labelled rows and sentences."""

import csv
import json
import tempfile
from collections import Counter
from datetime import date
from pathlib import Path

from assets.common.as_of.cuts import cut_to_as_of
from resources.encoders import Encoders
from resources.storage.home import Home
from schemas.intake import Document

WRITTEN, AS_OF, LATER = date(2024, 3, 1), date(2024, 3, 14), "28 March 2024"


def is_cut(form: str, words: str, encoders: Encoders) -> bool:
    part = f"date = {LATER}; event = {words}" if form == "row" else words.format(LATER)
    text = encoders.store.put(f"Nothing has been decided.\n\n{part}\n".encode())
    note = Document(name="note", title="note", sha256=text, published=WRITTEN, dated_by="text")
    return bool(cut_to_as_of(AS_OF, note, encoders).later_parts)


def measure() -> dict[str, str]:
    cut: Counter[str] = Counter()
    cases: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as folder:
        (home := Home(Path(folder))).create()
        for row in csv.DictReader(Path(__file__).with_suffix(".csv").read_text().splitlines()):
            kind = f"{row['set']}, {row['truth']} {row['form']}s"
            cases[kind] += 1
            cut[kind] += is_cut(row["form"], row["text"], Encoders(home.store))
    return {kind: f"{cut[kind]} of {total} cut" for kind, total in cases.items()}


if __name__ == "__main__":
    print(json.dumps(measure(), indent=2))
