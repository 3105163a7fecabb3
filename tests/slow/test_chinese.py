import json
import re
from pathlib import Path

import pytest

from assets.publication.grounding.sentence_check import Checker
from resources.storage.pack_files import PackFiles
from schemas.synthesis import Statement
from tests.support import ROOT, read_jsonl

pytestmark = pytest.mark.slow

NOTES = (
    "--docs",
    ROOT / "tests" / "assets" / "publication" / "notes-zh",
    "--as-of",
    "2025-05-01",
    "--depth",
    "quick",
)


def test_a_chinese_question_on_chinese_documents_gives_a_chinese_report(user, encoders):
    asked = ("江城地铁五号线是否会在2025年6月30日前开通运营？", *NOTES)
    result = user.json(
        "ask", *asked, "--stage-model", "research=local", "--stage-model", "report=local"
    )
    pack = Path(result["pack"])
    assert user.json("verify", pack)["verified"]
    assert json.loads((pack / "forecast.json").read_text())["resolves"] == "2025-06-30"
    assert not any("郁金香" in passage["quote"] for passage in read_jsonl(pack / "evidence.jsonl"))
    names = {actor["name"] for actor in json.loads((pack / "actors.json").read_text())["actors"]}
    assert {"张三", "李四", "江城市交通局"} <= names
    report, _, appendix = (pack / "report.md").read_text().partition("## 附录")
    assert "不会写中文" in appendix
    assert not re.search(
        r"[a-z]+ [a-z]+ [a-z]+", report.replace("The parties' own announcements", "")
    )
    assert "八周" in user.json("chat", result["key"], "东湖站的修复需要多久？")["answer"]

    checker = Checker.of(PackFiles.opened(pack), encoders)
    leak = next(c for c, cited in checker.passages.items() if "八周" in cited.quote)
    said = {
        "东湖站渗水的修复预计要用八周。": True,
        "Repairs at the station are expected to take eight weeks.": True,
        "东湖站没有出现渗水。": False,
        "Repairs at the station are expected to take 3 weeks.": False,
    }
    faults = checker.faults(
        [Statement(text=text, claim_ids=(leak,), is_claim=False) for text in said]
    )
    assert [fault is None for fault in faults] == list(said.values())


def test_an_english_question_finds_its_evidence_in_chinese_documents(user):
    asked = ("Will Jiangcheng's metro Line 5 open by 30 June 2025?", *NOTES, "--no-simulation")
    pack = user.json("ask", *asked, "--stage-model", "research=local")["pack"]
    report = Path(pack, "report.md").read_text()
    assert "## The forecast" in report
    assert "五号线" in report
    assert "郁金香" not in report
