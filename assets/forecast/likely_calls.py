"""The chat calls that the forecast makes, with sizes from the benchmarks."""

from assets.forecast.token_odds import MAX_ROTATIONS, MOST_CLAIMS
from resources.llm.names import is_small
from schemas.builds import Calls
from schemas.intake import Registration

USUAL_SCENARIOS = 5


def scenarios(asked: Registration) -> Calls:
    return Calls(int(not is_small(asked.settings.model_for("forecast"))), 600, 120)


def market_snapshot(asked: Registration) -> Calls:
    is_capable = not is_small(asked.settings.model_for("forecast"))
    return Calls(int(is_capable and asked.settings.reads_markets), 1_500, 60)


def forecast(asked: Registration) -> Calls:
    settings, options = asked.settings, len(asked.question.options) or USUAL_SCENARIOS
    claims = 6 + 3 * settings.sizes.key_questions
    if is_small(settings.model_for("forecast")):
        readings = min(options, MAX_ROTATIONS) + asked.question.is_yes_no
        return Calls((MOST_CLAIMS + 1) * readings, input_tokens=115 + 6 * options, output_tokens=1)
    calls = max(settings.sizes.draws, len(settings.forecasters)) + 2 + settings.premortem
    return Calls(calls, input_tokens=350 + 60 * claims + 20 * options, output_tokens=200)
