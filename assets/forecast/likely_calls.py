"""Estimates each forecast asset's chat calls, with sizes from the benchmarks."""

from schemas.builds import Calls
from schemas.intake import Registration

USUAL_SCENARIOS = 5
SERIES_TOKENS = 500


def with_capable_model(registration: Registration) -> dict[str, Calls]:
    settings, options = registration.settings, len(registration.question.options) or USUAL_SCENARIOS
    calls = max(settings.sizes.draws, len(settings.forecasters)) + 2 + settings.premortem
    calls -= not settings.reads_text  # there are no claims to sort
    read = 70 * settings.sizes.passages * settings.reads_text + SERIES_TOKENS * settings.has_series
    return {
        "scenarios": Calls(int(not settings.has_series), 600, 120),
        "market_snapshot": Calls(int(settings.reads_markets), 1_500, 60),
        "forecast": Calls(calls, 2_000 + read + 20 * options, 500),
    }


def with_small_model(registration: Registration) -> dict[str, Calls]:
    options = len(registration.question.options) or USUAL_SCENARIOS
    return {"forecast": Calls(1 if registration.question.is_yes_no else options, 250, 45)}
