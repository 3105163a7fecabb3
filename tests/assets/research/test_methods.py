"""Each stage chooses in one place between its capable-model and small-model methods."""

import ast
from importlib import import_module

import pytest

from dagster_project.stages import recipes
from schemas.intake import Registration, Settings
from tests.assets.forecast.scripted import asked, forecast_of, odds, scripted
from tests.resources.llm.asking import CLAIMS
from tests.support import ROOT

STAGES = ["research", "knowledge", "simulation", "forecast"]


def names_used_in(tree):
    return [getattr(node, "id", None) or getattr(node, "attr", None) for node in ast.walk(tree)]


def assets_that_call(model, stage):
    settings = Settings(model=model, depth="quick", docs=(), web=True)
    registration = Registration(question=asked("Will it pass?"), settings=settings)
    estimated = [recipe for recipe in recipes() if recipe.stage == stage and recipe.likely_calls]
    return {recipe.name for recipe in estimated if recipe.likely_calls(registration).number}


@pytest.mark.parametrize("stage", STAGES)
def test_a_stage_asks_only_once_whether_its_model_is_small(stage):
    uses = [
        path.name
        for path in (ROOT / "assets" / stage).rglob("*.py")
        for name in names_used_in(ast.parse(path.read_text()))
        if name == "is_small"
    ]
    assert uses == ["methods.py"]
    methods = import_module(f"assets.{stage}.methods")
    assert methods.methods_for("local") is methods.SMALL
    assert methods.methods_for("gguf:model.gguf") is methods.methods_for("any") is methods.CAPABLE


@pytest.mark.parametrize(
    ("stage", "with_small", "only_with_capable"),
    [
        (
            "research",
            "",
            "research_plan lanes evidence actor_lane claims claim_reviews contradictions "
            "actor_dossier research_report",
        ),
        ("knowledge", "", "ontology knowledge_graph"),
        ("simulation", "simulation_run", ""),
        ("forecast", "forecast", "scenarios market_snapshot"),
    ],
)
def test_the_estimate_follows_the_same_choice(stage, with_small, only_with_capable):
    assert assets_that_call("local", stage) == set(with_small.split())
    assert assets_that_call("any", stage) == set(f"{with_small} {only_with_capable}".split())


@pytest.mark.parametrize("is_capable_first", [True, False])
def test_in_a_mixed_ensemble_each_model_has_its_own_method(is_capable_first, encoders):
    question = asked("Who will win?", options=["Ann", "Bo", "Cy"])
    capable, small = scripted(Estimate=[odds(0.5, 0.3, 0.2)]), scripted("local", restates=str)
    chats = (capable, small) if is_capable_first else (small, capable)
    forecast = forecast_of(question, *chats, encoders=encoders, claims=CLAIMS[:1])
    assert not any(request.json_schema for request in small.gateway.requests)
    assert all(request.json_schema for request in capable.gateway.requests)
    assert [draw.model for draw in forecast.draws].count(small.name) == 1
    assert ("critique" in {draw.role for draw in forecast.draws}) == is_capable_first
    assert not forecast.small_model
