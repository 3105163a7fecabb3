"""Checks a statement part by part. Asked about a long one whole, the checker mostly says no."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from assets.research.drafts.library import Library, Sentence, sentence_spans
from assets.research.ledgers.support import Case, overreach
from resources.models.readers import Readers
from resources.text.phrasing import is_negated, pull_apart
from resources.text.plain import plain
from resources.text.subject import names_in
from resources.text.terms import is_figure, terms_of
from schemas.draft_audit import AuditedStatement, Finding

FEWEST_TERMS = 2
PART_TERMS = 3
SHOWN_PASSAGES = 3
ENTAILED = 0.6
CONFLICTING = 0.9
NEARLY_ALL = 0.85  # of a part's terms
SAME_FRAME = 0.7
ENOUGH_FOR_PARTIAL = 0.6

_BETWEEN_PARTS = re.compile(
    r";\s|\s[—–]\s|:\s|,\s(?=(?:and|but|which|who|while|where|with|when|as|after|before|\w+ing)\b)"
    r"|\s(?:and|but|while|because|although)\s(?=[a-z])"
)
_NOT_A_STATEMENT = re.compile(r"\s*(#|\|? ?:?--)|.*\?\W*$")
_MARKS = re.compile(r"^\s*(?:[-*+•>]|\d{1,3}[.)])\s+|\s?\[(?:claim:\w+|\^?\d{1,3})\]")
ADVICE: dict[Finding, str | None] = {
    "supported": None,
    "partial": "Find a source for the unsupported parts, or cut them.",
    "unsupported": "Find a source for it, or mark it as your own view.",
    "contradicted": "Correct it: the first passage says otherwise.",
}


@dataclass(frozen=True)
class Part:
    text: str
    entailed: float
    nearby: float  # the share of its terms in and around the nearest sentences
    is_exact: bool  # its figures and names are there, and nothing is turned round

    @property
    def holds(self) -> bool:
        return self.is_exact and (self.entailed >= ENTAILED or self.nearby >= NEARLY_ALL)


def statements_in(draft: str) -> Iterator[str]:
    body = re.sub(r"(?s)\A---\n.*?\n---\n", "", draft)
    for start, end in sentence_spans(body):
        text = plain(_MARKS.sub("", body[start:end]))
        is_a_label = len(terms_of(text)) < FEWEST_TERMS or (
            len(text) < 60 and text[-1].isalpha() and text.istitle()
        )
        if not (is_a_label or _NOT_A_STATEMENT.match(body[start:end])):
            yield text


def check_statement(text: str, library: Library, readers: Readers) -> AuditedStatement:
    nearest = [sentence for sentence, _ in library.nearest(text, readers)]
    parts = [_part(part, nearest, library, readers) for part in parts_of(text)] if nearest else []
    against = _contradiction(parts, nearest, readers)
    verdict = "contradicted" if against else _verdict(text, parts, nearest, library)
    shown = dict.fromkeys([against, *nearest] if against else nearest)
    return AuditedStatement(
        text=text,
        verdict=verdict,
        passages=tuple(sentence.quoted for sentence in list(shown)[:SHOWN_PASSAGES]),
        unsupported_parts=tuple(part.text for part in parts if not part.holds),
        advice=ADVICE[verdict],
    )


def parts_of(text: str) -> list[str]:
    """A piece too short to say anything stays with the one before it."""
    parts: list[str] = []
    for piece in _BETWEEN_PARTS.split(text):
        if parts and min(len(terms_of(piece)), len(terms_of(parts[-1]))) < PART_TERMS:
            parts[-1] = text[
                text.index(parts[-1]) : text.index(piece, text.index(parts[-1])) + len(piece)
            ]
        else:
            parts.append(piece)
    return parts


def _part(text: str, nearest: Sequence[Sentence], library: Library, readers: Readers) -> Part:
    terms = terms_of(text)
    best, *others = sorted(nearest, key=lambda sentence: -len(sentence.terms & terms))
    premises = [
        best.text,
        " ".join(s.text for s in sorted([best, *others[:1]], key=lambda s: s.place)),
    ]
    around = _terms_around([best, *others[:1]], library)
    in_source = library.terms_in[best.quoted.source]
    figures = {term for term in terms if is_figure(term)}
    years = {figure for figure in figures if re.fullmatch(r"(19|20)\d\d", figure)}
    has_details = (
        figures - years <= around and years | terms_of(" ".join(names_in(text))) <= in_source
    )
    entailed = max(readers.support([(premise, text) for premise in premises]))
    is_turned = pull_apart(text, best.text) and entailed < ENTAILED
    is_exact = has_details and not is_turned and not overreach(Case(text, premises[1]))
    return Part(text, entailed, _share(terms, around), is_exact)


def _verdict(text: str, parts: list[Part], nearest: list[Sentence], library: Library) -> Finding:
    if not parts:
        return "unsupported"
    if all(part.holds for part in parts):
        return "supported"
    terms = terms_of(text)
    nearby = _share(terms, _terms_around(nearest, library))
    return "partial" if nearby >= ENOUGH_FOR_PARTIAL else "unsupported"


def _contradiction(parts: list[Part], nearest: list[Sentence], readers: Readers) -> Sentence | None:
    """The checker takes strangers for opposites, so code must find the detail that differs."""
    for part in (part for part in parts if not part.holds):
        terms = terms_of(part.text)
        figures = {term for term in terms if is_figure(term)}
        for sentence in nearest:
            theirs = {term for term in sentence.terms if is_figure(term)}
            has_other_figure = bool(figures - theirs and theirs - figures)
            differs = has_other_figure or is_negated(part.text) != is_negated(sentence.text)
            is_same_frame = _share(terms - figures, sentence.terms) >= SAME_FRAME
            if (
                differs
                and is_same_frame
                and readers.conflict([(sentence.text, part.text)])[0] >= CONFLICTING
            ):
                return sentence
    return None


def _terms_around(sentences: Sequence[Sentence], library: Library) -> frozenset[str]:
    return frozenset(t for s in sentences for near in library.around(s) for t in near.terms)


def _share(terms: frozenset[str], found: frozenset[str]) -> float:
    return len(terms & found) / (len(terms) or 1)
