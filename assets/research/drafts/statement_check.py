"""Checks a draft's statements against the documents, with the support checker."""

import re
from collections.abc import Iterator, Sequence

from assets.common import support
from assets.common.assertions import Assertion
from assets.common.entailment import clauses_of
from assets.common.terms import is_figure, terms_of
from assets.research.drafts.conflicts import find_conflict
from assets.research.drafts.sentence_index import Sentence, SentenceIndex, all_sentences
from resources.encoders import Encoders
from resources.runtime.progress import track
from resources.text.plain import plain
from schemas.draft_audit import AuditedStatement, Finding

MIN_TERMS = 2
HEADING_WORDS = 6
SHOWN_PASSAGES = 3
MIN_PARTIAL_SHARE = 0.6

_NOT_PROSE = re.compile(
    r"\A---\n(?s:.*?)\n---$|^```(?s:.*?)^```|^#+ .*|^\|.*\n[ |:-]*---[ |:-]*$|^.+\n(===+|---+)$"
    r"|^\W*(To|From|Cc|Date|Subject|Re|Title|Author)\W{0,2}:.*",
    re.MULTILINE,
)
_BULLET_OR_CITATION = re.compile(r"^\s*(?:[-*+•>]|\d{1,3}[.)])\s+|\s?\[(?:claim:\w+|\^?\d{1,3})\]")
ADVICE: dict[Finding, str | None] = {
    "supported": None,
    "partial": "Find a source for the unsupported parts, or cut them.",
    "unsupported": "Find a source for it, or mark it as your own view.",
    "contradicted": "Correct it: the first passage says otherwise.",
}


def statements_in(draft: str) -> Iterator[str]:
    """The draft's sentences that assert something: no headings, questions or code."""
    body = _NOT_PROSE.sub("", draft)
    for start, end in all_sentences(body):
        raw = body[start:end]
        text = plain(_BULLET_OR_CITATION.sub("", raw))
        is_alone = f"\n\n{raw}\n" in f"\n\n{body}" and body[end:].strip() and text == raw
        is_heading = is_alone and len(text.split()) <= HEADING_WORDS and text[-1:].isalpha()
        if len(terms_of(text)) >= MIN_TERMS and not (is_heading or text.endswith(("?", "？"))):
            yield text


def check_statements(
    texts: Sequence[str], index: SentenceIndex, encoders: Encoders
) -> list[AuditedStatement]:
    """Checks all their clauses together first, which is faster and leaves the rulings cached."""
    finding = track(texts, "Finding passages", len(texts))
    clauses = [clause for text in finding for clause in cited_clauses(text, index, encoders)]
    support.local_faults(clauses, encoders)
    checking = track(texts, "Checking statements", len(texts))
    return [check_statement(text, index, encoders) for text in checking]


def cited_clauses(text: str, index: SentenceIndex, encoders: Encoders) -> list[Assertion]:
    """The statement's clauses, each with the sentences most likely to support it."""
    nearest = [sentence for sentence, _ in index.nearest(text, encoders)]
    return [_cited(clause, nearest, index) for clause in clauses_of(text) if nearest]


def check_statement(text: str, index: SentenceIndex, encoders: Encoders) -> AuditedStatement:
    """Checks it clause by clause, so as to name the parts that no sentence supports."""
    nearest = [sentence for sentence, _ in index.nearest(text, encoders)]
    clauses = cited_clauses(text, index, encoders)
    unsupported = [clause.text for clause in clauses if support.local_fault(clause, encoders)]
    may_hold_whole = unsupported and len(clauses) > 1
    if may_hold_whole and not support.local_fault(_cited(text, nearest, index), encoders):
        unsupported = []
    conflicts = (find_conflict(text, clause, nearest, encoders) for clause in unsupported)
    nearby = {term for s in nearest for near in index.around(s) for term in near.terms}
    verdict: Finding = "unsupported"
    if conflict := next(filter(None, conflicts), None):
        verdict, nearest = "contradicted", list(dict.fromkeys([conflict.sentence, *nearest]))
    elif clauses and not unsupported:
        verdict = "supported"
    elif len(terms_of(text) & nearby) >= MIN_PARTIAL_SHARE * len(terms_of(text)) > 0:
        verdict = "partial"
    return AuditedStatement(
        text=text,
        verdict=verdict,
        passages=tuple(sentence.quoted for sentence in nearest[:SHOWN_PASSAGES]),
        unsupported_parts=tuple(unsupported),
        advice=ADVICE[verdict],
        differences=tuple(conflict.differences if conflict else ()),
    )


def _cited(text: str, nearest: list[Sentence], index: SentenceIndex) -> Assertion:
    """Cites for it the sentence with most of its terms, and the one with most of the rest."""
    terms = terms_of(text)
    best = max(nearest, key=lambda sentence: len(_terms_with_credit(sentence) & terms))
    rest = terms - _terms_with_credit(best)
    second = max(nearest, key=lambda sentence: len(sentence.terms & rest))
    added = second.terms & rest
    # A wrong figure is often somewhere in the documents, so a second sentence must add words too.
    figures = set(filter(is_figure, added))
    is_needed = len(added - figures) >= (MIN_TERMS if figures else 1)
    cited = sorted([best, second], key=lambda s: s.position) if is_needed else [best]
    names = index.names_in[best.quoted.source]
    return Assertion(text, tuple(sentence.excerpt for sentence in cited), allowed_text=names)


def _terms_with_credit(sentence: Sentence) -> frozenset[str]:
    return sentence.terms | terms_of(sentence.excerpt.origin)
