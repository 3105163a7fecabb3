import pytest

from tests.fomc_checks import ask_and_check

pytestmark = [pytest.mark.slow, pytest.mark.heavy]


def test_the_default_model_seals_a_pack_on_real_documents(user, standin):
    report = (ask_and_check(user, "--model", "local") / "report.md").read_text()
    assert "A small local model, SmolLM2-1.7B-Instruct, made this forecast" in report
    assert "No single claim points" not in report
    assert "read no claim as pointing" not in report
    assert not standin.exchanges
