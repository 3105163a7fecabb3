"""Checks a draft's statement against the documents, clause by clause.

The NLI model mostly rejects a long statement when it is given the whole.
"""

import re
from collections.abc import Iterator
from itertools import product

from assets.common.phrasing import is_hedged, is_negated
from assets.common.support import Case, overreach
from assets.common.terms import is_figure, terms_of
from assets.research.drafts.sentence_index import Sentence, SentenceIndex, all_sentences
from resources.encoders import Encoders
from resources.text.plain import plain
from resources.text.subject import names_in
from schemas.draft_audit import AuditedStatement, Finding

MIN_TERMS = 2
HEADING_WORDS = 6
MIN_PART_TERMS = 3
SHOWN_PASSAGES = 3
MIN_ENTAILMENT = 0.6
MIN_CONFLICT = 0.9
SAME_WORDING = 0.7
MIN_PARTIAL_SHARE = 0.6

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


def check_statement(text: str, index: SentenceIndex, encoders: Encoders) -> AuditedStatement:
    nearest = [sentence for sentence, _ in index.nearest(text, encoders)]
    parts = parts_of(text) if nearest else []
    unsupported = [part for part in parts if not _is_supported(part, nearest, index, encoders)]
    nearby = frozenset(term for s in nearest for near in index.around(s) for term in near.terms)
    verdict: Finding = "unsupported"
    if contradicting := _contradicting(unsupported, nearest, encoders):
        verdict, nearest = "contradicted", list(dict.fromkeys([contradicting, *nearest]))
    elif parts and not unsupported:
        verdict = "supported"
    elif _share(terms_of(text), nearby) >= MIN_PARTIAL_SHARE:
        verdict = "partial"
    return AuditedStatement(
        text=text,
        verdict=verdict,
        passages=tuple(sentence.quoted for sentence in nearest[:SHOWN_PASSAGES]),
        unsupported_parts=tuple(unsupported),
        advice=ADVICE[verdict],
    )


def parts_of(text: str) -> list[str]:
    """Splits a statement into clauses. One too short to say anything stays with the one before."""
    parts, start = [], 0
    for joint in _BETWEEN_PARTS.finditer(text):
        before, after = text[start : joint.start()], text[joint.end() :]
        if min(len(terms_of(before)), len(terms_of(after))) >= MIN_PART_TERMS:
            parts.append(before)
            start = joint.end()
    return [*parts, text[start:]]


def _is_supported(text: str, nearest: list[Sentence], index: SentenceIndex, nli: Encoders) -> bool:
    """Whether the nearest sentences quote or entail the clause. Shared words are not enough."""
    terms = terms_of(text)
    best, *others = sorted(nearest, key=lambda sentence: -len(sentence.terms & terms))
    if _DISOWNED.search(best.text) and not _DISOWNED.search(text):
        return False
    if _is_quoted(text, best.text):
        return True
    pair = " ".join(s.text for s in sorted([best, *others[:1]], key=lambda s: s.position))
    if not _has_same_details(text, best, index) or overreach(Case(text, pair)):
        return False
    return max(nli.support([(best.text, text), (pair, text)])) >= MIN_ENTAILMENT


def _is_quoted(clause: str, sentence: str) -> bool:
    """Whether the sentence contains the clause, with no negation or hedge before it."""
    start = sentence.casefold().find(clause.casefold().rstrip("."))
    return start >= 0 and not (is_negated(sentence[:start]) or is_hedged(sentence[:start]))


def _has_same_details(text: str, best: Sentence, index: SentenceIndex) -> bool:
    """Whether its figures and currency are the sentence's, in order, and its names the source's."""
    in_source = index.terms_in[best.quoted.source]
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


def _contradicting(parts: list[str], nearest: list[Sentence], nli: Encoders) -> Sentence | None:
    """A sentence that says the same as a clause but for a figure or a negation.

    The NLI model calls unrelated sentences contradictory, so code must find the detail too.
    """
    for part, sentence in product(parts, nearest):
        terms = terms_of(part)
        figures, theirs = set(filter(is_figure, terms)), set(filter(is_figure, sentence.terms))
        has_other_figure = bool(figures - theirs and theirs - figures)
        differs = has_other_figure or is_negated(part) != is_negated(sentence.text)
        is_similar = _share(terms - figures, sentence.terms) >= SAME_WORDING
        if differs and is_similar and nli.conflict([(sentence.text, part)])[0] >= MIN_CONFLICT:
            return sentence
    return None


def _share(terms: frozenset[str], found: frozenset[str]) -> float:
    return len(terms & found) / (len(terms) or 1)
