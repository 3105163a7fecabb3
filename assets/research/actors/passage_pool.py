"""The passages that the actor lane searches, and each actor's share of them, ranked."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import TYPE_CHECKING

from assets.research.actors.references import name_pattern, speakers_in, subject_match
from assets.research.candidates import Candidate
from assets.research.passage_index import PassageIndex
from resources.text.sentences import Span, sentences_of
from schemas.actors import POSITION_STATEMENTS, Member
from schemas.research import KeyQuestion, Passage, SourceLedger

if TYPE_CHECKING:
    from assets.research.relevance import Vector

MIN_RELEVANCE = 0.2
MIN_POSITION_RELEVANCE = 0.4
HALF_LIFE_DAYS = 45
RECENCY_WEIGHT = 0.4
EVIDENCE_WEIGHT = 0.15
OWN_WORDS_WEIGHT = 0.1
OUTLOOK_WEIGHT = 0.5


@dataclass(frozen=True)
class PassagePool:
    """The index's passages and the evidence, which a model may have cut in other places."""

    index: PassageIndex
    ledger: SourceLedger
    quoted: Sequence[Passage]
    cast: Sequence[Member]

    @cached_property
    def evidence(self) -> dict[Candidate, Passage]:
        sources = {source.source_id: source for source in self.ledger.sources}
        return {
            Candidate(sources[p.source_id], Span(p.start, p.end), p.quote): p for p in self.quoted
        }

    @cached_property
    def speakers(self) -> dict[Candidate, set[str]]:
        """Every passage, with the ids of the actors who speak it.

        A footnote is a reference and a heading is a label, so neither is anyone's view.
        """
        labels = {candidate: passage.speaker for candidate, passage in self.evidence.items()}
        for passage, label in self.index.speakers.items():
            if not (passage.is_footnote or passage.is_heading or self._overlaps_evidence(passage)):
                labels[passage] = label
        actor_ids = {label: speakers_in(label, self.cast) for label in set(labels.values())}
        return {passage: actor_ids[label] for passage, label in labels.items()}

    @cached_property
    def relevance(self) -> dict[Candidate, float]:
        """Each passage's similarity to the topic. Evidence is on the topic, whatever its words."""
        known = self.index.relevance
        return known | {p: max(known.get(p, 0), MIN_POSITION_RELEVANCE) for p in self.evidence}

    def similarity(self, cue: str, passages: Sequence[Candidate]) -> dict[Candidate, float]:
        found = self.index.similarity(cue, [p for p in passages if p not in self._recut])
        (cue_vector,) = self.index.encoders.embed([cue])
        for passage in self._recut.keys() & passages:
            found[passage] = float(self._recut[passage] @ cue_vector)
        return found

    @cached_property
    def _recut(self) -> dict[Candidate, "Vector"]:
        """The embeddings of the evidence that the index does not have."""
        recut = [passage for passage in self.evidence if passage not in self.index.relevance]
        return dict(zip(recut, self.index.encoders.embed([p.text for p in recut]), strict=True))

    def _overlaps_evidence(self, passage: Candidate) -> bool:
        source_id, (start, end) = passage.source.source_id, passage.span
        return any(
            p.source_id == source_id and p.start < end and start < p.end for p in self.quoted
        )


@dataclass(frozen=True)
class ActorPassages:
    """The passages that one actor spoke or is named in."""

    actor: Member
    pool: PassagePool

    @cached_property
    def own(self) -> dict[Candidate, None]:
        """The passages in the actor's own words, as an ordered set."""
        return {p: None for p, ids in self.pool.speakers.items() if self.actor.actor_id in ids}

    @cached_property
    def scores(self) -> dict[Candidate, float]:
        """Every passage of theirs, scored for being on the topic, recent, and in the evidence."""
        name, pool = name_pattern(self.actor), self.pool
        passages = [p for p in pool.speakers if p in self.own or name.search(p.text)]
        newest = max(filter(None, (p.source.published for p in passages)), default=date.min)

        def recency(published: date | None) -> float:
            return 1 / (1 + (newest - published).days / HALF_LIFE_DAYS) if published else 0.5

        return {
            p: pool.relevance[p]
            + RECENCY_WEIGHT * recency(p.source.published)
            + EVIDENCE_WEIGHT * (p in pool.evidence)
            + OWN_WORDS_WEIGHT * (p in self.own)
            for p in passages
        }

    @cached_property
    def as_subject(self) -> dict[Candidate, re.Match[str]]:
        """The passages with a sentence whose subject is the actor, and their name's match in it."""
        name, cast = name_pattern(self.actor), list(map(name_pattern, self.pool.cast))
        return {
            passage: match
            for passage in self.scores
            for sentence in reversed(sentences_of(passage.text))
            if (match := subject_match(name, cast, sentence))
        }

    def position(self, outlook: KeyQuestion) -> list[Candidate]:
        """The latest statements by or about them on `outlook`, which asks what will happen."""
        on_topic = [p for p in self.scores if self.pool.relevance[p] >= MIN_POSITION_RELEVANCE]
        by_cue = [self.pool.similarity(cue, on_topic) for cue in outlook.cues or [outlook.text]]

        def score(passage: Candidate) -> float:
            quoted = self.pool.evidence.get(passage)
            is_answer = bool(quoted and quoted.key_question_id == outlook.key_question_id)
            likeness = max(similarity[passage] for similarity in by_cue)
            return self.scores[passage] + OUTLOOK_WEIGHT * likeness + EVIDENCE_WEIGHT * is_answer

        return sorted(on_topic, key=score, reverse=True)[:POSITION_STATEMENTS]

    def latest(self) -> list[Candidate]:
        """Their own words on the topic from their newest sources, the most relevant first."""
        relevance = self.pool.relevance
        dates = {passage: passage.source.published or date.min for passage in self.own}
        on_topic = (day for p, day in dates.items() if relevance[p] >= MIN_POSITION_RELEVANCE)
        newest = max(on_topic, default=None)
        latest = [p for p, day in dates.items() if day == newest and relevance[p] >= MIN_RELEVANCE]
        return sorted(latest, key=relevance.__getitem__, reverse=True)
