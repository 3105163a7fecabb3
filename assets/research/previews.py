"""What the research assets show in Dagster's UI."""

from assets.engine.previews import Preview, table
from schemas.actors import FAMILIES, Actor, ActorDossier, ActorLane
from schemas.gates import Judged
from schemas.lanes import Lanes
from schemas.ledgers import ClaimReviews, ClaimTriage, Closures, Contradictions
from schemas.research import Claims, Evidence, ResearchPlan, SourceLedger
from schemas.synthesis import Facts, ResearchReport


def research_plan(plan: ResearchPlan) -> Preview:
    rows = [(k.lane, k.text, k.query) for k in plan.every_question]
    return {
        "key_questions": len(plan.key_questions),
        "preview": table(["Lane", "Question", "Query"], rows),
        "assumptions": table(["Assumption"], [(a.text,) for a in plan.assumptions]),
    }


def lanes(found: Lanes) -> Preview:
    searches = [(s.lane, s.query, s.outcome, s.pages_read) for s in found.searches]
    receipts = [(r.requested_url, r.route, r.cause or "read") for r in found.receipts]
    return {
        "searches": len(searches),
        "pages_tried": len(receipts),
        "pages_read": len(found.pages),
        "preview": table(["Lane", "Query", "Outcome", "Pages read"], searches),
        "receipts": table(["Address", "Route", "Outcome"], receipts),
    }


def source_ledger(ledger: SourceLedger) -> Preview:
    rows = [(s.published or "undated", s.author or "", s.title) for s in ledger.sources]
    return {
        "admitted": len(ledger.sources),
        "later_than_as_of": ledger.later,
        "otherwise_left_out": len(ledger.left_out),
        "preview": table(["Date", "Author", "Title"], rows),
    }


def evidence(found: Evidence) -> Preview:
    rows = [(p.source_id, f"{p.start}–{p.end}", p.quote) for p in found.passages]
    return {
        "passages_searched": found.passages_searched,
        "passages_kept": len(rows),
        "preview": table(["Source", "Offsets", "Quote"], rows),
    }


def claims(ledger: Claims) -> Preview:
    rows = [(c.published or "undated", c.origin, c.text) for c in ledger.claims]
    return {"claims": len(rows), "preview": table(["Date", "From", "Claim"], rows)}


def claim_triage(triage: ClaimTriage) -> Preview:
    parked = [row for row in triage.decisions if row.decision != "selected"]
    shown = table(["Claim", "As", "Reason"], [(t.claim_id, t.decision, t.reason) for t in parked])
    return {"selected": len(triage.decisions) - len(parked), "parked": shown}


def claim_reviews(ledger: ClaimReviews) -> Preview:
    rows = [(review.claim_id, review.decision, review.reason) for review in ledger.reviews]
    return {
        "reviewed": len(rows),
        "replaced_by_their_quote": len(ledger.replacements),
        "preview": table(["Claim", "Decision", "Reason"], rows),
    }


def contradictions(ledger: Contradictions) -> Preview:
    found, header = ledger.contradictions, ["Id", "Kind", "Severity", "Claims"]
    rows = [(c.contradiction_id, c.kind, c.severity, ", ".join(c.claim_ids)) for c in found]
    return {"contradictions": len(rows), "preview": table(header, rows)}


def closures(ledgers: Closures) -> Preview:
    rows = [list(dict(row).values()) for row in (*ledgers.dispositions, *ledgers.resolutions)]
    return {
        "active_waivers": len(ledgers.active_waivers),
        "preview": table(["Subject", "Status", "Reason", "By"], rows),
    }


def actor_lane(lane: ActorLane) -> Preview:
    rows = [(m.name, ", ".join(m.aliases), m.tier, len(m.attempts)) for m in lane.cast]
    return {
        "actors": len(rows),
        "passages_added": len(lane.passages),
        "preview": table(["Actor", "Also called", "Tier", "Searches"], rows),
    }


def actor_dossier(dossier: ActorDossier) -> Preview:
    header = ["Actor", "Tier", "Of 17", "History", "Motives", "Means", "Plans", "Decisions"]
    return {
        "actors": len(dossier.actors),
        "relationships": len(dossier.relationships),
        "coverage": table(header, [_coverage(a) for a in dossier.actors if a.dimensions]),
        **_scorecards(dossier),
    }


def _coverage(actor: Actor) -> list[object]:
    families = ["gap" if name in actor.missing_families else "covered" for name in FAMILIES]
    quoted = sum(bool(cell.claim_id) for cell in actor.dimensions.values())
    return [actor.name, actor.tier, quoted, *families]


def research_facts(facts: Facts) -> Preview:
    return {
        "contested_claims": len(facts.contested),
        "timeline": table(["Date", "Event"], [(e.day, e.words) for e in facts.timeline]),
        "quantities": table(["Figure", "In"], [(q.written, q.words) for q in facts.quantities]),
    }


def research_report(report: ResearchReport) -> Preview:
    rows = [(statement.text,) for section in report.sections.values() for statement in section]
    return {
        "thesis": report.thesis.text if report.thesis else "none",
        "preview": table(["Statement"], rows),
        **_scorecards(report),
    }


def _scorecards(written: Judged) -> Preview:
    verdicts = [", ".join(card.shortfalls) or "passed" for card in written.scorecards]
    return {"judged": table(["Draft", "Verdict"], enumerate(verdicts, start=1))} if verdicts else {}
