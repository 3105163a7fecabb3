"""Audits the dossier and the research report by code, and adds their judges' verdicts."""

from collections.abc import Iterator
from itertools import chain

from assets.common.markdown import CITATION
from assets.research.actors.names import normalised
from assets.research.actors.relationships import is_involved
from assets.research.exemplars import ExemplarText
from assets.research.planner import STANDARD_PLAN
from assets.research.speakers import LABEL
from assets.research.synthesis import judges
from assets.research.synthesis.shortfalls import MIN_CLAIMS
from assets.research.synthesis.texts import SynthesisInputs
from assets.research.synthesis.waivers import waivable
from resources.storage.store import Store
from schemas.actors import DIMENSIONS, FAMILIES, Actor, Cell, families_without
from schemas.disclosures import disclosure
from schemas.gates import REBUILD, Check, Judged, Verdict, check
from schemas.intake import THOROUGH, GateSettings
from schemas.ledgers import Closures
from schemas.research import Claim
from schemas.synthesis import ResearchReport

IMPROVE = "Add documents, or name a stronger model for research."
MIN_QUERIES = 2


def audit_research(
    inputs: SynthesisInputs,
    report: ResearchReport,
    settings: GateSettings,
    store: Store,
    exemplar: ExemplarText | None = None,
) -> Verdict:
    dossier, principals = inputs.actor_dossier, inputs.actor_dossier.principals
    texts = {"dossier": store.text(dossier.text), "research report": store.text(report.text)}
    problems = {
        "dimensions": [p for actor in principals for p in _uncovered(actor, inputs)],
        "speakers": [p for actor in dossier.actors for p in _misattributed(actor, inputs, store)],
        "relationships": list(_unsupported_relationships(inputs)),
        "citations": [p for item in texts.items() for p in _bad_citations(*item, inputs)],
        "actors in the report": list(_unreported(principals, texts["research report"])),
    }
    checks = [check(name, found, REBUILD) for name, found in problems.items()]
    if exemplar and exemplar.text:
        checks.append(check("exemplar", _copied(exemplar, inputs, report), IMPROVE))
    if not settings.has_judge:
        return Verdict(checks=tuple(checks), disclosures=(disclosure("no_judges"),))
    blocks = settings.depth in THOROUGH and len(inputs.on_the_question) >= MIN_CLAIMS
    if principals:
        checks.append(_judge_check(dossier, judges.DOSSIER, inputs.closures, blocks))
    if inputs.on_the_question:
        checks.append(_judge_check(report, judges.REPORT, inputs.closures, blocks))
    return Verdict(checks=tuple(checks))


def _copied(exemplar: ExemplarText, inputs: SynthesisInputs, report: ResearchReport) -> list[str]:
    """The exemplar's phrases in what a model wrote. The standard plan's own words are allowed."""
    plan, statements = inputs.research_plan, chain([report.thesis], *report.sections.values())
    parts = (*plan.key_questions, *plan.assumptions, *inputs.accepted.values(), *statements)
    written = [part.text for part in parts if part]
    allowed = [STANDARD_PLAN.read_text(encoding="utf-8"), inputs.question.with_options]
    allowed += [passage.quote for passage in inputs.passages.values()]
    return [f"The words “{s}” are the exemplar's." for s in exemplar.copied_in(written, allowed)]


def _judge_check(written: Judged, rubric: judges.Rubric, closures: Closures, blocks: bool) -> Check:
    last, problems = written.scorecards[-1] if written.scorecards else None, []
    if not last or last.judged != written.text:
        problems.append(disclosure("not_judged", subject=rubric.subject))
    elif low := ", ".join(rubric.shortfalls(last.scores)):
        problems.append(disclosure("judge_failed", subject=rubric.subject, scores=low))
    return waivable(rubric.check, problems, IMPROVE, closures, blocks=blocks)


def _uncovered(actor: Actor, inputs: SynthesisInputs) -> Iterator[str]:
    for dimension in DIMENSIONS:
        cell = actor.dimensions.get(dimension, Cell())
        claim = inputs.accepted.get(cell.claim_id or "")
        has_quote = claim and claim.verbatim and is_involved(actor, claim, inputs)
        if not (has_quote or _is_searched_gap(cell)):
            yield f"{actor.name} has neither a quote nor a searched gap for {dimension}."
    covered = {dimension for dimension, cell in actor.dimensions.items() if cell.claim_id}
    if set(actor.missing_families) != set(families_without(covered)):
        yield f"The dossier misstates how thin it is on {actor.name}."


def _is_searched_gap(cell: Cell) -> bool:
    """Whether the cell is a gap after every search for it was made and returned passages."""
    if not (gap := cell.gap) or cell.claim_id:
        return False
    has_enough_queries = gap.attempt_count >= len(set(gap.attempted_queries)) >= MIN_QUERIES
    return gap.exhausted and bool(gap.result_ids) and has_enough_queries


def _misattributed(actor: Actor, inputs: SynthesisInputs, store: Store) -> Iterator[str]:
    cells = [cell.claim_id for cell in actor.dimensions.values() if cell.in_own_words]
    for claim_id in actor.position_claim_ids:
        if not ((claim := inputs.accepted.get(claim_id)) and is_involved(actor, claim, inputs)):
            yield f"{claim_id} is given as the position of {actor.name}, who is not in it."
    for claim_id in sorted({*actor.own_claim_ids, *filter(None, cells)}):
        claim = inputs.accepted.get(claim_id)
        if not (claim and _is_credited(actor, claim, inputs, store)):
            yield f"{claim_id} is given as the words of {actor.name}, who did not say it."


def _is_credited(actor: Actor, claim: Claim, inputs: SynthesisInputs, store: Store) -> bool:
    """Whether the actor is recorded as the speaker, and a fresh look at the source bears it out."""
    source, passage = inputs.source_of(claim), inputs.passage_of(claim)
    text = store.text(source.sha256)[: passage.end]
    label = LABEL.match(text, text.rfind("\n", 0, passage.start) + 1)
    credit = normalised(label[1] if label else f"{source.author} {text}").split()
    name_words = set(normalised(" ".join([actor.name, *actor.aliases])).split())
    return actor.actor_id in inputs.speakers_of(claim) and not name_words.isdisjoint(credit)


def _unsupported_relationships(inputs: SynthesisInputs) -> Iterator[str]:
    actors = {actor.actor_id: actor for actor in inputs.actor_dossier.actors}
    for relationship in inputs.actor_dossier.relationships:
        claims = list(filter(None, map(inputs.accepted.get, relationship.claim_ids)))
        ends = map(actors.get, (relationship.source, relationship.target))
        if not all(end and any(is_involved(end, c, inputs) for c in claims) for end in ends):
            yield f"No accepted claim involves both ends of a relationship ({relationship.kind})."


def _bad_citations(name: str, text: str, inputs: SynthesisInputs) -> Iterator[str]:
    for claim_id in sorted(set(CITATION.findall(text)) - inputs.accepted.keys()):
        yield f"The {name} cites {claim_id}, which is not an accepted claim."


def _unreported(principals: list[Actor], report: str) -> Iterator[str]:
    cited = set(CITATION.findall(report))
    for actor in principals:
        for family, parts in FAMILIES.items():
            claim_ids = {cell.claim_id for name, cell in actor.dimensions.items() if name in parts}
            if any(claim_ids) and claim_ids.isdisjoint(cited):
                yield f"The research report leaves out {family} for {actor.name}."
