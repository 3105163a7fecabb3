"""Decides where in the report each claim goes. None is shown twice."""

from dataclasses import dataclass
from datetime import date

from assets.publication.findings import Findings
from assets.publication.story import Story, story_of
from schemas.actors import Actor
from schemas.ledgers import Contradiction
from schemas.research import Claim, Source

MAX_ON_A_SIDE = 6
MAX_IN_BACKGROUND = 3
MAX_ACTORS = 10
MAX_DISPUTES = 3


@dataclass(frozen=True)
class Exhibit:
    claim: Claim
    source: Source
    page: int | None
    towards: tuple[str, ...]


@dataclass(frozen=True)
class Portrait:
    actor: Actor
    exhibits: list[Exhibit]  # newest first
    unshown: Exhibit | None

    @property
    def towards(self) -> tuple[str, ...]:
        """Where the latest of their own statements that points anywhere points."""
        own = [e for e in self.exhibits if e.claim.claim_id in self.actor.own_claim_ids]
        return next((exhibit.towards for exhibit in own if exhibit.towards), ())


@dataclass(frozen=True)
class Dispute:
    found: Contradiction
    is_open: bool
    exhibits: list[Exhibit]
    unshown: list[Exhibit]


@dataclass(frozen=True)
class Outline:
    supporting: list[Exhibit]
    opposing: list[Exhibit]
    background: dict[str, list[Exhibit]]
    portraits: list[Portrait]
    disputes: list[Dispute]
    cited_sources: list[Source]
    claim_count: int
    source_count: int
    story: Story


def outline(findings: Findings) -> Outline:
    leans = {lean.claim_id: lean.towards for lean in findings.forecast.leans}
    exhibits = {
        claim_id: Exhibit(
            claim,
            findings.source_of(claim),
            findings.passage_of(claim).page,
            leans.get(claim_id, ()),
        )
        for claim_id, claim in findings.accepted.items()
    }
    leader = findings.forecast.ranked[0].name
    looks_ahead = {
        q.key_question_id for q in findings.research_plan.every_question if q.looks_ahead
    }
    unplaced = dict(exhibits)

    def place(wanted: list[Exhibit], most: int) -> list[Exhibit]:
        free = [exhibit for exhibit in wanted if exhibit.claim.claim_id in unplaced]
        return _newest_first([unplaced.pop(exhibit.claim.claim_id) for exhibit in free[:most]])

    def side(leaning: list[Exhibit]) -> list[Exhibit]:
        """A record of what has happened reads better as background, if the side can spare it."""
        ahead = [exhibit for exhibit in leaning if exhibit.claim.key_question_id in looks_ahead]
        return place(ahead if len(ahead) > 1 else leaning, MAX_ON_A_SIDE)

    supporting = side([e for e in exhibits.values() if leader in e.towards])
    opposing = side([e for e in exhibits.values() if e.towards and leader not in e.towards])
    disputes = [
        Dispute(found, is_open, pair, place(pair, len(pair)))
        for found, is_open in _disputes(findings)
        if (pair := [exhibits[claim_id] for claim_id in found.claim_ids])
    ]
    portraits = []
    for actor in _main_actors(findings):
        theirs = [exhibits[claim_id] for claim_id in actor.own_claim_ids or actor.mention_claim_ids]
        is_unheard = all(exhibit.claim.claim_id in unplaced for exhibit in theirs)
        portraits.append(
            Portrait(actor, _newest_first(theirs), place(theirs, 1)[0] if is_unheard else None)
        )
    background = {
        asked.text: place(
            [e for e in exhibits.values() if e.claim.key_question_id == asked.key_question_id],
            MAX_IN_BACKGROUND,
        )
        for asked in findings.research_plan.every_question
    }
    asked = findings.on_the_question
    cited = {claim.claim_id for claim in asked} | (exhibits.keys() - unplaced.keys())
    cited |= {exhibit.claim.claim_id for portrait in portraits for exhibit in portrait.exhibits}
    return Outline(
        supporting=supporting,
        opposing=opposing,
        background={text: shown for text, shown in background.items() if shown},
        portraits=portraits,
        disputes=disputes,
        cited_sources=list(
            dict.fromkeys(
                e.source
                for e in _newest_first(list(exhibits.values()))
                if e.claim.claim_id in cited
            )
        ),
        claim_count=len(asked),
        source_count=len(set(map(findings.source_of, asked))),
        story=story_of(findings.run_summary, findings.simulation_run),
    )


def _disputes(findings: Findings) -> list[tuple[Contradiction, bool]]:
    """Every open one, and the sharpest of those that are findings."""
    status_of, standing = findings.closures.status_of, findings.standing_contradictions
    preserved = [
        found for found in standing if status_of(found) == "preserved" and found.kind != "temporal"
    ]
    return [
        *((found, False) for found in preserved[:MAX_DISPUTES]),
        *((found, True) for found in standing if status_of(found) == "unresolved"),
    ]


def _main_actors(findings: Findings) -> list[Actor]:
    return findings.actor_dossier.principals[:MAX_ACTORS]


def _newest_first(exhibits: list[Exhibit]) -> list[Exhibit]:
    return sorted(exhibits, key=lambda exhibit: exhibit.claim.published or date.min, reverse=True)
