from pathlib import Path

import pytest

from tests.fomc_checks import ask_and_check, check_choices

pytestmark = pytest.mark.slow

MADE_BY = "A small local model, SmolLM2-1.7B-Instruct, made this forecast"


@pytest.mark.heavy
def test_the_default_model_seals_a_short_run(user, standin):
    for note in user.notes.iterdir():
        if note.name not in ("extension.md", "staff-memo.md"):
            note.unlink()
    result = user.ask("--model", "local", "--no-simulation")
    assert user.json("verify", result["pack"])["verified"]
    assert MADE_BY in Path(result["pack"], "report.md").read_text()
    assert result["usage"]["model_calls"] and not standin.exchanges


@pytest.mark.full
def test_the_default_model_seals_a_pack_on_real_documents(user, standin):
    pack = ask_and_check(user, "--model", "local")
    check_choices(pack)
    report = (pack / "report.md").read_text()
    assert MADE_BY in report
    assert "The model found no single passage" not in report
    assert not standin.exchanges
