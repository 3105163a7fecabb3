"""Finds the columns of the documents' tables that hold the number which a question asks about."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import date
from typing import NamedTuple

from assets.common.numbers import MONEY
from assets.common.thresholds import UnclearTerms, parse_terms
from assets.engine.code_version import source_digest
from resources.documents.decoding import Unreadable, read_bytes
from resources.documents.extraction import TABLE_SUFFIXES
from resources.documents.folders import ListedFile
from resources.encoders import Encoders
from resources.series.files import WORKBOOK_SUFFIXES, SeriesFile
from resources.storage.store import Store
from resources.text.dates import without_dates
from schemas.base import sha256
from schemas.intake import Question
from schemas.stops import BadInput

MIN_RELEVANCE = -2.0
MIN_ENTAILMENT = 0.25
MAX_CONTRADICTION = 0.02
MAX_CHECKED = 12
# What a name says of the file, and not of the number: its frequency, version, dates and units.
_OF_THE_FILE = re.compile(
    r"(?i)\b(daily|weekly|monthly|quarterly|yearly|hist(ory|orical)?|data|v\d[\d.]*)\b"
    r"|\b(19|20)\d\d( \d\d){0,2}\b|\([^()]*\)|,"
)
_OPENING = re.compile(r"(?i)^(will|how many|how much) ")


class TableColumn(NamedTuple):
    file: ListedFile
    name: str
    description: str


def subject_of(question: Question) -> str | None:
    """The words that name the number which is asked for or compared. None if there is none."""
    if not (question.kind == "number" or question.is_yes_no):
        return None
    if question.condition:
        return question.text
    with suppress(UnclearTerms, BadInput):
        terms = parse_terms(question.text, question.counts_from, question.is_yes_no)
        if question.kind == "number" or terms.threshold:
            return _OPENING.sub("", terms.subject).strip()
    return None


def dated_columns(files: Sequence[ListedFile], as_of: date, store: Store) -> list[TableColumn]:
    tables = [f for f in files if f.path.suffix.lower() in TABLE_SUFFIXES | WORKBOOK_SUFFIXES]
    return [
        TableColumn(file, name, description)
        for file in tables
        for name, description in _cached_columns(file, as_of, store).items()
    ]


def plain_matches(question: Question, descriptions: Sequence[str], encoders: Encoders) -> set[str]:
    """The descriptions that the reranker finds in the question, and that mean its subject.

    Entailment must hold both ways, since unemployment is not youth unemployment.
    """
    subject, asked = subject_of(question), " ".join(without_dates(question.text).split())
    subjects = [subject, f"the {subject} price"] if re.search(MONEY, asked) else [subject]
    names = {text: _name_in(text, asked) for text in descriptions}
    distinct = list(filter(None, dict.fromkeys(names.values()))) if subject else []
    scores = dict(zip(distinct, encoders.rank(asked, distinct), strict=True))
    likely = sorted(distinct, key=scores.__getitem__, reverse=True)[:MAX_CHECKED]

    def means_the_same(*two: str | None) -> bool:
        one, other = (f"The question is about {words}." for words in two)
        odds = encoders.check([(one, other), (other, one)])
        is_doubted = all(each.contradiction > MAX_CONTRADICTION for each in odds)
        return min(each.entailment for each in odds) >= MIN_ENTAILMENT and not is_doubted

    found = (name for name in likely if encoders.rank(name, [asked])[0] >= MIN_RELEVANCE)
    same = {name for name in found if any(means_the_same(name, words) for words in subjects)}
    return {text for text, name in names.items() if name in same}


def _name_in(description: str, asked: str) -> str:
    """A word that the question also has stays, as in “monthly active users”."""
    words = re.findall(r"\w+", asked.casefold())
    kept = _OF_THE_FILE.sub(lambda m: m[0] if m[0].casefold() in words else " ", description)
    return " ".join(kept.split())


def _cached_columns(file: ListedFile, as_of: date, store: Store) -> dict[str, str]:
    try:
        content = sha256(read_bytes(file.path))
    except Unreadable:
        return {}
    cache_key = [source_digest(_columns), content, file.path.name, str(as_of)]
    columns: dict[str, str] | None = store.recall("tables", cache_key)
    if columns is None:
        columns = _columns(file, as_of)
        store.remember("tables", cache_key, columns, durable=False)
    return columns


def _columns(file: ListedFile, as_of: date) -> dict[str, str]:
    """The name of each dated column, with the words that describe it."""
    with suppress(BadInput):  # it is still read as a document
        table = SeriesFile(file.path, as_of)
        return {column.name: table.description_of(column) for column in table.columns}
    return {}
