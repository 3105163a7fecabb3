"""The lines of progress that a run prints."""

import pytest

pytestmark = pytest.mark.slow


def test_a_stage_is_announced_when_its_work_starts_and_never_if_it_is_off(user):
    asked = user.cli("ask", "--file", user.question, "--depth", "quick", "--no-simulation")
    assert asked.exit_code == 0
    stages = ("Researching the", "Building the knowledge", "Forecasting", "Preparing the report")
    assert sorted(stages, key=asked.stderr.index) == list(stages)
    assert "Preparing the simulation" not in asked.stderr
