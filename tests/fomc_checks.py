"""What must hold of a pack on the real documents in ../shared/data/fomc-2024-09, on any model."""

import json
import re
from pathlib import Path

from tests.support import read_jsonl, shared


def ask_and_check(user, *arguments):
    data = shared("fomc-2024-09")
    asked = ("--file", data / "question.json", "--docs", data / "docs", "--depth", "quick")
    pack = Path(user.json("ask", *asked, *arguments)["pack"])
    assert user.json("verify", pack)["verified"]
    check_evidence(pack, data / "docs")
    check_actors(pack)
    check_voices(pack)
    actions = read_jsonl(pack / "simulation/actions.jsonl")
    assert {a["platform"] for a in actions if a["text"] and not a["failure"]} == {
        "twitter",
        "reddit",
    }
    return pack


def check_evidence(pack, docs):
    listed = {row["url"]: row for row in read_jsonl(docs / "manifest.jsonl")}
    sources = {source["source_id"]: source for source in read_jsonl(pack / "sources.jsonl")}
    everything = "".join(path.read_text() for path in pack.rglob("*") if path.is_file())
    later = [url for url, row in listed.items() if row["published"] > "2024-09-01"]
    assert len(later) == 3
    assert not any(url in everything for url in later)
    assert (
        "3 documents dated after the as-of date were kept out" in (pack / "report.md").read_text()
    )
    evidence = read_jsonl(pack / "evidence.jsonl")
    for passage in evidence:
        original = (docs / listed[sources[passage["source_id"]]["url"]]["file"]).read_text()
        assert original[passage["start"] : passage["end"]] == passage["quote"]
        assert not re.search(r"Return to text|[a-z]\.\d|^See https?:", passage["quote"])


def check_actors(pack):
    actors = json.loads((pack / "actors.json").read_text())["actors"]
    for surname in ("Powell", "Bowman", "Waller"):
        assert sum(surname in " ".join([a["name"], *a["aliases"]]) for a in actors) == 1


def check_voices(pack):
    """Each actor has only their own words."""
    said_by = authors_of_claims(pack)
    for actor in json.loads((pack / "actors.json").read_text())["actors"]:
        cells = [cell["claim_id"] for cell in actor["dimensions"].values() if cell["in_own_words"]]
        own = [*actor["own_claim_ids"], *cells]
        assert all(actor["name"] in said_by[claim_id] for claim_id in own)
        assert len(actor["dimensions"]) == (17 if actor["tier"] <= 2 else 0)


def authors_of_claims(pack):
    authors = {
        source["source_id"]: source["author"] for source in read_jsonl(pack / "sources.jsonl")
    }
    sources = {p["evidence_id"]: p["source_id"] for p in read_jsonl(pack / "evidence.jsonl")}
    return {
        c["claim_id"]: authors[sources[c["evidence_ids"][0]]]
        for c in read_jsonl(pack / "claims.jsonl")
    }


def check_choices(pack):
    """The evidence is mostly recent, and two who differ are shown to. It needs real models."""
    claims = [claim for claim in read_jsonl(pack / "claims.jsonl") if claim["key_question_id"]]
    assert sum(claim["published"] >= "2024-07-15" for claim in claims) > len(claims) / 2
    said_by = authors_of_claims(pack)
    disputes = [
        sorted(said_by[claim_id].split()[-1] for claim_id in found["claim_ids"])
        for found in read_jsonl(pack / "contradictions.jsonl")
        if found["between_actors"]
    ]
    assert ["Bowman", "Powell"] in disputes
    assert "Disputed points" in (pack / "report.md").read_text()
    assert "Where they differ" in (pack / "actor-dossier.md").read_text()
