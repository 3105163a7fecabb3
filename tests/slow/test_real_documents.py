import pytest

from tests.fomc_checks import ask_and_check

pytestmark = [pytest.mark.slow, pytest.mark.longest]


def test_real_documents_run_to_a_sealed_pack_within_the_token_budget(user, standin):
    pack = ask_and_check(user)
    assert standin.usage["input_tokens"] <= 100_000
    assert "small local model" not in (pack / "report.md").read_text()
