"""Finds duplicate and near-duplicate documents with MinHash, such as a syndicated report."""

import re
from collections.abc import Sequence
from functools import cache, partial
from typing import NamedTuple

from rensa import RMinHash, RMinHashLSH

from assets.research.ledgers.clashes import days_apart
from assets.research.passages import cut_passages, passages_with_headings
from resources.storage.store import Store
from resources.text.bylines import days_in
from resources.text.sentences import bare, sentences_of
from schemas.intake import Document

SHINGLE_WORDS = 4
SAMPLED_CHARACTERS = 200_000
PERMUTATIONS, BANDS = 128, 32
SAME_STORY = 0.5  # Jaccard similarity of the shingles
MAX_COMPARED = 5
SAME_STORY_DAYS = 5
_WORD = re.compile(r"[\u3040-\u9fff]|\w+")
_DATELINE = re.compile(r"^[^a-z]{3,30}(,[^(]{1,20})? ?\([^)]{1,30}\) ?[-–—]+ ")  # LONDON (Wire) -


class Version(NamedTuple):
    original: int
    is_copy: bool  # it has no sentence of its own


def find_versions(documents: Sequence[Document], store: Store) -> dict[int, Version]:
    """Maps the index of each document that retells an earlier one to that one's index."""
    index = RMinHashLSH(threshold=SAME_STORY, num_perm=PERMUTATIONS, num_bands=BANDS)
    sentences = cache(partial(_sentences, store))
    hashes: dict[int, RMinHash] = {}
    by_text: dict[str, int] = {}
    versions: dict[int, Version] = {}
    for number, document in enumerate(documents):
        if (identical := by_text.setdefault(document.sha256, number)) != number:
            is_copy = identical in versions and versions[identical].is_copy
            versions[number] = versions[identical] if is_copy else Version(identical, is_copy=True)
            continue
        min_hash = hashes[number] = _min_hash(store.text(document.sha256))
        similarity = {n: min_hash.jaccard(hashes[n]) for n in sorted(index.query(min_hash))}
        for other in sorted(similarity, key=lambda other: -similarity[other])[:MAX_COMPARED]:
            if similarity[other] < SAME_STORY:
                break
            ours, theirs = sentences(document.sha256), sentences(documents[other].sha256)
            # A periodical repeats its wording, so a later issue is a story of its own.
            is_near = days_apart(document.published, documents[other].published) <= SAME_STORY_DAYS
            if ours and (ours <= theirs if is_near else ours == theirs):
                versions[number] = Version(other, is_copy=True)
                break
            if is_near:
                versions.setdefault(number, Version(other, is_copy=False))
        if number not in versions or not versions[number].is_copy:
            index.insert(number, min_hash)
    return versions


def repeated_offsets(
    document: Document, others: Sequence[Document], store: Store
) -> tuple[int, ...]:
    """The offsets of the document's passages that share a sentence with one of the others."""
    text = store.text(document.sha256)
    theirs = set().union(*(_sentences(store, other.sha256) for other in others))
    return tuple(
        span.start
        for span in cut_passages(text, document.language)
        if not theirs.isdisjoint(_bare_sentences(text[span.start : span.end]))
    )


def _min_hash(text: str) -> RMinHash:
    words = _WORD.findall(text[:SAMPLED_CHARACTERS].casefold())
    found = RMinHash(num_perm=PERMUTATIONS, seed=0)
    starts = range(max(1, len(words) - SHINGLE_WORDS + 1))
    found.update([" ".join(words[n : n + SHINGLE_WORDS]) for n in starts])
    return found


def _sentences(store: Store, digest: str) -> set[str]:
    """A text's sentences, without what each site adds: the headline, the date and the place."""
    text = store.text(digest)
    cuts = list(passages_with_headings(text))
    body = [cut for n, cut in enumerate(cuts) if n or not cut.is_heading]
    passages = (text[cut.span.start : cut.span.end] for cut in body)
    return {s for words in passages if not days_in([words], "en") for s in _bare_sentences(words)}


def _bare_sentences(passage: str) -> list[str]:
    return list(map(bare, sentences_of(_DATELINE.sub("", passage))))
