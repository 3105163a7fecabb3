import json

import pytest

from assets.research.exemplars import ExemplarText
from assets.research.planner import standard_plan
from assets.research.synthesis.audit import audit_research
from assets.research.synthesis.texts import SynthesisInputs
from schemas.synthesis import Statement
from tests.assets.research.builder import widened
from tests.resources.llm.asking import QUESTION, at_first, saying
from tests.standin.answers import task_of

PHRASE = (
    "Which regulators could still stop Microsoft from completing its acquisition of Activision?"
)
EXEMPLAR = f"""2023-08-01

# How such deals have gone before

Historically, large mergers that met a precedent of this kind were completed in earlier episodes.

In the past, similar cases took about a year, and history shows that most of them ended well.

{PHRASE}
"""


def test_it_lends_its_method_but_neither_evidence_nor_wording(user, standin):
    (exemplar := user.notes / "admired.md").write_text(EXEMPLAR)
    copying = {"key_questions": [{"text": PHRASE, "cues": [], "looks_ahead": True}]}
    standin.fault = at_first(saying(json.dumps(copying)))
    built = user.research("research_audit", exemplar=str(exemplar))
    plans = [str(e.request["messages"]) for e in standin.exchanges if task_of(e.request) == "Plan"]
    assert "How such deals have gone before" in plans[0]
    assert "copies the exemplar" in plans[1]
    assert [(file.name, file.cause) for file in built.source_ledger.left_out] == [
        ("admired.md", "is the exemplar")
    ]
    assert not built.research_audit.failures

    thesis = Statement(
        text=PHRASE, claim_ids=built.research_report.thesis.claim_ids, is_claim=False
    )
    copied = built.research_report.model_copy(update={"thesis": thesis})
    verdict = audit_research(
        widened(built, SynthesisInputs),
        copied,
        built.gate_settings,
        built.store,
        ExemplarText(EXEMPLAR),
    )
    assert [check.name for check in verdict.failures] == ["exemplar"]


def test_with_the_small_model_its_emphasis_chooses_the_questions(encoders):
    plans = [
        standard_plan(QUESTION, 2, None, ExemplarText(text), encoders) for text in ("", EXEMPLAR)
    ]
    assert [plan.key_questions[1].lane for plan in plans] == ["base", "analogues"]


@pytest.mark.parametrize("content", [b"%PDF-1.4 cut off", b"Too short.", None])
def test_one_that_cannot_be_read_is_reported(user, content):
    if content:
        (user.folder / "admired.pdf").write_bytes(content)
    assert "The exemplar" in user.ask("--exemplar", "admired.pdf", exit_code=2)["error"]
    assert user.json("status") == []
