"""Each of the eight freeze conditions, and each check of the research audit, broken in turn."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

from assets.publication.freeze import freeze_checks
from assets.publication.pack_writer import seal_research
from assets.research.synthesis.audit import audit_research
from assets.research.synthesis.texts import SynthesisInputs
from resources.storage.home import Home
from resources.storage.key_folder import KeyFolder
from resources.storage.pack_files import PackFiles
from schemas import pack
from schemas.actors import Cell
from schemas.ledgers import Contradiction, Waiver
from schemas.stops import Refusal
from schemas.synthesis import FINAL_REPORT, SYNTHESIS_FILES
from tests.assets.research.builder import widened
from tests.support import KEY, read_jsonl


def swap(old, new):
    return lambda text, files: text.replace(old, new, 1)


def without_a_section(text, files):
    gate = json.loads(text)
    return json.dumps(gate | {"sections": gate["sections"][1:]})


def with_an_open_contradiction(text, files):
    claim_ids = list(files.accepted_claims())[:2]
    found = Contradiction(
        contradiction_id="ctr_0",
        claim_ids=claim_ids,
        kind="direct",
        severity="high",
        between_actors=False,
        confirmed=True,
    )
    return text + found.model_dump_json()


def with_a_waiver(text, files):
    return Waiver(
        check="source-floor", is_active=True, reason="Late.", control="A call."
    ).model_dump_json()


def with_a_cited_claim_rejected(text, files):
    claim_id = next(c for c in files.accepted_claims() if c in files.text(FINAL_REPORT))
    return text + json.dumps(
        {"claim_id": claim_id, "status": "rejected", "reason": "No.", "by": "user"}
    )


@pytest.mark.parametrize(
    ("path", "spoil", "condition"),
    [
        (pack.RESEARCH_AUDIT, swap('"pass"', '"fail"'), "research audit"),
        (pack.RESEARCH_AUDIT, swap('"pass"', '"waived"'), "research audit"),
        (pack.GATE, swap("synthesis_ready", "repair_required"), "handoff"),
        *((path, lambda text, files: " ", "synthesis files") for path in SYNTHESIS_FILES[1:]),
        (SYNTHESIS_FILES[0], lambda text, files: "", "schemas"),
        ("claim-dispositions.jsonl", with_a_cited_claim_rejected, "accepted citations"),
        ("contradictions.jsonl", with_an_open_contradiction, "open contradictions"),
        ("waivers.jsonl", with_a_waiver, "waivers"),
        (pack.GATE, without_a_section, "section gates"),
        ("claims.jsonl", swap("{", "["), "schemas"),
        (pack.DOSSIER, swap("Actor", "Cast"), "judged texts"),
    ],
)
def test_a_broken_condition_is_refused_with_a_next_action(
    publication, first_run, path, spoil, condition
):
    findings, store = publication
    draft = findings.draft(store)
    files = PackFiles.drafted(draft, store)
    records = draft.records | {path: store.put(spoil(files.text(path), files).encode())}
    spoilt, key_folder = (
        draft.model_copy(update={"records": records}),
        KeyFolder(Home(first_run.home), KEY),
    )
    checks = freeze_checks(PackFiles.drafted(spoilt, store), "research")
    assert condition in [check.name for check in checks if check.status == "fail"]
    with pytest.raises(Refusal) as refusal:
        seal_research(spoilt, key_folder, started_at=None)
    assert all(refusal.value.next_actions)
    assert key_folder.latest_revision("research") == 1


def changed_cell(change):
    def spoil(actor):
        name, cell = next((n, c) for n, c in actor.dimensions.items() if c.gap)
        return {"dimensions": actor.dimensions | {name: change(cell)}}

    return spoil


def changed_gap(**changes):
    return changed_cell(lambda cell: Cell(gap=cell.gap.model_copy(update=changes)))


@pytest.mark.parametrize(
    ("spoil", "check"),
    [
        (changed_cell(lambda cell: Cell()), "dimensions"),
        (changed_cell(lambda cell: Cell(claim_id="clm_0")), "dimensions"),
        (changed_gap(attempted_queries=("same", "same")), "dimensions"),
        (changed_gap(result_ids=()), "dimensions"),
        (changed_gap(exhausted=False), "dimensions"),
        (lambda actor: {"missing_families": ("no_such_family",)}, "dimensions"),
        (lambda actor: {"own_claim_ids": actor.mention_claim_ids}, "speakers"),
        (lambda actor: {"position_claim_ids": ("clm_0",)}, "speakers"),
    ],
)
def test_the_audit_refuses_a_dossier_that_overstates(publication, spoil, check):
    findings, store = publication
    first, *others = findings.actor_dossier.actors
    dossier = findings.actor_dossier.model_copy(
        update={"actors": (first.model_copy(update=spoil(first)), *others)}
    )
    synthesis_inputs = widened(findings, SynthesisInputs, actor_dossier=dossier)
    verdict = audit_research(
        synthesis_inputs, findings.research_report, findings.gate_settings, store
    )
    assert check in [failure.name for failure in verdict.failures if failure.next_action]


def test_a_judges_pass_holds_only_for_the_bytes_that_it_read(publication):
    findings, store = publication
    report, deep = (
        findings.research_report,
        findings.gate_settings.model_copy(update={"depth": "deep"}),
    )
    edited = report.model_copy(update={"text": store.put(store.get(report.text) + b"More.")})
    synthesis_inputs = widened(replace(findings), SynthesisInputs)
    assert audit_research(synthesis_inputs, report, deep, store).failures == []
    assert [c.name for c in audit_research(synthesis_inputs, edited, deep, store).failures] == [
        "report-judge"
    ]


def test_research_only_stops_at_a_pack_that_verifies_and_run_goes_on_from_it(user, standin):
    first = user.ask("--research-only", "--no-simulation")
    assert (first["state"], user.state(), user.packs()) == ("researched", "researched", [])
    assert user.json("verify", first["pack"])["verified"]
    assert not Path(first["pack"], "forecast.json").exists()
    second = user.json("run", KEY)
    assert set(first["built"]) <= set(second["reused"])
    assert user.json("status", KEY)[0]["usage"]["by_stage"]["research"] == first["usage"]
    Path(first["pack"], FINAL_REPORT).write_text("Edited.")
    assert user.json("verify", first["pack"], exit_code=3)["problems"] == [
        f"{FINAL_REPORT} was changed."
    ]


def test_a_decision_is_added_to_the_ledgers_and_the_next_revision_discloses_it(returning_user):
    user, (old,) = returning_user, returning_user.packs()
    claim_id = read_jsonl(old / "claim-reviews.jsonl")[-1]["claim_id"]
    user.json("review", KEY, "--reject-claim", claim_id, "--reason", "It is out of date")
    user.json(
        "review", KEY, "--waive", "source-floor", "--reason", "One firm", "--control", "A call"
    )
    assert user.state() == "stale"
    result = user.json("run", KEY, "--no-simulation")
    new, report = Path(result["pack"]), Path(result["pack"], "report.md").read_text()
    assert not {"lanes", "evidence", "claims", "claim_reviews"} & set(result["built"])
    assert (new / "claims.jsonl").read_bytes() == (old / "claims.jsonl").read_bytes()
    assert (
        (new / "claim-dispositions.jsonl")
        .read_text()
        .startswith((old / "claim-dispositions.jsonl").read_text())
    )
    assert f"[claim:{claim_id}]" not in report
    assert "It is out of date" in report
    assert "Waiver wvr_" in report


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("--reject-claim", "clm_0", "--reason", "No"), "no claim"),
        (("--preserve", "ctr_0", "--reason", "No"), "no contradiction"),
        (("--waive", "source-floor", "--control", "A call"), "needs a reason"),
        (("--waive", "source-floor", "--reason", "Late"), "compensating control"),
        (
            (
                "--waive",
                "source-floor",
                "--waive",
                "accepted-claim floor",
                "--reason",
                "Late",
                "--control",
                "A call",
            ),
            "cannot be waived",
        ),
    ],
)
def test_a_bad_decision_records_nothing(user, first_run, arguments, cause):
    user.variables = {"FORECASTLE_HOME": str(first_run.home)}
    assert cause in user.json("review", KEY, *arguments, exit_code=2)["error"]
    assert user.json("review", KEY)["decisions"] == []
