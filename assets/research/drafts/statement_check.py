"""Checks a statement part by part. Asked about a long one whole, the checker mostly says no."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from assets.common.phrasing import is_hedged, is_negated
from assets.common.support import Case, overreach
from assets.common.terms import is_figure, terms_of
from assets.research.drafts.sentence_index import Sentence, SentenceIndex, all_sentences
from resources.encoders import Encoders
from resources.text.plain import plain
from resources.text.subject import names_in
from schemas.draft_audit import AuditedStatement, Finding

FEWEST_TERMS = 2
HEADING_WORDS = 6
PART_TERMS = 3
SHOWN_PASSAGES = 3
ENTAILED = 0.6
CONFLICTING = 0.9
SAME_FRAME = 0.7
ENOUGH_FOR_PARTIAL = 0.6

_BETWEEN_PARTS = re.compile(
    r";\s|\s[—–]\s|:\s|,\s(?=(?:and|but|which|who|while|where|with|when|as|after|before|\w+ing)\b)"
    r"|\s(?:and|but|while|because|although)\s(?=[a-z])"
)
_NOT_PROSE = re.compile(
    r"\A---\n(?s:.*?)\n---$|^```(?s:.*?)^```|^#+ .*|^\|.*\n[ |:-]*---[ |:-]*$|^.+\n(===+|---+)$"
    r"|^\W*(To|From|Cc|Date|Subject|Re|Title|Author)\W{0,2}:.*",
    re.MULTILINE,
)
_DISOWNED = re.compile(
    r"\b(den(y|ie[sd])|disput\w+|rumou?r\w*|alleg\w+|false\w*|myth|doubt\w*)\b", re.I
)
_FIGURE_OR_NAME = re.compile(r"\d+(?:[.,]\d+)*|\b(?!The\b|An?\b|In\b|On\b|It\b)[A-Z][\w&]+")
_YEAR = re.compile(r"(19|20)\d\d")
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
    holds: bool


def statements_in(draft: str) -> Iterator[str]:
    body = _NOT_PROSE.sub("", draft)
    for start, end in all_sentences(body):
        text = plain(_MARKS.sub("", body[start:end]))
        is_alone = (
            f"\n\n{body[start:end]}\n" in f"\n\n{body}"
            and body[end:].strip()
            and text == body[start:end]
        )
        is_heading = is_alone and len(text.split()) <= HEADING_WORDS and text[-1:].isalpha()
        if len(terms_of(text)) >= FEWEST_TERMS and not (is_heading or text.endswith(("?", "？"))):
            yield text


def check_statement(text: str, library: SentenceIndex, encoders: Encoders) -> AuditedStatement:
    nearest = [sentence for sentence, _ in library.nearest(text, encoders)]
    parts = [_part(part, nearest, library, encoders) for part in parts_of(text)] if nearest else []
    against = _contradiction(parts, nearest, encoders)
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
    parts, start = [], 0
    for gap in _BETWEEN_PARTS.finditer(text):
        if (
            min(len(terms_of(text[start : gap.start()])), len(terms_of(text[gap.end() :])))
            >= PART_TERMS
        ):
            parts.append(text[start : gap.start()])
            start = gap.end()
    return [*parts, text[start:]]


def _part(
    text: str, nearest: Sequence[Sentence], library: SentenceIndex, encoders: Encoders
) -> Part:
    """Shared words never suffice: they are the same when two names or figures change places."""
    terms = terms_of(text)
    best, *others = sorted(nearest, key=lambda sentence: -len(sentence.terms & terms))
    if _DISOWNED.search(best.text) and not _DISOWNED.search(text):
        return Part(text, holds=False)
    if text.casefold().rstrip(".") in best.text.casefold() and not _changes_the_sense(
        text, best.text
    ):
        return Part(text, holds=True)
    pair = " ".join(s.text for s in sorted([best, *others[:1]], key=lambda s: s.place))
    if not _has_details(text, best, library) or overreach(Case(text, pair)):
        return Part(text, holds=False)
    return Part(text, max(encoders.support([(best.text, text), (pair, text)])) >= ENTAILED)


def _changes_the_sense(piece: str, sentence: str) -> bool:
    before = sentence[: sentence.casefold().index(piece.casefold().rstrip("."))]
    return is_negated(before) or is_hedged(before)


def _has_details(text: str, best: Sentence, library: SentenceIndex) -> bool:
    """Its figures and currency are that sentence's, in their order, and its names the source's."""
    in_source = library.terms_in[best.quoted.source]
    figures = {term for term in terms_of(text) if is_figure(term)}
    names_a_year = any(_YEAR.fullmatch(term) for term in best.terms)
    implied = set() if names_a_year else {term for term in in_source if _YEAR.fullmatch(term)}
    ours, theirs = (list(dict.fromkeys(_FIGURE_OR_NAME.findall(t))) for t in (text, best.text))
    is_in_order = [m for m in ours if m in theirs] == [m for m in theirs if m in ours]
    currencies = [set(re.findall("[$€£¥]", words)) for words in (text, best.text)]
    return (
        figures <= best.terms | implied
        and terms_of(" ".join(names_in(text))) <= in_source
        and (is_in_order or (" by " in text) != (" by " in best.text))
        and (not all(currencies) or currencies[0] <= currencies[1])
    )


def _verdict(
    text: str, parts: list[Part], nearest: list[Sentence], library: SentenceIndex
) -> Finding:
    if not parts:
        return "unsupported"
    if all(part.holds for part in parts):
        return "supported"
    terms = terms_of(text)
    nearby = _share(terms, _terms_around(nearest, library))
    return "partial" if nearby >= ENOUGH_FOR_PARTIAL else "unsupported"


def _contradiction(
    parts: list[Part], nearest: list[Sentence], encoders: Encoders
) -> Sentence | None:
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
                and encoders.conflict([(sentence.text, part.text)])[0] >= CONFLICTING
            ):
                return sentence
    return None


def _terms_around(sentences: Sequence[Sentence], library: SentenceIndex) -> frozenset[str]:
    return frozenset(t for s in sentences for near in library.around(s) for t in near.terms)


def _share(terms: frozenset[str], found: frozenset[str]) -> float:
    return len(terms & found) / (len(terms) or 1)
