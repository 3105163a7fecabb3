"""Finds the documents that are copies of one story, such as a wire report on many sites."""

import heapq
import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Sequence
from difflib import SequenceMatcher

from assets.research.ledgers.clashes import days_apart
from assets.research.passages import cut_passages
from resources.store import Store
from resources.text.dates import YEAR
from resources.text.numbers import number_words_in
from resources.text.phrasing import pull_apart
from schemas.intake import Document

SHINGLE_WORDS = 5
SKETCH = 32
SHARED_IN_SKETCH = 0.3
MOST_COMPARED = 5
COPIED_SHARE = 0.8
LONGEST_EDIT = 5
LEAST_SIZE_RATIO = 0.5  # minutes that quote a whole statement are still another source
SAME_STORY_DAYS = 5
_WORD = re.compile(r"[\u3040-\u9fff]|(?:(?<!\w)[-−])?\d+(?:[.,]\d+)*|[^\W\d]+(?:['’]t)?")
_DATELINE = re.compile(rf"^(?=.{{0,60}}$).*{YEAR}.*$", re.MULTILINE)
_UPDATE = re.compile(r"\b(update|correction)\b")


def originals_of(documents: Sequence[Document], store: Store) -> dict[int, Document]:
    """For the index of each copy, the first document in the sequence that it repeats."""
    holders: dict[int | str, list[int]] = defaultdict(list)
    copies = {}
    for index, document in enumerate(documents):
        marks = _sketch(document, store)
        shared = Counter(other for mark in marks for other in holders[mark])
        likely = [
            n
            for n, same in shared.most_common(MOST_COMPARED)
            if same >= SHARED_IN_SKETCH * len(marks)
        ]
        repeated = (n for n in sorted(likely) if _is_copy(document, documents[n], store))
        if (original := next(iter(holders[document.sha256]), next(repeated, None))) is not None:
            copies[index] = documents[original]
        else:
            holders[document.sha256].append(index)
            for mark in marks:
                holders[mark].append(index)
    return copies


def _is_copy(one: Document, other: Document, store: Store) -> bool:
    """A periodical repeats its wording, so a later issue or a telling change is a new source."""
    few, many = sorted((_shingles(_words(document, store)) for document in (one, other)), key=len)
    if len(few) < LEAST_SIZE_RATIO * len(many) or len(few & many) < COPIED_SHARE * len(few):
        return False
    ours, theirs = (
        _WORD.findall(_DATELINE.sub("", store.text(d.sha256)).lower()) for d in (one, other)
    )
    if days_apart(one.published, other.published) > SAME_STORY_DAYS:
        return ours == theirs
    edits = SequenceMatcher(a=ours, b=theirs).get_opcodes()
    return not any(
        _is_telling(ours[a:b], theirs[c:d]) for kind, a, b, c, d in edits if kind != "equal"
    )


def _is_telling(old: list[str], new: list[str]) -> bool:
    """A site adds its own name and boilerplate. A few changed words can turn the story round."""
    one, other = " ".join(old), " ".join(new)
    if max(len(old), len(new)) > LONGEST_EDIT:
        return bool(_UPDATE.search(f"{one} {other}"))
    changes_figure = bool(old and new) and number_words_in(one) != number_words_in(other)
    return changes_figure or pull_apart(one, other)


def _sketch(document: Document, store: Store) -> list[int]:
    """The lowest hashes of its shingles, which two copies mostly share."""

    def compute(_: object) -> list[list[int]]:
        return [heapq.nsmallest(SKETCH, _shingles(_words(document, store)))]

    return store.recall_or_compute(
        "sketches", f"{SHINGLE_WORDS} {SKETCH} {_WORD.pattern}", [document.sha256], compute
    )[0]


def _words(document: Document, store: Store) -> list[str]:
    text = store.text(document.sha256)
    return [w for start, end in cut_passages(text) for w in _WORD.findall(text[start:end].lower())]


def _shingles(words: list[str]) -> set[int]:
    starts = range(len(words) - SHINGLE_WORDS + 1)
    return {zlib.crc32(" ".join(words[n : n + SHINGLE_WORDS]).encode()) for n in starts}
