"""The actor lane: searches the sources for each principal actor's position and 17 dimensions."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from pathlib import Path

from assets.research.actors.cast import Cast
from assets.research.actors.decisions import chosen_cast
from assets.research.actors.dimensions import MAX_USES, DimensionSearch, dimension_searches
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
from resources.llm.chat import Chat
from resources.text.languages import has_chinese
from resources.text.sentences import sentences_of
from schemas.actors import LAST_PRINCIPAL_TIER, ActorLane, Attempt, Member
from schemas.disclosures import disclosure
from schemas.lanes import Lanes
from schemas.ledgers import Decisions
from schemas.research import Evidence, KeyQuestion, SourceLedger

ACTOR_PROMPTS = sorted(Path(__file__).with_name("prompts").iterdir())
POSITION_PASSAGES = 2
MIN_RELEVANCE = 0.2
SHOWN_RESULTS = 3
REUSE_PENALTY = 0.15
MIN_SIMILARITY = 0.08
TOPIC_WEIGHT = 0.15
RECENCY_WEIGHT = 0.1
NEAR_WORDS = 4
_PREPOSITION = re.compile(r"\b(at|of|to|in|on|for|with|from|toward)( the)? $", re.IGNORECASE)
_QUOTATION = re.compile(r"“[^”]*”|\"[^\"]*\"")


@dataclass(frozen=True)
class ActorInputs:
    index: PassageIndex
    ledger: SourceLedger
    evidence: Evidence
    lanes: Lanes
    outlook: KeyQuestion
    decisions: Decisions


def actors_by_model(inputs: ActorInputs, chat: Chat) -> ActorLane:
    return research_actors(**vars(inputs))


def actors_by_encoders(inputs: ActorInputs, chat: Chat) -> ActorLane:
    return research_actors(**vars(inputs))


def research_actors(
    index: PassageIndex,
    ledger: SourceLedger,
    evidence: Evidence,
    lanes: Lanes,
    outlook: KeyQuestion,
    decisions: Decisions,
) -> ActorLane:
    """`outlook` is the key question that asks what will happen."""
    cast, added, notes = chosen_cast(index, ledger, evidence, decisions)
    principals = [member for member in cast.members if member.tier <= LAST_PRINCIPAL_TIER]
    searches = [ActorSearch(member, cast, index) for member in principals]
    disputed = disputed_passages([search.latest() for search in searches], index)
    known = {passage.evidence_id for passage in (*evidence.passages, *added)}
    members = {member.actor_id: member for member in cast.members}
    found: dict[str, Candidate] = {}
    for search in searches:
        position = [*search.position(outlook, evidence), *(p for p in disputed if p in search.own)]
        actor, attempts = search.actor, tuple(search.attempts())
        wanted = {*(p.evidence_id for p in position), *(attempt.matched for attempt in attempts)}
        found |= {p.evidence_id: p for p in search.passages if p.evidence_id in wanted - known}
        spoken = [p.evidence_id for p in search.own if p.evidence_id in wanted]
        changes = {
            "own": tuple(dict.fromkeys([*actor.own, *spoken])),
            "position": tuple(dict.fromkeys(passage.evidence_id for passage in position)),
            "attempts": attempts,
            "receipt_ids": _receipt_ids(actor, lanes),
        }
        members[actor.actor_id] = actor.model_copy(update=changes)
    added += [passage.as_passage(None, index.store) for passage in found.values()]
    if has_chinese(*(passage.quote for passage in evidence.passages)):
        notes.append(disclosure("names_by_dictionary"))
    return ActorLane(cast=tuple(members.values()), passages=tuple(added), disclosures=tuple(notes))


@dataclass(frozen=True)
class ActorSearch:
    """Searches the passages that one actor spoke or is named in."""

    actor: Member
    cast: Cast
    index: PassageIndex

    @cached_property
    def own(self) -> dict[Candidate, None]:
        """The passages in the actor's own words, as an ordered set."""
        speakers = {p: self.cast.speakers(self.index.speakers[p], p.source) for p in self._body}
        return {p: None for p, actor_ids in speakers.items() if self.actor.actor_id in actor_ids}

    @cached_property
    def passages(self) -> list[Candidate]:
        name = name_pattern(self.actor)
        return [p for p in self._body if p in self.own or name.search(p.text)]

    @cached_property
    def _body(self) -> list[Candidate]:
        """The passages outside footnotes, since a speaker's references are not their views."""
        return [passage for passage in self.index.shortlist.passages if not passage.is_footnote]

    def position(self, outlook: KeyQuestion, evidence: Evidence) -> list[Candidate]:
        """Their best forward-looking passages: from the evidence, or else about themselves."""
        topical, self_reference = self.index.topical, self_pattern(self.actor)
        if not topical:
            return []
        key = outlook.key_question_id
        in_evidence = {p.evidence_id for p in evidence.passages if p.key_question_id == key}
        scores = topical.scores(outlook, self.index.shortlist.question, self.index.encoders)
        ranks = {
            p: (p.evidence_id in in_evidence, float(scores[n]))
            for n, p in enumerate(topical.passages)
            if p in self.own and topical.outlook[n] > 0
            if p.evidence_id in in_evidence or self_reference.search(p.text)
        }
        return sorted(ranks, key=ranks.__getitem__, reverse=True)[:POSITION_PASSAGES]

    def latest(self) -> list[Candidate]:
        """Their own words, from their newest sources on the topic."""
        dates = {passage: passage.source.published or date.min for passage in self.own}
        newest = max((day for p, day in dates.items() if p in self.index.on_topic), default=None)
        return [p for p, day in dates.items() if day == newest and not SIGNPOST.search(p.text)]

    def attempts(self) -> Iterator[Attempt]:
        """Runs every dimension's searches, and records each one whether or not it matched."""
        uses: Counter[str] = Counter()
        for search in dimension_searches():
            similarity = self.index.similarity(search.cue, self.passages)
            ranked = sorted(
                self.passages,
                key=lambda p: REUSE_PENALTY * uses[p.text] - similarity[p] - self._bonus[p],
            )
            fit = (p for p in ranked if similarity[p] >= MIN_SIMILARITY and uses[p.text] < MAX_USES)
            match = next((p for p in fit if self._matches(p, search)), None)
            uses.update([match.text] if match else [])
            results = dict.fromkeys([*filter(None, [match]), *ranked[:SHOWN_RESULTS]])
            yield Attempt(
                dimension=search.dimension,
                query=f"{self.actor.name}: {search.cue}",
                result_ids=tuple(passage.evidence_id for passage in results),
                matched=match.evidence_id if match else None,
            )

    def _matches(self, passage: Candidate, search: DimensionSearch) -> bool:
        """Whether the passage has the search's words, with the actor as their subject."""
        if not search.words.search(passage.text) or SIGNPOST.search(passage.text):
            return False
        if search.dimension != "identity_history" and self.index.relevance[passage] < MIN_RELEVANCE:
            return False
        is_own = passage in self.own
        references = self_pattern(self.actor) if is_own else subject_pattern(self.actor)
        # Inside a quotation, "I" is someone else.
        is_author = is_own and self.index.speakers[passage] == passage.source.author
        sentences = sentences_of(_QUOTATION.sub("…", passage.text) if is_author else passage.text)
        return any(
            _is_subject_of(sentence, reference, words)
            for sentence in sentences
            for words in search.words.finditer(sentence)
            for reference in references.finditer(sentence)
            if reference.start() < words.end()
        )

    @cached_property
    def _bonus(self) -> dict[Candidate, float]:
        """What each passage gains in the ranking for being on the topic and recent."""
        as_of, on_topic = self.index.shortlist.question.as_of, self.index.on_topic

        def recency(published: date | None) -> float:
            return 1 / (1 + (as_of - published).days / 90) if published else 0.5

        return {
            p: TOPIC_WEIGHT * (p in on_topic) + RECENCY_WEIGHT * recency(p.source.published)
            for p in self.passages
        }


def _is_subject_of(sentence: str, reference: re.Match[str], words: re.Match[str]) -> bool:
    between = sentence[reference.end() : words.start()]
    owns_the_words = reference[0].lower() in ("my", "our") and len(between) < 2
    # A name after a preposition is no subject, and nor is the employer in "Acme's president".
    is_object = _PREPOSITION.search(sentence, 0, reference.start()) and not owns_the_words
    is_inside = words.start() <= reference.start() and not re.fullmatch(FIRST_PERSON, reference[0])
    is_other_clause = re.search(rf"[;:]|, (I|we) |{SAYS} [A-Z]", between)
    return len(between.split()) <= NEAR_WORDS and not (is_object or is_inside or is_other_clause)


def _receipt_ids(member: Member, lanes: Lanes) -> tuple[str, ...]:
    named = name_pattern(member)
    searches = [s for s in lanes.searches if s.lane == "actors" and named.search(s.query)]
    return tuple(receipt_id for search in searches for receipt_id in search.receipt_ids)
