"""Asks the NLI model whether passages entail or contradict a sentence.

The model does best on short texts, so a sentence that fails whole is tried clause by clause.
"""

import re
from collections.abc import Iterable, Iterator, Sequence

from assets.common.assertions import Assertion, Excerpt
from assets.common.attribution import attributed_words, speakers_named
from assets.common.details import QUOTATION
from assets.common.numbers import with_figures_as_in
from assets.common.terms import terms_of
from resources.encoders import Encoders
from resources.text.languages import has_chinese
from resources.text.sentences import sentences_of
from schemas.wording import long_date

MIN_ENTAILMENT = 0.8
MIN_CONTRADICTION = 0.9
MIN_CLAUSE_TERMS = 3
MIN_SHARED_TERMS = 0.5
MIN_EVENT_MARGIN = 0.1
MIN_CONDITIONAL, MAX_UNCONDITIONAL = 0.12, 0.04  # the model is never sure of a condition
MIN_CONTRADICTION_OF_CERTAINTY = 0.2

_PROBES = ("Something has happened.", "This is an opinion.")
_CONDITION_PROBE = "This depends on a condition."
_CHINESE_CONDITION_PROBE = (
    "如果条件满足，某事就会发生。"  # that model cannot tell by the English one
)
_BETWEEN_CLAUSES = re.compile(
    r";\s|\s[—–]\s|:\s|,\s(?=(?:and|but|so|which|who|while|where|with|when|as|after|before|\w+ing)\b)"
    r"|\s(?:and|but|while|although)\s(?=[a-z“\"])"
)


def read_ahead(assertions: Iterable[Assertion], encoders: Encoders) -> None:
    """Caches the rulings that most sentences need. The model is twice as fast on a batch."""
    untried: list[list[tuple[str, str]]] = []  # lists of pairs, of which one must be entailed
    for assertion in assertions:
        text, excerpts = assertion.text, assertion.excerpts
        if assertion.kind == "judgment":
            untried += [[(clause, probe)] for clause in clauses_of(text) for probe in _PROBES]
        elif assertion.kind == "fact" and not _only_quotes(text, excerpts):
            untried += [pairs for one in _sentences(text) for pairs in _tests(one, excerpts)]
    while untried := [pairs for pairs in untried if pairs]:
        rulings = zip(untried, encoders.check([pairs[0] for pairs in untried]), strict=True)
        untried = [pairs[1:] for pairs, odds in rulings if odds.entailment < MIN_ENTAILMENT]


def is_entailed(text: str, excerpts: Sequence[Excerpt], encoders: Encoders) -> bool:
    """Whether the passages entail every sentence of the text, whole or clause by clause."""
    return _only_quotes(text, excerpts) or all(
        _entails(sentence, excerpts, encoders) or _entails_clauses(sentence, excerpts, encoders)
        for sentence in _sentences(text)
    )


def is_contradicted(text: str, excerpts: Sequence[Excerpt], encoders: Encoders) -> bool:
    """Whether a passage contradicts a clause of the text.

    The model calls unrelated sentences contradictory, so it is only shown similar ones.
    """
    nearest = [(nearest_sentence(e.quote, c), c) for c in clauses_of(text) for e in excerpts]
    similar = [pair for pair in nearest if shared_terms(pair[1], pair[0]) >= MIN_SHARED_TERMS]
    return any(odds.contradiction >= MIN_CONTRADICTION for odds in encoders.check(similar))


def reports_news(text: str, excerpts: Sequence[Excerpt], encoders: Encoders) -> bool:
    """Whether a clause reads as a report of an event, not an opinion, and is not entailed."""
    for clause in clauses_of(text):
        event, opinion = encoders.check([(clause, probe) for probe in _PROBES])
        is_report = event.entailment - opinion.entailment >= MIN_EVENT_MARGIN
        if is_report and not _entails(clause, excerpts, encoders):
            return True
    return False


def drops_a_condition(text: str, excerpts: Sequence[Excerpt], encoders: Encoders) -> bool:
    """Whether the text states outright what its passage makes conditional.

    The model finds that "if A, then B" entails "B", so it is asked about "whatever happens, B".
    """

    def conditional(sentence: str) -> float:
        probe = _CHINESE_CONDITION_PROBE if has_chinese(sentence) else _CONDITION_PROBE
        return encoders.check([(sentence, probe)])[0].entailment

    if _only_quotes(text, excerpts):
        return False
    source = nearest_sentence(" ".join(excerpt.quote for excerpt in excerpts), text)
    if conditional(source) < MIN_CONDITIONAL or conditional(text) >= MAX_UNCONDITIONAL:
        return False
    if has_chinese(source):
        return True  # the multilingual model overlooks "whatever happens" too
    (odds,) = encoders.check([(source, f"Whatever happens, {text}")])
    return odds.contradiction >= MIN_CONTRADICTION_OF_CERTAINTY


def clauses_of(text: str) -> list[str]:
    """Splits a sentence into clauses. One too short to say anything stays with the one before."""
    clauses, start = [], 0
    quoted = [range(*found.span()) for found in QUOTATION.finditer(text)]
    for joint in _BETWEEN_CLAUSES.finditer(text):
        before, after = text[start : joint.start()], text[joint.end() :]
        is_long_enough = min(len(terms_of(before)), len(terms_of(after))) >= MIN_CLAUSE_TERMS
        if is_long_enough and not any(joint.start() in span for span in quoted):
            clauses.append(before)
            start = joint.end()
    return [*clauses, text[start:]]


def shared_terms(text: str, passage: str) -> float:
    """The share of the text's terms that the passage has."""
    terms = terms_of(text)
    return len(terms & terms_of(passage)) / (len(terms) or 1)


def nearest_sentence(passage: str, text: str) -> str:
    return max(sentences_of(passage), key=lambda sentence: shared_terms(text, sentence))


def _entails_clauses(sentence: str, excerpts: Sequence[Excerpt], encoders: Encoders) -> bool:
    """A clause that names no speaker goes on with the words of the last one named."""
    own = excerpts
    for clause in clauses_of(sentence):
        own = [excerpt for group in speakers_named(clause, excerpts) for excerpt in group] or own
        if not _entails(clause, own, encoders):
            return False
    return True


def _entails(sentence: str, excerpts: Sequence[Excerpt], encoders: Encoders) -> bool:
    """Tries the cheapest premise first, and stops at one that settles the matter."""
    return all(
        any(encoders.check([pair])[0].entailment >= MIN_ENTAILMENT for pair in pairs)
        for pairs in _tests(sentence, excerpts)
    )


def _tests(sentence: str, excerpts: Sequence[Excerpt]) -> Iterator[list[tuple[str, str]]]:
    """For each speaker credited, the (premise, hypothesis) pairs of which one must be entailed."""
    attributed = list(attributed_words(sentence, excerpts))
    for said, own in attributed:
        yield list(dict.fromkeys(_pairs(said, sentence if len(attributed) == 1 else said, own)))


def _pairs(said: str, sentence: str, own: Sequence[Excerpt]) -> Iterator[tuple[str, str]]:
    """The premises and hypotheses to try: the bare words, and then each with its context."""
    if not own:
        return
    quotes = " ".join(excerpt.quote for excerpt in own)
    said, sentence = with_figures_as_in(said, quotes), with_figures_as_in(sentence, quotes)
    yield quotes, said
    nearest = [nearest_sentence(excerpt.quote, said) for excerpt in own]
    yield max(nearest, key=lambda premise: shared_terms(said, premise)), said
    if any(excerpt.with_context != excerpt.quote for excerpt in own):
        yield " ".join(map(_in_context, own)), sentence


def _in_context(excerpt: Excerpt) -> str:
    """The passage as a premise that says who wrote it, when and where."""
    when = f"On {long_date(excerpt.published)}, " if excerpt.published else ""
    where = f" in “{excerpt.title}”" if excerpt.title else ""
    is_known = excerpt.origin or when or where
    credit = f"{when}{excerpt.origin or 'the author'} said{where}:" if is_known else ""
    heading = f"{excerpt.heading}." if excerpt.heading else ""
    parts = [credit, heading, excerpt.previous_sentence, excerpt.quote, excerpt.next_sentence]
    return " ".join(filter(None, parts))


def _only_quotes(text: str, excerpts: Sequence[Excerpt]) -> bool:
    attributed = attributed_words(text, excerpts)
    return all(any(_is_quoted(said, excerpt.quote) for excerpt in own) for said, own in attributed)


def _is_quoted(said: str, quote: str) -> bool:
    """Whether it only repeats whole sentences. Part of one could leave out a "not"."""
    quoted = re.fullmatch(r"[“\"](.*)[”\"][.。]?", said)
    words = quoted[1] if quoted else said
    known = {sentence.rstrip(".。") for sentence in sentences_of(quote)}
    return words == quote or known >= {sentence.rstrip(".。") for sentence in _sentences(words)}


def _sentences(text: str) -> list[str]:
    """Splits a text into sentences, keeping a last piece that has no full stop."""
    found = sentences_of(text)
    rest = text.rpartition(found[-1])[2].strip()
    return [*found, rest] if rest else found
