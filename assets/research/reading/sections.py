"""Cuts the sources into sections, and chooses those to read within a budget of tokens."""

import heapq
import math
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from statistics import fmean

from assets.research.candidates import Candidate
from assets.research.passage_index import PassageIndex
from resources.llm.tokens import likely_tokens
from schemas.ledgers import is_private

SECTION_TOKENS = 700
BATCH_TOKENS = 6_000
NUMBER_TOKENS = 4  # for a passage's number in the prompt
TOP_PASSAGES = 3  # a section is as relevant as its best few passages
RECENCY_WEIGHT = 0.5
HALF_LIFE_DAYS = 30

Section = list[Candidate]  # consecutive passages of one source


def choose_sections(index: PassageIndex, budget: int) -> list[Candidate]:
    """The passages of the most relevant and most recent sections, in reading order."""
    sections = [s for own in index.by_source.values() for s in _grouped(own, SECTION_TOKENS)]
    newest = max(filter(None, (source.published for source in index.by_source)), default=None)
    chosen: set[Candidate] = set()
    for section in sorted(sections, key=lambda s: -_priority(s, newest, index)):
        if (size := tokens_in(section)) <= budget:
            budget -= size
            chosen.update(section)
    return [passage for section in sections for passage in section if passage in chosen]


def batches_of(passages: Sequence[Candidate]) -> list[list[Candidate]]:
    """Groups passages into prompts. Private ones are kept apart from public ones.

    A long source has prompts of its own, so that a new document changes no other's cached call.
    """
    parts: dict[object, Section] = {}
    for passage in passages:
        parts.setdefault((passage.source, _is_private(passage)), []).append(passage)
    long = [part for part in parts.values() if tokens_in(part) > 2 * SECTION_TOKENS]
    short = [passage for part in parts.values() if part not in long for passage in part]
    groups = [*long, *([p for p in short if _is_private(p) == side] for side in (False, True))]
    return [batch for group in groups for batch in _grouped(group, _even_size(group))]


def tokens_in(passages: Iterable[Candidate]) -> int:
    return sum(likely_tokens(passage.text) + NUMBER_TOKENS for passage in passages)


def _is_private(passage: Candidate) -> bool:
    return is_private(passage.quote, passage.source)


def _even_size(passages: Section) -> int:
    """The size that splits the passages into equal batches, with no small remainder."""
    total = tokens_in(passages)
    return total // (total // BATCH_TOKENS + 1) + 1


def _grouped(passages: Sequence[Candidate], tokens: int) -> Iterator[Section]:
    group: Section = []
    size = 0
    for passage in passages:
        group.append(passage)
        if (size := size + tokens_in([passage])) >= tokens:
            yield group
            group, size = [], 0
    if group:
        yield group


def _priority(section: Section, newest: date | None, index: PassageIndex) -> float:
    """Relevance to the topic, raised by up to a half for the newest sources."""
    relevance = fmean(heapq.nlargest(TOP_PASSAGES, (index.relevance.get(p, 0) for p in section)))
    published = section[0].source.published
    age = (newest - published).days if newest and published else HALF_LIFE_DAYS
    return relevance * (1 + RECENCY_WEIGHT * math.pow(0.5, age / HALF_LIFE_DAYS))
