"""Estimates each forecast asset's chat calls, with sizes from the benchmarks."""

from assets.forecast.token_odds import MAX_CLAIMS, MAX_ROTATIONS
from schemas.builds import Calls
from schemas.intake import Registration

USUAL_SCENARIOS = 5


def with_capable_model(registration: Registration) -> dict[str, Calls]:
    settings, options = registration.settings, len(registration.question.options) or USUAL_SCENARIOS
    calls = max(settings.sizes.draws, len(settings.forecasters)) + 2 + settings.premortem
    return {
        "scenarios": Calls(1, 600, 120),
        "market_snapshot": Calls(int(settings.reads_markets), 1_500, 60),
        "forecast": Calls(calls, 2_000 + 70 * settings.sizes.passages + 20 * options, 500),
    }


def with_small_model(registration: Registration) -> dict[str, Calls]:
    options = len(registration.question.options) or USUAL_SCENARIOS
    readings = min(options, MAX_ROTATIONS) + registration.question.is_yes_no
    return {"forecast": Calls((MAX_CLAIMS + 1) * readings, 115 + 6 * options, 1)}
