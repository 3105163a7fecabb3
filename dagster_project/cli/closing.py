"""How a run ended, in at most ten lines or as JSON."""

from dagster_project.cli.console import labelled
from dagster_project.cli.understanding import question_fields, question_object
from dagster_project.running import Ending
from schemas.builds import Spending
from schemas.forecast import Forecast, percent
from schemas.intake import Question
from schemas.quantities import spelt
from schemas.synthesis import BRIEF

SHOWN_SCENARIOS = 4


def closing_object(ending: Ending, question: Question) -> dict[str, object]:
    return {
        "key": ending.key,
        "question": question_object(question),
        "state": _state(ending),
        "pack": str(ending.pack) if ending.pack else None,
        "cause": ending.stop.cause_in_context if ending.stop else None,
        "next_action": _next_action(ending),
        **({"gate": ending.stop.gate} if ending.stop and ending.stop.gate else {}),
        "built": ending.tally.built,
        "reused": ending.tally.reused,
        "usage": ending.tally.usage.model_dump(),
        **({"estimate": ending.estimate.as_json()} if ending.estimate else {}),
    }


def closing_lines(ending: Ending, question: Question) -> list[str]:
    if ending.estimate:
        fields = question_fields(question) | _estimate_fields(ending.estimate)
    else:
        fields = _run_fields(ending)
    return labelled({_state(ending).title(): ending.key, **fields, "Next": _next_action(ending)})


def _estimate_fields(estimate: Spending) -> dict[str, str | None]:
    stages = {stage.title(): str(usage) for stage, usage in estimate.by_stage.items()}
    return {**stages, "Total": str(estimate.total)}


def _run_fields(ending: Ending) -> dict[str, str | None]:
    tally = ending.tally
    return {
        "Cause": ending.stop.cause_in_context if ending.stop else None,
        **_forecast_fields(ending),
        "Assets": f"{len(tally.built)} built, {len(tally.reused)} reused",
        "Usage": str(tally.usage),
    }


def _state(ending: Ending) -> str:
    if ending.stop:
        return ending.stop.state
    if ending.estimate:
        return "estimated"
    return "sealed" if ending.kind == "forecast" else "researched"


def _next_action(ending: Ending) -> str:
    if ending.estimate:
        return "Run it without --dry-run, with --max-cost or --max-tokens if you want a cap."
    if ending.stop:
        return ending.stop.next_actions[0]
    if ending.kind == "research":
        return f"Read {ending.pack}/{BRIEF}, then go on with `forecastle run {ending.key}`."
    return f"Open {ending.pack}/report.html"


def _forecast_fields(ending: Ending) -> dict[str, str]:
    if not ending.pack:
        return {}
    if ending.kind == "research":
        return {"Pack": str(ending.pack)}
    forecast = Forecast.model_validate_json((ending.pack / "forecast.json").read_bytes())
    odds = [f"{s.name} {percent(s.probability)}" for s in forecast.ranked[:SHOWN_SCENARIOS]]
    caveat = ", a small local model: take the numbers as rough" if forecast.small_model else ""
    spread = dict(forecast.distribution or ())
    return {
        "Given": " ".join(forecast.conditional_on),
        "Estimate": ", ".join(f"{n.upper()} {spelt(v, forecast.unit)}" for n, v in spread.items()),
        "Forecast": ("; " if spread else ", ").join(odds),
        "Model": forecast.model + caveat,
        "Pack": str(ending.pack),
    }
