"""The audit of the dossier and the research report. Each judge is only one of its checks."""

import re
from collections.abc import Iterator

from assets.common.markdown import CITATION
from assets.research.actors.relationships import takes_part
from assets.research.exemplars import ExemplarText
from assets.research.planner import STANDARD_PLAN
from assets.research.speakers import LABEL
from assets.research.synthesis import judges
from assets.research.synthesis.texts import SynthesisInputs
from assets.research.synthesis.waivers import waivable
from resources.storage.store import Store
from schemas.actors import DIMENSIONS, FAMILIES, LAST_PRINCIPAL_TIER, Actor, Cell
from schemas.disclosures import disclosure
from schemas.gates import REBUILD, Check, Judged, Verdict, check
from schemas.intake import THOROUGH, GateSettings
from schemas.research import Claim
from schemas.synthesis import ResearchReport

IMPROVE = "Add documents, or name a stronger model for research."
MIN_QUERIES = 2
NO_JUDGES = disclosure("no_judges")


def audit_research(
    synthesis_inputs: SynthesisInputs,
    report: ResearchReport,
    settings: GateSettings,
    store: Store,
    pattern: ExemplarText | None = None,
) -> Verdict:
    dossier = synthesis_inputs.actor_dossier
    principals = [actor for actor in dossier.actors if actor.tier <= LAST_PRINCIPAL_TIER]
    texts = {"dossier": store.text(dossier.text), "research report": store.text(report.text)}
    checks = [
        check(
            "dimensions",
            [p for actor in principals for p in _uncovered(actor, synthesis_inputs)],
            REBUILD,
        ),
        check(
            "speakers",
            [p for actor in dossier.actors for p in _misattributed(actor, synthesis_inputs, store)],
            REBUILD,
        ),
        check("relationships", list(_groundless(synthesis_inputs)), REBUILD),
        check(
            "citations",
            [p for name, text in texts.items() for p in _uncited(name, text, synthesis_inputs)],
            REBUILD,
        ),
        check(
            "actors in the report", list(_unreported(principals, texts["research report"])), REBUILD
        ),
    ]
    if pattern and pattern.text:
        checks.append(check("exemplar", _copied(pattern, synthesis_inputs, report), IMPROVE))
    if not settings.has_judge:
        return Verdict(checks=tuple(checks), disclosures=(NO_JUDGES,))
    judged = [(dossier, judges.DOSSIER)] * bool(principals)
    checks += [
        _judgment(*pair, synthesis_inputs, settings) for pair in [*judged, (report, judges.REPORT)]
    ]
    return Verdict(checks=tuple(checks))


def _copied(
    pattern: ExemplarText, synthesis_inputs: SynthesisInputs, report: ResearchReport
) -> list[str]:
    """In anything that a model wrote. The standard questions and assumptions are our own words."""
    plan, said = (
        synthesis_inputs.research_plan,
        [s for own in report.sections.values() for s in own],
    )
    written = [
        *(asked.text for asked in plan.key_questions),
        *(assumption.text for assumption in plan.assumptions),
        *(claim.text for claim in synthesis_inputs.accepted.values()),
        *(statement.text for statement in filter(None, [report.thesis, *said])),
    ]
    ours = [STANDARD_PLAN.read_text(encoding="utf-8"), synthesis_inputs.question.with_options]
    allowed = [*ours, *(passage.quote for passage in synthesis_inputs.passages.values())]
    return [f"The words “{run}” are the exemplar's." for run in pattern.copied_in(written, allowed)]


def _judgment(
    written: Judged,
    rubric: judges.Rubric,
    synthesis_inputs: SynthesisInputs,
    settings: GateSettings,
) -> Check:
    last = written.scorecards[-1] if written.scorecards else None
    if not last or last.judged != written.text:
        problems = [disclosure("not_judged", subject=rubric.subject)]
    elif low := ", ".join(rubric.shortfalls(last.scores)):
        problems = [disclosure("judge_failed", subject=rubric.subject, scores=low)]
    else:
        problems = []
    return waivable(
        rubric.check,
        problems,
        IMPROVE,
        synthesis_inputs.closures,
        blocks=settings.depth in THOROUGH,
    )


def _uncovered(actor: Actor, synthesis_inputs: SynthesisInputs) -> Iterator[str]:
    for dimension in DIMENSIONS:
        cell = actor.dimensions.get(dimension, Cell())
        claim = synthesis_inputs.accepted.get(cell.claim_id or "")
        if not (
            claim.verbatim and takes_part(actor, claim, synthesis_inputs)
            if claim
            else _is_earned(cell)
        ):
            yield f"{actor.name} has neither a quote nor a searched gap for {dimension}."
    covered = {dimension for dimension, cell in actor.dimensions.items() if cell.claim_id}
    if set(actor.missing_families) != {
        name for name, parts in FAMILIES.items() if covered.isdisjoint(parts)
    }:
        yield f"The dossier misstates how thin it is on {actor.name}."


def _is_earned(cell: Cell) -> bool:
    gap = cell.gap
    if gap is None or cell.claim_id:
        return False
    return (
        gap.exhausted
        and bool(gap.result_ids)
        and gap.attempt_count >= len(set(gap.attempted_queries)) >= MIN_QUERIES
    )


def _misattributed(actor: Actor, synthesis_inputs: SynthesisInputs, store: Store) -> Iterator[str]:
    cells = [cell.claim_id for cell in actor.dimensions.values() if cell.in_own_words]
    for claim_id in sorted({*actor.own_claim_ids, *actor.position_claim_ids, *filter(None, cells)}):
        claim = synthesis_inputs.accepted.get(claim_id)
        if not (
            claim
            and actor.actor_id in synthesis_inputs.speakers_of(claim)
            and _is_credited(actor, claim, synthesis_inputs, store)
        ):
            yield f"{claim_id} is given as the words of {actor.name}, who did not say it."


def _is_credited(
    actor: Actor, claim: Claim, synthesis_inputs: SynthesisInputs, store: Store
) -> bool:
    """Read again from the source: its line's label names them, or else some byline or text does."""
    source, passage = synthesis_inputs.source_of(claim), synthesis_inputs.passage_of(claim)
    text = store.text(source.sha256)[: passage.end]
    label = LABEL.match(text, text.rfind("\n", 0, passage.start) + 1)
    credit = label[1] if label else f"{source.author} {text}"
    words = {
        word
        for name in (actor.name, *actor.aliases)
        for word in re.findall(r"\w+", name.casefold())
    }
    return not words.isdisjoint(re.findall(r"\w+", credit.casefold()))


def _groundless(synthesis_inputs: SynthesisInputs) -> Iterator[str]:
    actors = {actor.actor_id: actor for actor in synthesis_inputs.actor_dossier.actors}
    for tie in synthesis_inputs.actor_dossier.relationships:
        claims = list(filter(None, map(synthesis_inputs.accepted.get, tie.claim_ids)))
        ends = map(actors.get, (tie.source, tie.target))
        if not all(
            end and any(takes_part(end, claim, synthesis_inputs) for claim in claims)
            for end in ends
        ):
            yield f"No accepted claim involves both ends of a relationship ({tie.kind})."


def _uncited(name: str, text: str, synthesis_inputs: SynthesisInputs) -> Iterator[str]:
    for claim_id in sorted(set(CITATION.findall(text)) - synthesis_inputs.accepted.keys()):
        yield f"The {name} cites {claim_id}, which is not an accepted claim."


def _unreported(principals: list[Actor], report: str) -> Iterator[str]:
    cited = set(CITATION.findall(report))
    for actor in principals:
        for family, parts in FAMILIES.items():
            claims = {cell.claim_id for name, cell in actor.dimensions.items() if name in parts} - {
                None
            }
            if claims and claims.isdisjoint(cited):
                yield f"The research report leaves out {family} for {actor.name}."
