"""Whether the facts that matter reach a prompt at `standard`, on three sets of long documents.

The facts are model-labelled, and were listed before the first run. The set on Python needs
Debian's package python3.11-doc.
"""

import json
import shutil
import tempfile
from pathlib import Path

from benchmarks.measure import SHARED
from tests.standin import StandIn
from tests.support import User, read_jsonl

RELEASE_NOTES = Path("/usr/share/doc/python3.11/html/_sources/whatsnew")
RELEASES = {
    "3.6": "2016-12-23",
    "3.7": "2018-06-27",
    "3.8": "2019-10-14",
    "3.9": "2020-10-05",
    "3.10": "2021-10-04",
    "3.11": "2022-10-24",
}
UNRELATED_PAGES = 60


def fomc(folder: Path) -> tuple[list[object], list[str]]:
    data = SHARED / "fomc-2024-09"
    return ["--file", data / "question.json", "--docs", data / "docs"], [
        *("4.3 percent", "170,000", "818,000", "ease policy at the next meeting"),
        *("do not seek or welcome", "elevated layoffs", "one employment and one inflation report"),
    ]


def aircraft(folder: Path) -> tuple[list[object], list[str]]:
    """A proposed rule in the Federal Register, among web pages on other things."""
    shutil.copy(SHARED / "documents" / "federal-register-2020-17221.pdf", folder)
    for row in read_jsonl(SHARED / "claims" / "wice.jsonl")[:UNRELATED_PAGES]:
        (folder / f"{row['id']}.txt").write_text("\n\n".join(row["evidence"]))
    question = "Will the FAA let the Boeing 737 MAX return to service by 31 December 2020?"
    return [question, "--docs", folder, "--as-of", "2020-08-15", "--assume-date", "2020-08-01"], [
        *("September 21, 2020", "plans to amend the Emergency Order of Prohibition"),
        *("operational readiness flight", "189 fatalities", "157 fatalities"),
        *("unprecedented length of time", "Flight Standardization Board"),
    ]


def python(folder: Path) -> tuple[list[object], list[str]]:
    for version, day in RELEASES.items():
        shutil.copy(RELEASE_NOTES / f"{version}.rst.txt", folder / f"{day}-python-{version}.txt")
    question = "Will Python 3.12 ship without the distutils package by 31 October 2023?"
    return [question, "--docs", folder, "--as-of", "2023-01-15"], [
        *("to be removed in Python 3.12", "completely replaced by third-party packages"),
        *("entire distutils package", "bdist_msi", "no plans to migrate"),
        *("Deprecate distutils module", "bdist_wininst"),
    ]


def measure(documents) -> dict[str, object]:
    with tempfile.TemporaryDirectory() as folder, StandIn() as server:
        user, docs = User(Path(folder), server.url), Path(folder, "long")
        docs.mkdir()
        arguments, facts = documents(docs)
        user.run("forecastle", "ask", *arguments, "--depth", "standard", "--research-only")
    sent = " ".join(m["content"] for e in server.exchanges for m in e.request["messages"])
    missed = [fact for fact in facts if fact not in " ".join(sent.split())]
    return {"facts": len(facts), "missed": missed, **server.usage}


if __name__ == "__main__":
    print(json.dumps({one.__name__: measure(one) for one in (fomc, aircraft, python)}, indent=2))
