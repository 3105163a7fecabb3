"""Checks what the report says: each line is a quotation, a supported sentence, or one of ours."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from assets.publication.auditing.lines import Line
from assets.publication.grounding.hypotheticals import hypothetical_fault
from assets.publication.grounding.prose_lint import lint_error
from assets.publication.grounding.sentence_check import Checker
from assets.publication.layout.editions import Edition
from assets.publication.layout.extracts import STATE
from assets.publication.stored_disclosures import disclosures_in
from schemas.research import Source
from schemas.synthesis import Statement


def misquotations(lines: Sequence[Line], edition: Edition) -> Iterator[str]:
    """Checks each quotation and its credit against the passage that it cites."""
    w, passages = edition.wording, edition.passages
    for line, following in pairwise([*lines, *lines[:1]]):
        cited = passages.get(line.citations[0]) if line.citations else None
        if cited and line.phrase and "origin" in line.phrase.slots:
            origin = " ".join(w.translate(cited.claim.origin).split())
            quoted = re.search("“(.*)”$", line.words.partition(origin)[2])
            if not (quoted and quoted[1] in cited.quote):
                yield f"Those are not the words of {line.phrase.slots['origin']}."
        is_a_figure = line.part.label == STATE and line.column == "Latest value" and line.citations
        if is_a_figure and not (cited and line.words.strip("“”") in cited.quote):
            yield f"The value of “{line.row[:60]}” is not in its passage."
        if line.kind != "quote":
            continue
        if not cited or line.words != f"“{cited.quote}”":
            yield f"These are not the words of a cited passage: {line.words[:60]}"
            continue
        credit = (following.words if following.kind == "credit" else "").removeprefix("— ")
        origin, title = (" ".join(t.split()) for t in (cited.claim.origin, cited.source.title))
        wanted = title if origin == title else f"{w.translate(origin)} · {title}"
        has_date = f"· {w.date(cited.claim.published)}" in credit
        if not (credit.startswith(f"{wanted} · ") and has_date):
            yield f"{cited.claim.claim_id} is not credited to its speaker, source and date."


def uncited(lines: Sequence[Line], edition: Edition) -> Iterator[str]:
    """Finds sentences with no citation, other than our own phrases, notes and sources."""
    files, w = edition.files, edition.wording
    notes = {w.note(note) for note in disclosures_in(files)}
    notes |= {w.translate(assumption.text) for assumption in edition.plan.assumptions}
    known = {" ".join(note.split()) for note in notes}
    titles = tuple(f"{' '.join(s.title.split())} · " for s in files.rows("sources.jsonl", Source))
    if not (edition.series_figures or any(line.citations for line in lines)):
        yield "The report cites nothing."
    for line in lines:
        is_a_source = line.part.label == "Sources" and line.words.startswith(titles)
        needs_one = line.is_prose or (line.phrase and line.phrase.slots.keys() & {"one", "sign"})
        if needs_one and not (line.citations or line.written or line.words in known or is_a_source):
            yield f"A sentence has no citation: {line.words[:60]}"


def unsupported(lines: Sequence[Line], edition: Edition, checker: Checker) -> Iterator[str]:
    """Finds cited lines that say more than their passages do."""
    citing = [one for one in lines if one.citations and edition.passages.keys() >= {*one.citations}]
    said = [
        line.written or Statement(text=line.words, claim_ids=line.citations, is_claim=False)
        for line in lines
        if line.written or (line in citing and line.is_prose and line.words)
    ]
    found = list(zip([statement.text for statement in said], checker.faults(said), strict=True))
    found += [(line.words, _phrase_fault(line, edition, checker)) for line in citing]
    return (f"{fault} ({text[:60]})" for text, fault in found if fault)


def _phrase_fault(line: Line, edition: Edition, checker: Checker) -> str | None:
    """Checks the slots of one of our phrases by code alone: no passage entails a signpost."""
    slots, passages = line.phrase.slots if line.phrase else {}, checker.passages_of(line.citations)
    origins = [" ".join(edition.wording.translate(p.claim.origin).split()) for p in passages]
    if "origin" in slots:  # a quotation, which has a check of its own
        return None
    if "one" in slots and not all(origin in line.words for origin in origins):
        return "Those are not the speakers of its passages."
    if "sign" not in slots:
        return None
    if slots["sign"] not in {" ".join(post.sign.split()) for post in edition.prose.signposts}:
        return "It is not a signpost that was written for this report."
    language = edition.wording.language
    return hypothetical_fault(slots["sign"], list(checker.passages), checker, language)


def lint_errors(lines: Sequence[Line], edition: Edition, checker: Checker) -> Iterator[str]:
    """Finds placeholders, tool calls and the wrong language in all that a model wrote."""
    w = edition.wording
    asked = {w.translate(question.text) for question in edition.plan.every_question}
    for line in lines:
        is_title = line.kind == "heading" and line.part.level > 1 and not line.part.label
        is_written = (line.is_prose and line.citations) or (is_title and line.words not in asked)
        slots = line.phrase.slots if line.phrase else {}
        text = line.words if is_written else "origin" not in slots and slots.get("sign")
        text = line.written.text if line.written else text
        if text and (error := lint_error(text, w.language, checker.passages_of(line.citations))):
            yield f"{error} ({text[:60]})"
