"""What the forecast assets show in Dagster's UI."""

from assets.engine.previews import Preview, table
from schemas.forecast import Forecast, Scenarios, percent, percent_range
from schemas.markets import MarketSnapshot
from schemas.priors import ReferenceClass
from schemas.quantities import spelt
from schemas.series import Baseline


def baseline(found: Baseline) -> Preview:
    if not (found.target and (projection := found.projection)):
        return {"series": "none"}
    weights = [(method, percent(round(share, 2))) for method, share in projection.weights.items()]
    record = (
        projection.record.model_dump(mode="json", exclude_none=True) if projection.record else {}
    )
    return {
        "target": f"{found.target.statistic}, {found.target.first} to {found.target.last}",
        **{f"p{n}": f"{projection.percentile(n):.6g}" for n in (10, 50, 90)},
        **({} if projection.yes is None else {"yes": percent(projection.yes)}),
        "methods": table(["Method", "Weight"], weights),
        "back_tests": table(["Measure", "Value"], list(record.items())),
    }


def scenarios(framing: Scenarios) -> Preview:
    rows = [(scenario.name, scenario.resolution_criteria) for scenario in framing.scenarios]
    return {"scenarios": len(rows), "preview": table(["Scenario", "Resolves if"], rows)}


def reference_class(found: ReferenceClass) -> Preview:
    rows = [(case.text, case.known_on, case.outcome) for case in found.nearest]
    return {
        "resolved_questions": found.cases,
        "skill": found.skill,
        "nearest": table(["Question", "Resolved", "Outcome"], rows),
    }


def market_snapshot(found: MarketSnapshot) -> Preview:
    matches = [(m.market.question, m.scenario, percent(m.price)) for m in found.matches]
    others = [(m.market.question, m.reason) for m in found.mismatches]
    return {
        "searched": found.was_searched,
        "matches": table(["Market", "Scenario", "Price"], matches),
        "turned_down": table(["Market", "Reason"], others),
    }


def forecast(result: Forecast) -> Preview:
    rows = [
        (s.name, percent(s.probability), percent_range(s.lowest_draw, s.highest_draw))
        for s in result.ranked
    ]
    return {
        "question": result.question,
        "most_likely": f"{rows[0][0]} ({rows[0][1]})",
        "probabilities": table(["Scenario", "Probability", "Draws"], rows),
        "model": result.model,
        **{name: spelt(value, result.unit) for name, value in result.distribution or ()},
        **({"conditional_on": " ".join(result.conditional_on)} if result.conditional_on else {}),
    }
