"""The checks that a pack must all pass before it is sealed."""

from assets.common.markdown import CITATION
from assets.publication import inspection
from resources.storage.pack_files import PackFiles
from schemas import pack
from schemas.gates import REBUILD, Check, Handoff, Verdict, check
from schemas.ledgers import Contradiction
from schemas.publication import PackKind
from schemas.research import ResearchPlan
from schemas.synthesis import BRIEF, FINAL_REPORT, SYNTHESIS_FILES

REPAIR = "See what failed with `status(KEY)`, repair it, and use `run()`."
REWRITE = "Restore the templates if they were edited, then use `run()`."


def freeze_checks(files: PackFiles, kind: PackKind) -> list[Check]:
    parsing = check("schemas", inspection.schema_problems(files, pack.content_of(kind)), REBUILD)
    if parsing.status == "fail":  # nothing else can be read
        return [parsing]
    gate, has_forecast = files.one(pack.GATE, Handoff), kind == "forecast"
    texts = (*SYNTHESIS_FILES, pack.DOSSIER)
    empty = [f"{path} is missing or empty." for path in texts if not files.text(path).strip()]
    summary = files.text("report.md") if has_forecast else files.text(BRIEF)
    return [
        parsing,
        check("research audit", _failures(files, pack.RESEARCH_AUDIT), REPAIR),
        check("handoff", _unready(files, gate), REPAIR),
        check("section gates", _ungated(files, gate), REBUILD),
        check("synthesis files", empty, REBUILD),
        check("accepted citations", unaccepted_citations(files), REBUILD),
        check("open contradictions", _hidden_contradictions(files, summary), REWRITE),
        check("waivers", _hidden_waivers(files, summary), REWRITE),
        check("evidence", inspection.evidence_problems(files), REBUILD),
        check("judged texts", inspection.judged_problems(files), REBUILD),
    ]


def _failures(files: PackFiles, path: str) -> list[str]:
    """A verdict's failed checks, and any that is marked as waived with no waiver in force."""
    verdict = files.one(path, Handoff if path == pack.GATE else Verdict)
    waivers = {waiver.waiver_id for waiver in files.closures().active_waivers.values()}
    unwaived = [c for c in verdict.checks if c.status == "waived" and c.waiver_id not in waivers]
    return [f"{path} records a failed check: {c.name}." for c in (*verdict.failures, *unwaived)]


def _unready(files: PackFiles, gate: Handoff) -> list[str]:
    mode = [] if gate.mode == "synthesis_ready" else [f"The handoff's mode is {gate.mode}."]
    return mode + _failures(files, pack.GATE)


def _ungated(files: PackFiles, gate: Handoff) -> list[str]:
    gated = {section.key_question_id for section in gate.sections}
    asked = files.one("research-plan.json", ResearchPlan).key_questions
    ungated = [question for question in asked if question.key_question_id not in gated]
    return [f"There is no gate result for “{question.text}”" for question in ungated]


def unaccepted_citations(files: PackFiles) -> list[str]:
    accepted = files.accepted_claims().keys()
    texts = [path for path in files.contents if path.endswith(".md")]
    cited = {path: set(CITATION.findall(files.text(path))) for path in texts}
    is_silent = cited.get(FINAL_REPORT) == set() and pack.SERIES not in files.contents
    silent = [f"{FINAL_REPORT} cites nothing."] if is_silent else []
    return silent + [
        f"{path} cites {claim_id}, which is not an accepted claim."
        for path, ids in cited.items()
        for claim_id in sorted(ids - accepted)
    ]


def _hidden_contradictions(files: PackFiles, summary: str) -> list[str]:
    closures, told = files.closures(), (summary, files.text(BRIEF) + files.text(FINAL_REPORT))
    recorded = files.rows("contradictions.jsonl", Contradiction)
    return [
        f"The unresolved contradiction {found.contradiction_id} is not disclosed."
        for found in closures.standing(recorded, files.accepted_claims())
        if closures.status_of(found) == "unresolved"
        if not all(found.contradiction_id in text for text in told)
    ]


def _hidden_waivers(files: PackFiles, summary: str) -> list[str]:
    return [
        f"The waiver {waiver.waiver_id} is not disclosed."
        for waiver in files.closures().active_waivers.values()
        if waiver.waiver_id not in summary or waiver.waiver_id not in files.text(BRIEF)
    ]
