"""How often a table is taken for a question's series, on model-labelled pairs."""

import csv
import json
import tempfile
from collections import Counter
from datetime import date
from pathlib import Path

from assets.intake.table_match import plain_matches
from resources.encoders import Encoders
from resources.storage.home import Home
from schemas.intake import YES_NO, Question


def is_taken(text: str, table: str, encoders: Encoders) -> bool:
    question = Question(text=text, as_of=date(2024, 8, 1), kind="number")
    if text.startswith("Will"):
        question = question.model_copy(update={"kind": "options", "options": YES_NO})
    return bool(plain_matches(question, [table], encoders))


def measure() -> dict[str, str]:
    taken: Counter[str] = Counter()
    cases: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as folder:
        (home := Home(Path(folder))).create()
        for row in csv.DictReader(Path(__file__).with_suffix(".csv").read_text().splitlines()):
            kind = f"{row['set']}, {row['truth']} number"
            cases[kind] += 1
            taken[kind] += is_taken(row["question"], row["table"], Encoders(home.store))
    return {kind: f"{taken[kind]} of {total} taken" for kind, total in cases.items()}


if __name__ == "__main__":
    print(json.dumps(measure(), indent=2))
