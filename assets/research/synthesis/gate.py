"""The synthesis gate: the line between research in progress and research to forecast from."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from assets.common.support import Case, overreach
from assets.research.ledgers.closures import quoted
from assets.research.synthesis import shortfalls
from assets.research.synthesis.waivers import waivable
from resources.storage.store import Store
from resources.text.plain import plain
from schemas.disclosures import disclosure
from schemas.gates import Check, Handoff, SectionGate, check, disclosed_check
from schemas.intake import GateSettings
from schemas.lanes import Lanes
from schemas.ledgers import Research
from schemas.research import Claim, KeyQuestion, ResearchPlan

REBUILD = "Materialize the research assets again, together."


@dataclass(frozen=True)
class GateInputs(Research):
    research_plan: ResearchPlan
    lanes: Lanes
    gate_settings: GateSettings


def judge_research(inquiry: GateInputs, store: Store) -> Handoff:
    """A key question that falls short is only quoted in the synthesis. The whole can block."""
    integrity = check("claim integrity", _broken_links(inquiry, store), REBUILD)
    if integrity.status == "fail":
        return Handoff(checks=(integrity,), mode="repair_required", sections=())
    sections = [_section(asked, inquiry) for asked in inquiry.research_plan.key_questions]
    thin = [
        disclosure("evidence_thin", question=asked.text)
        for asked, section in zip(inquiry.research_plan.key_questions, sections, strict=True)
        if not section.synthesis_eligible
    ]
    settings = inquiry.gate_settings
    floor = shortfalls.of_sources(inquiry, settings.depth)
    is_strict = settings.depth != "quick" and not settings.has_own_documents
    checks = (
        integrity,
        *_claim_checks(inquiry.on_the_question, inquiry),
        waivable(
            "source-floor", floor, shortfalls.MORE_SOURCES, inquiry.closures, blocks=is_strict
        ),
        disclosed_check("key questions", thin, shortfalls.ADD_DOCUMENTS, blocks=False),
    )
    is_ready = all(found.status != "fail" for found in checks)
    return Handoff(
        checks=checks,
        mode="synthesis_ready" if is_ready else "repair_required",
        sections=tuple(sections),
    )


def _section(asked: KeyQuestion, inquiry: GateInputs) -> SectionGate:
    claims = [c for c in inquiry.on_the_question if c.key_question_id == asked.key_question_id]
    checks = _claim_checks(claims, inquiry)
    is_eligible = all(found.status != "fail" for found in checks)
    return SectionGate(
        key_question_id=asked.key_question_id, checks=checks, synthesis_eligible=is_eligible
    )


def _claim_checks(claims: Sequence[Claim], inquiry: GateInputs) -> tuple[Check, ...]:
    ids = {claim.claim_id for claim in claims}
    blocking = [
        found
        for found in inquiry.standing_contradictions
        if found.severity == "blocking" and inquiry.closures.status_of(found) == "unresolved"
        if not ids.isdisjoint(found.claim_ids)
    ]
    sweeping = [claim for claim in claims if _overgeneralises(claim, inquiry)]
    preserving = ", ".join(f"preserve={found.contradiction_id}" for found in blocking)
    rejecting = ", ".join(f"reject_claim={claim.claim_id}" for claim in sweeping)
    return (
        check(
            "accepted-claim floor",
            shortfalls.of_claims(claims, inquiry),
            shortfalls.way_to_more(inquiry, inquiry.lanes),
        ),
        check(
            "contradictions",
            [
                f"{c.contradiction_id} is unresolved: {quoted(inquiry.cited(c.claim_ids))}."
                for c in blocking
            ],
            f"Use `review(KEY, {preserving}, reason=…)`, or reject one with `reject_claim`.",
        ),
        check(
            "overgeneralisation",
            [f"{quoted([claim])} says more than its passage." for claim in sweeping],
            f"Use `review(KEY, {rejecting}, reason=…)`.",
        ),
    )


def _overgeneralises(claim: Claim, research: Research) -> bool:
    """Review replaces such a claim, but a person may have accepted it since."""
    passage = plain(research.passage_of(claim).quote)
    return claim.kind == "factual" and bool(overreach(Case(claim.text, passage)))


def _broken_links(research: Research, store: Store) -> list[str]:
    problems = [
        f"{claim.claim_id} cites a passage that is not in the evidence."
        for claim in research.accepted.values()
        if not research.passages.keys() >= set(claim.evidence_ids)
    ]
    text_of = cache(lambda digest: store.text(digest) if store.has(digest) else None)
    for passage in research.passages.values():
        source = research.sources.get(passage.source_id)
        if not source or (text := text_of(source.sha256)) is None:
            problems.append(f"The source of {passage.evidence_id} is missing.")
        elif text[passage.start : passage.end] != passage.quote:
            problems.append(f"{passage.evidence_id} is not an exact quote of its source.")
    return problems
