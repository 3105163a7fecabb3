"""Finds the source sentence that contradicts a clause of a draft, and the words that differ."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from assets.common import support
from assets.common.assertions import Assertion
from assets.common.attribution import NAME, credited_in
from assets.common.entailment import shared_terms
from assets.common.numbers import AMOUNT, unmatched_figures
from assets.common.terms import is_figure, terms_of
from assets.research.drafts.differences import differences
from assets.research.drafts.sentence_index import Sentence
from resources.encoders import Encoders
from resources.text.dates import MONTH, YEAR
from schemas.draft_audit import Difference
from schemas.wording import long_date

# The NLI models call unrelated sentences contradictory, so they are only shown similar ones.
MIN_SHARED_TERMS = 0.5
MAX_NEW_TERMS = 3
MIN_MEAN_CONTRADICTION = 0.52  # above a half, so that one model alone cannot decide
MIN_SCREENER_CONTRADICTION = 0.3
MAX_COMPARED = 2
MAX_CORRECTIONS = 4
_YEAR, _MONTH = re.compile(YEAR), re.compile(rf"\b{MONTH}")


class Conflict(NamedTuple):
    sentence: Sentence
    differences: list[Difference]


def find_conflict(
    statement: str, clause: str, nearest: Sequence[Sentence], encoders: Encoders
) -> Conflict | None:
    """A sentence that would support the clause but for one detail, or that says the opposite."""
    likeness = {sentence: _likeness(clause, sentence) for sentence in nearest}
    similar = [sentence for sentence in nearest if likeness[sentence] >= MIN_SHARED_TERMS]
    compared = sorted(similar, key=lambda sentence: -likeness[sentence])[:MAX_COMPARED]
    for sentence in compared:
        for wrong in list(_corrections(clause, sentence, encoders))[:MAX_CORRECTIONS]:
            corrected = f"{clause[: wrong.start]}{wrong.source}{clause[wrong.end :]}"
            if not support.local_fault(Assertion(corrected, (sentence.excerpt,)), encoders):
                offset = statement.index(clause)
                span = {"start": offset + wrong.start, "end": offset + wrong.end}
                return Conflict(sentence, [wrong.model_copy(update=span)])
    for sentence in compared[:1]:
        if _is_contradicted(clause, sentence, encoders):
            return Conflict(sentence, differences(statement, clause, sentence.excerpt))
    return None


def _own_words(clause: str, sentence: Sentence) -> set[str]:
    """The clause's terms, less its figures and the source's author and date."""
    excerpt = sentence.excerpt
    credit = terms_of(f"{excerpt.origin} {long_date(excerpt.published)}") - sentence.terms
    return {term for term in terms_of(credited_in(clause)[1]) - credit if not is_figure(term)}


def _likeness(clause: str, sentence: Sentence) -> float:
    words = _own_words(clause, sentence)
    return len(words & sentence.terms) / (len(words) or 1)


def _is_contradicted(clause: str, sentence: Sentence, encoders: Encoders) -> bool:
    """Asks both NLI models, since the larger misses more and the smaller raises false alarms."""
    if len(_own_words(clause, sentence) - sentence.terms) > MAX_NEW_TERMS:
        return False
    who, said = credited_in(clause)
    pair = (sentence.text, clause if who and shared_terms(who, sentence.text) else said)
    larger, smaller = encoders.check([pair])[0].contradiction, encoders.conflict([pair])[0]
    mean = (larger + smaller) / 2
    return smaller >= MIN_SCREENER_CONTRADICTION and mean >= MIN_MEAN_CONTRADICTION


def _corrections(clause: str, sentence: Sentence, encoders: Encoders) -> Iterator[Difference]:
    """Each way to put one of the source's figures, months or speakers in place of the clause's."""
    for ours in _stray_figures(clause, sentence.text):
        for theirs in _stray_figures(sentence.text, clause):
            if bool(_YEAR.fullmatch(ours[0])) == bool(_YEAR.fullmatch(theirs[0])):
                yield _replacing(ours, theirs[0])
    for ours in _MONTH.finditer(clause):
        if ours[0] not in sentence.text:
            others = [month for month in _MONTH.findall(sentence.text) if month not in clause]
            yield from (_replacing(ours, month) for month in others)
    yield from _other_speaker(clause, sentence, encoders)


def _stray_figures(text: str, other: str) -> list[re.Match[str]]:
    stray = {figure.written for figure in unmatched_figures(text, other)}
    return [found for found in AMOUNT.finditer(text) if found[0] in stray]


def _other_speaker(clause: str, sentence: Sentence, encoders: Encoders) -> Iterator[Difference]:
    """Puts the source's speaker in place of a named one whom the source does not credit."""
    who, reported = credited_in(clause)[0], credited_in(sentence.text)[0]
    speaker = reported if NAME.search(reported) else sentence.excerpt.speaker
    if not (who and speaker) or shared_terms(who, speaker) == 1:
        return
    (names,) = encoders.find_names([clause])
    start = clause.find(who)
    if any(start <= name.start < start + len(who) for name in names):
        yield Difference(draft=who, source=speaker, start=start, end=start + len(who))


def _replacing(ours: re.Match[str], theirs: str) -> Difference:
    return Difference(draft=ours[0], source=theirs, start=ours.start(), end=ours.end())
