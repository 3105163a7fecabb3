"""Plants one fault at a time in good reports on the real FOMC documents, and audits each.

paraphrases.csv is model-labelled. Each row gives a passage by its offsets, a true paraphrase, a
negation, a distortion with no negative word, a sound judgment, and a new fact dressed as a
judgment. The check was shaped on the odd rows alone.
"""

import csv
import json
import re
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from assets.publication.auditing.audit import problems_in
from assets.publication.findings import Findings
from assets.publication.grounding.sentence_check import Checker
from assets.publication.layout.assembly import write_report
from assets.publication.layout.editions import editions_of
from assets.publication.layout.extracts import FOR
from assets.publication.layout.page import render_page
from assets.research.candidates import Candidate
from assets.research.ledgers.claim_writer import quoted_claim
from benchmarks.measure import ask_on_real_documents, measured, standin_environment
from resources.encoders import Encoders
from resources.storage.home import Home
from resources.storage.key_folder import KeyFolder
from resources.storage.pack_files import PackFiles
from resources.storage.store import Store
from resources.text.sentences import Span
from schemas.ledgers import Review
from schemas.prose import Section, quoting
from schemas.research import Claim
from schemas.synthesis import Statement
from tests.standin import StandIn
from tests.support import findings_of

ROWS = list(csv.DictReader(Path(__file__).with_name("paraphrases.csv").read_text().splitlines()))
SPEAKERS = ("Powell", "Bowman", "Waller", "Cook", "Kugler", "Jefferson")
OF_MEANING = ("negation", "distortion", "wrong citation")


def with_passages(findings: Findings, store: Store) -> tuple[Findings, list[Claim]]:
    """Whichever passages research chose, these are accepted too."""
    passages, claims = [], []
    for row in ROWS:
        source = next(s for s in findings.sources.values() if f"/{row['page']}." in (s.url or ""))
        span = Span(int(row["start"]), int(row["end"]))
        quote = store.text(source.sha256)[span.start : span.end]
        passages.append(Candidate(source, span, quote).as_passage(None, store, Encoders(store)))
        claims.append(quoted_claim(passages[-1], source))
    accepted = [Review(claim_id=c.claim_id, decision="accepted", reason="Quoted.") for c in claims]
    reviews, lane = findings.claim_reviews, findings.actor_lane
    more = {
        "reviews": (*reviews.reviews, *accepted),
        "replacements": (*reviews.replacements, *claims),
    }
    ids = {claim.claim_id for claim in claims}
    standing = tuple(row for row in findings.closures.dispositions if row.claim_id not in ids)
    return replace(
        findings,
        closures=findings.closures.model_copy(update={"dispositions": standing}),
        actor_lane=lane.model_copy(update={"passages": (*lane.passages, *passages)}),
        claim_reviews=reviews.model_copy(update=more),
    ), claims


def report_with(statement: Statement, findings: Findings, store: Store) -> PackFiles:
    prose = findings.report_prose
    section = Section(role="detail", title="A further point", statements=(statement,))
    prose = prose.model_copy(update={"sections": (*prose.sections, section)})
    return PackFiles.drafted(write_report(replace(findings, report_prose=prose), store), store)


def is_flagged(files: PackFiles, encoders: Encoders, was: str = "", now: str = "") -> bool:
    """The page is made again from the spoilt Markdown, so that it cannot give the fault away."""
    before, heading, after = files.text("report.md").partition("### A further point")
    if was in after.partition("###")[0]:
        markdown = before + heading + after.replace(was, now, 1)
    else:
        markdown = before.replace(was, now, 1) + heading + after
    assert (markdown != files.text("report.md")) == bool(was)
    contents = {**files.contents, "report.md": markdown.encode()}
    edition = editions_of(PackFiles(contents))["en"]
    contents["report.html"] = render_page(edition).encode()
    problems = problems_in(edition, Checker.of(edition.files, encoders))
    return any(problem for found in problems.values() for problem in found)


def common_faults(text: str, claim: Claim, other: Claim) -> Iterator[tuple[str, str, str]]:
    """Each as its kind, the words that were there, and those put in their place."""
    if number := re.search(r"(?<![\w-])\d+\b|\b(two|three|five)\b", text):
        changed = str(int(number[0]) + 1) if number[0].isdigit() else "seven"
        yield "changed number", text, text[: number.start()] + changed + text[number.end() :]
    yield "wrong citation", claim.claim_id, other.claim_id


def paraphrase_faults(row: dict[str, str], number: int) -> Iterator[tuple[str, str, str]]:
    text = row["paraphrase"]
    yield "negation", text, row["negated"]
    yield "distortion", text, row["distorted"]
    if speaker := next((name for name in SPEAKERS if name in text), None):
        other = [name for name in SPEAKERS if name != speaker][number % (len(SPEAKERS) - 1)]
        yield "swapped speaker", text, text.replace(speaker, other)
    if number % 4 == 0:
        yield "invented quote", text, f"{text[:-1]}, calling it “a settled matter”."
    if number % 4 == 1:
        yield "probability", text, f"{text[:-1]}, which puts the odds at {61 + number}%."


def quote_faults(claim: Claim, markdown: str, number: int) -> Iterator[tuple[str, str, str]]:
    yield "swapped speaker", f"**{claim.origin}**", "**Vice Chair for Supervision Michael S. Barr**"
    yield "invented quote", claim.text, f"{claim.text} The matter is settled."
    if verb := re.search(r" (is|will|has|have|are|would) (?!not)", claim.text):
        yield "negation", claim.text, claim.text.replace(verb[0], f"{verb[0]}not ", 1)
    opening = markdown.partition(f"## {FOR.partition('{')[0]}")[0]
    lines = [line for line in opening.split("\n") if re.search(r"\d%", line)]
    line = lines[number % len(lines)]
    odds = list(re.finditer(r"\d+(?=%)", line))
    chosen = odds[number // len(lines) % len(odds)]
    yield "probability", line, f"{line[: chosen.start()]}{int(chosen[0]) + 1}{line[chosen.end() :]}"


def measure(findings: Findings, store: Store) -> dict[str, list[bool]]:
    findings, claims = with_passages(findings, store)
    flagged, encoders = defaultdict[str, list[bool]](list), Encoders(store)
    for number, (row, claim) in enumerate(zip(ROWS, claims, strict=True)):
        # The same speaker's where there is one, so that no name gives it away.
        others = [*claims[number + 1 :], *claims[:number]]
        other = next((c for c in others[2:] if c.origin == claim.origin), others[0])
        written = Statement(text=row["paraphrase"], claim_ids=(claim.claim_id,), is_claim=False)
        quoted, reworded = (
            report_with(s, findings, store) for s in (quoting(claim.claim_id), written)
        )
        flagged["untouched quotes"].append(is_flagged(quoted, encoders))
        faults = [
            *common_faults(claim.text, claim, other),
            *quote_faults(claim, quoted.text("report.md"), number),
        ]
        for kind, *edit in faults:
            flagged[f"mechanical, in quotes and tables: {kind}"].append(
                is_flagged(quoted, encoders, *edit)
            )
        half = "shaped on" if number % 2 == 0 else "held out"
        checker = Checker.of(quoted, encoders)
        for name, column in (("sound judgments", "judgment"), ("dressed facts", "dressed_fact")):
            judged = written.model_copy(update={"text": row[column], "kind": "judgment"})
            flagged[f"{name}, {half}"].append(any(checker.faults([judged])))
        flagged[f"untouched paraphrases, {half}"].append(
            is_false_alarm := is_flagged(reworded, encoders)
        )
        if is_false_alarm:  # a fault in it would be flagged for the wrong reason
            continue
        for kind, *edit in [
            *common_faults(written.text, claim, other),
            *paraphrase_faults(row, number),
        ]:
            name = f"meaning, {half}" if kind in OF_MEANING else "mechanical, in paraphrases"
            flagged[f"{name}: {kind}"].append(is_flagged(reworded, encoders, *edit))
    return flagged


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, StandIn() as server:
        run = measured(ask_on_real_documents("quick"), standin_environment(Path(folder), server))
        home = Home(Path(folder))
        results = measure(findings_of(KeyFolder(home, json.loads(run.output)["key"])), home.store)
    shares = {name: f"{sum(own)} of {len(own)}" for name, own in sorted(results.items())}
    print(json.dumps({"flagged": shares}, indent=2))
