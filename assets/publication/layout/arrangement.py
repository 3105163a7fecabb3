"""Decides what the report shows around its prose, so that it quotes no passage needlessly twice."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date

from assets.publication.grounding.cited_passages import CitedPassage
from assets.publication.layout.inputs import ReportInputs
from assets.publication.layout.story import story_of
from assets.publication.layout.wording import MARKS
from schemas.actors import Actor
from schemas.ledgers import Contradiction
from schemas.prose import Prose, Section
from schemas.research import KeyFigure, Source
from schemas.synthesis import Event, Statement

MOST_ACTORS = 10
MOST_DISPUTES = 3
MOST_EVENTS = 4
MOST_NEWS = 2


@dataclass(frozen=True)
class ActorRow:
    actor: Actor
    claim_ids: list[str]  # newest first
    latest: date | None
    towards: list[str]  # where the latest of their own statements that points anywhere points
    unshown: str | None  # a claim to quote, if the report has cited none of theirs
    is_private: bool  # known from private sources alone


@dataclass(frozen=True)
class Dispute:
    found: Contradiction
    unshown: list[str]  # its claims whose passages are not quoted earlier


class Arrangement:
    def __init__(self, inputs: ReportInputs, prose: Prose, outcomes: Mapping[str, str]) -> None:
        passages = inputs.passages
        self._inputs, self._passages, self._outcomes = inputs, passages, outcomes
        self._prose = prose
        said = [statement for section in prose.sections for statement in section.statements]
        self._cited_ids = {claim_id for statement in said for claim_id in statement.claim_ids}
        self._quoted = {passages[s.claim_ids[0]].quote for s in said if s.is_claim}
        self.leans = {lean.claim_id: self.named(lean.towards) for lean in inputs.forecast.leans}
        standing = inputs.contradictions
        kept = [c for c in standing if standing[c] == "preserved" and c.kind != "temporal"]
        unresolved = [c for c in standing if standing[c] == "unresolved"]
        self.disputes = [Dispute(c, self._unquoted(c.claim_ids)) for c in kept[:MOST_DISPUTES]]
        self.open_contradictions = [Dispute(c, self._unquoted(c.claim_ids)) for c in unresolved]
        self.actor_rows = list(map(self._actor_row, inputs.dossier.principals[:MOST_ACTORS]))
        self.story = story_of(inputs.simulation) if inputs.simulation else None

    def has(self, role: str) -> bool:
        """Whether the original has such a part. A translation then has its heading too."""
        return any(section.role == role for section in self._inputs.proses[0].sections)

    def paragraphs(self, role: str) -> list[Section]:
        return [s for s in self._prose.sections if s.role == role and s.statements]

    @property
    def has_marks(self) -> bool:
        return any(said.kind in MARKS for s in self._prose.sections for said in s.statements)

    @property
    def figures(self) -> list[tuple[KeyFigure, CitedPassage]]:
        """The key figures that were found, with their passages."""
        cited = {p.passage.evidence_id: p for p in self._passages.values()}
        figures = self._inputs.facts.figures
        return [(f, cited[f.evidence_id]) for f in figures if f.evidence_id in cited]

    @property
    def missing_figures(self) -> list[KeyFigure]:
        return [figure for figure in self._inputs.facts.figures if not figure.evidence_id]

    def named(self, scenarios: Iterable[str]) -> list[str]:
        return [self._outcomes[name] for name in scenarios]

    def likeliest_leans(self, claim_id: str) -> list[str]:
        """Of the outcomes that a claim points to, the two with the best odds."""
        ranked = self.named(scenario.name for scenario in self._inputs.forecast.ranked)
        return [name for name in ranked if name in self.leans[claim_id]][:2]

    def is_private(self, statement: Statement) -> bool:
        return not self._inputs.private_ids.isdisjoint(statement.claim_ids)

    def public_first(self, section: Section) -> list[Statement]:
        return sorted(section.statements, key=self.is_private)

    def actors_named(self, actor_ids: Iterable[str]) -> list[str]:
        names = {actor.actor_id: actor.name for actor in self._inputs.dossier.actors}
        return [names[actor_id] for actor_id in actor_ids]

    @property
    def news(self) -> list[str]:
        """The claims since the last forecast."""
        since = self._inputs.forecast.earlier[-1].as_of
        newer = [c for c in self._inputs.on_the_question if (c.published or date.min) > since]
        return self._inputs.newest_first([claim.claim_id for claim in newer])[:MOST_NEWS]

    @property
    def is_runner_up_overtaken(self) -> bool:
        """Whether the evidence against the leader is dated, and older than the newest for it."""

        def days(*roles: str) -> list[date | None]:
            said = (s for role in roles for part in self.paragraphs(role) for s in part.statements)
            return [self._passages[c].claim.published for s in said for c in s.claim_ids]

        newest = max(filter(None, days("drivers")), default=date.min)
        return all(day and day < newest for day in days("against"))

    def drivers_also_favour(self, outcome: str) -> bool:
        """Whether evidence quoted for the leader points to this outcome too."""
        said = (s for part in self.paragraphs("drivers") for s in part.statements)
        return any(outcome in self.leans.get(c, ()) for s in said for c in s.claim_ids)

    @property
    def events_ahead(self) -> list[Event]:
        """The days up to the deadline that a passage names, if it is no signpost already."""
        as_of, resolves = self._inputs.question.as_of, self._inputs.forecast.resolves
        signposted = {signpost.claim_id for signpost in self._prose.signposts}
        ahead = [event for day, event in sorted(self._days.items()) if as_of < day <= resolves]
        quoted_once = {event.words: event for event in ahead if event.claim_id not in signposted}
        return list(quoted_once.values())[:MOST_EVENTS]

    @property
    def _days(self) -> dict[date, Event]:
        """The days that a passage names in its own words."""
        return {
            event.day: event
            for event in self._inputs.facts.timeline
            if event.precision == "day" and event.words in self._passages[event.claim_id].quote
        }

    @property
    def events(self) -> list[Event]:
        """The named days that are nearest to the as-of date."""
        as_of, exact = self._inputs.question.as_of, self._days
        nearest = sorted(exact, key=lambda day: abs(day - as_of))[:MOST_EVENTS]
        return list({exact[day].words: exact[day] for day in sorted(nearest)}.values())

    @property
    def cited_sources(self) -> list[Source]:
        cited_ids = [claim.claim_id for claim in self._inputs.on_the_question] + sorted(
            self._cited_ids
        )
        cited_ids += [claim_id for row in self.actor_rows for claim_id in row.claim_ids]
        cited_ids += [event.claim_id for event in self.events]
        return list(
            dict.fromkeys(self._passages[c].source for c in self._inputs.newest_first(cited_ids))
        )

    def _actor_row(self, actor: Actor) -> ActorRow:
        theirs = actor.own_claim_ids or actor.mention_claim_ids
        unshown = self._unquoted(theirs[:1]) if self._cited_ids.isdisjoint(theirs) else []
        newest = self._inputs.newest_first(theirs)
        leaning = (self.leans.get(claim_id) for claim_id in newest if actor.own_claim_ids)
        return ActorRow(
            actor=actor,
            claim_ids=newest,
            latest=self._passages[newest[0]].claim.published if newest else None,
            towards=next(filter(None, leaning), []),
            unshown=next(iter(unshown), None),
            is_private=self._inputs.private_ids >= {*theirs, *actor.mention_claim_ids},
        )

    def _unquoted(self, claim_ids: Sequence[str]) -> list[str]:
        """Gives the claims whose passages are not yet quoted, and marks them all as shown."""
        new = [c for c in claim_ids if self._passages[c].quote not in self._quoted]
        self._quoted.update(self._passages[claim_id].quote for claim_id in new)
        self._cited_ids.update(claim_ids)
        return new
