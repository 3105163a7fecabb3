"""The lines of progress that a run prints."""

import pytest

pytestmark = pytest.mark.slow


def test_a_stage_that_is_switched_off_is_not_announced(user):
    asked = user.cli("ask", "--file", user.question, "--depth", "quick", "--no-simulation")
    assert asked.exit_code == 0
    assert "Forecasting" in asked.stderr
    assert "Preparing the simulation" not in asked.stderr
