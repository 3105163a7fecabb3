"""The actor lane: for each principal actor, their position and a search on every dimension."""

import re
from collections import Counter
from dataclasses import dataclass
from datetime import date
from functools import cached_property

from assets.research.actors.cast import Cast
from assets.research.actors.decisions import chosen_cast
from assets.research.actors.dimensions import MOST_USES, Probe, probes
from assets.research.actors.disputes import disputed_passages
from assets.research.actors.references import (
    FIRST_PERSON,
    name_pattern,
    self_pattern,
    subject_pattern,
)
from assets.research.candidates import Candidate
from assets.research.passage_index import PassageIndex
from assets.research.passages import SIGNPOST
from assets.research.speakers import SAYS
from resources.text.languages import has_chinese
from resources.text.sentences import sentences_of
from schemas.actors import LAST_PRINCIPAL_TIER, ActorLane, Attempt, Member
from schemas.disclosures import disclosure
from schemas.lanes import Lanes
from schemas.ledgers import Decisions
from schemas.research import Evidence, KeyQuestion, SourceLedger

POSITION_PASSAGES = 2
MIN_RELEVANCE = 0.2
SHOWN_RESULTS = 3
USE_PENALTY = 0.15
MIN_LIKENESS = 0.08
TOPIC_WEIGHT = 0.15
RECENCY_WEIGHT = 0.1
NEAR_WORDS = 4
_PREPOSITION = re.compile(r"\b(at|of|to|in|on|for|with|from|toward)( the)? $", re.IGNORECASE)
_QUOTATION = re.compile(r"“[^”]*”|\"[^\"]*\"")
BY_DICTIONARY = disclosure("names_by_dictionary")


def research_actors(
    passage_index: PassageIndex,
    ledger: SourceLedger,
    evidence: Evidence,
    lanes: Lanes,
    outlook: KeyQuestion,
    decisions: Decisions,
) -> ActorLane:
    cast, brought, notes = chosen_cast(passage_index, ledger, evidence, decisions)
    files = {
        m.actor_id: ActorFile(m, cast, passage_index)
        for m in cast.members
        if m.tier <= LAST_PRINCIPAL_TIER
    }
    disputed = disputed_passages({key: file.latest() for key, file in files.items()}, passage_index)
    known = {passage.evidence_id for passage in (*evidence.passages, *brought)}
    ahead = {
        p.evidence_id for p in evidence.passages if p.key_question_id == outlook.key_question_id
    }
    researched: dict[str, Member] = {}
    found: dict[str, Candidate] = {}
    for actor_id, file in files.items():
        position = [*file.position(outlook, ahead), *(p for p in disputed if p in file.own)]
        attempts = file.attempts()
        wanted = {*(p.evidence_id for p in position), *(attempt.matched for attempt in attempts)}
        found |= {p.evidence_id: p for p in file.passages if p.evidence_id in wanted - known}
        spoken = [p.evidence_id for p in file.own if p.evidence_id in wanted]
        researched[actor_id] = file.actor.model_copy(
            update={
                "own": tuple(dict.fromkeys([*file.actor.own, *spoken])),
                "position": tuple(dict.fromkeys(passage.evidence_id for passage in position)),
                "attempts": tuple(attempts),
                "receipt_ids": _receipts_on(file.actor, lanes),
            }
        )
    return ActorLane(
        cast=tuple(researched.get(member.actor_id, member) for member in cast.members),
        passages=(
            *brought,
            *(passage.as_passage(None, passage_index.store) for passage in found.values()),
        ),
        disclosures=(*notes, *[BY_DICTIONARY] * has_chinese(*(p.quote for p in evidence.passages))),
    )


@dataclass(frozen=True)
class ActorFile:
    """All that the sources have by or on one actor."""

    actor: Member
    cast: Cast
    passage_index: PassageIndex

    @cached_property
    def own(self) -> dict[Candidate, None]:
        return dict.fromkeys(
            p
            for p in self._main_text
            if self.actor.actor_id in self.cast.speakers(self.passage_index.speakers[p], p.source)
        )

    @cached_property
    def passages(self) -> list[Candidate]:
        named = name_pattern(self.actor)
        return [p for p in self._main_text if p in self.own or named.search(p.text)]

    @cached_property
    def _main_text(self) -> list[Candidate]:
        """Footnotes may answer a key question, but a speaker's references are not their views."""
        return [
            passage for passage in self.passage_index.shortlist.passages if not passage.is_footnote
        ]

    def position(self, outlook: KeyQuestion, in_evidence: set[str]) -> list[Candidate]:
        """Their best looks ahead. One that is not in the evidence must speak of themselves."""
        topical, speaks = self.passage_index.topical, self_pattern(self.actor)
        if not topical:
            return []
        scores = topical.scores(
            outlook, self.passage_index.shortlist.question, self.passage_index.encoders
        )
        ahead = {
            p: (p.evidence_id in in_evidence, float(scores[n]))
            for n, p in enumerate(topical.passages)
            if p in self.own and topical.outlook[n] > 0
            if p.evidence_id in in_evidence or speaks.search(p.text)
        }
        return sorted(ahead, key=ahead.__getitem__, reverse=True)[:POSITION_PASSAGES]

    def latest(self) -> list[Candidate]:
        """Their own words, from their newest sources on the topic."""
        on_topic = self.passage_index.topical.passages if self.passage_index.topical else []
        newest = max(
            (p.source.published or date.min for p in on_topic if p in self.own), default=None
        )
        return [
            p
            for p in self.own
            if (p.source.published or date.min) == newest and not SIGNPOST.search(p.text)
        ]

    def attempts(self) -> list[Attempt]:
        taken: Counter[str] = Counter()
        made = []
        for probe in probes():
            likeness = self.passage_index.likeness(probe.cue, self.passages)
            ranked = sorted(
                self.passages,
                key=lambda p: USE_PENALTY * taken[p.text] - likeness[p] - self._standing[p],
            )
            fits = (p for p in ranked if likeness[p] >= MIN_LIKENESS and taken[p.text] < MOST_USES)
            match = next((p for p in fits if self._shows(p, probe)), None)
            taken.update([match.text] if match else [])
            results = dict.fromkeys([*filter(None, [match]), *ranked[:SHOWN_RESULTS]])
            made.append(
                Attempt(
                    dimension=probe.dimension,
                    query=f"{self.actor.name}: {probe.cue}",
                    result_ids=tuple(passage.evidence_id for passage in results),
                    matched=match.evidence_id if match else None,
                )
            )
        return made

    def _shows(self, passage: Candidate, probe: Probe) -> bool:
        """Whether the actor comes shortly before the probe's words, as their subject would."""
        if not probe.words.search(passage.text) or SIGNPOST.search(passage.text):
            return False
        if (
            probe.dimension != "identity_history"
            and self.passage_index.relevance[passage] < MIN_RELEVANCE
        ):
            return False
        is_own = passage in self.own
        refers = self_pattern(self.actor) if is_own else subject_pattern(self.actor)
        # Inside a quotation, "I" is someone else.
        is_authors = is_own and self.passage_index.speakers[passage] == passage.source.author
        sentences = sentences_of(_QUOTATION.sub("…", passage.text) if is_authors else passage.text)
        return any(
            _leads_to(sentence, reference, words)
            for sentence in sentences
            for words in probe.words.finditer(sentence)
            for reference in refers.finditer(sentence)
            if reference.start() < words.end()
        )

    @cached_property
    def _standing(self) -> dict[Candidate, float]:
        on_topic = set(self.passage_index.topical.passages if self.passage_index.topical else ())
        as_of = self.passage_index.shortlist.question.as_of

        def recency(published: date | None) -> float:
            return 1 / (1 + (as_of - published).days / 90) if published else 0.5

        return {
            p: TOPIC_WEIGHT * (p in on_topic) + RECENCY_WEIGHT * recency(p.source.published)
            for p in self.passages
        }


def _leads_to(sentence: str, reference: re.Match[str], words: re.Match[str]) -> bool:
    between = sentence[reference.end() : words.start()]
    is_possessive = reference[0].lower() in ("my", "our")
    # A name after a preposition is no subject, and nor is the employer in "Acme's president".
    is_object = _PREPOSITION.search(sentence, 0, reference.start()) and not (
        is_possessive and len(between) < 2
    )
    is_inside = words.start() <= reference.start() and not re.fullmatch(FIRST_PERSON, reference[0])
    return len(between.split()) <= NEAR_WORDS and not (
        is_object or is_inside or re.search(rf"[;:]|, (I|we) |{SAYS} [A-Z]", between)
    )


def _receipts_on(member: Member, lanes: Lanes) -> tuple[str, ...]:
    named = name_pattern(member)
    searches = [s for s in lanes.searches if s.lane == "actors" and named.search(s.query)]
    return tuple(receipt_id for search in searches for receipt_id in search.receipt_ids)
