"""ForecastBench's forecast sets: one file for each round."""

import json
from collections import defaultdict
from collections.abc import Sequence
from datetime import date

from slugify import slugify

from resources.forecastbench import SERIES
from schemas.backtest import Trial


def forecast_sets(
    odds_of_yes: Sequence[tuple[Trial, float]], organization: str, model: str | None
) -> dict[str, bytes]:
    rounds: dict[date, list[dict[str, object]]] = defaultdict(list)
    for trial, probability in odds_of_yes:
        source, _, own_id = trial.question_id.partition("/")
        rounds[trial.question.as_of].append(
            {
                "id": own_id,
                "source": source,
                "forecast": probability,
                "resolution_date": str(trial.due) if trial.group == SERIES else None,
                "reasoning": None,
            }
        )
    heading = {
        "organization": organization,
        "model": f"Forecastle with {model}" if model else "Forecastle",
        "model_organization": organization,
    }
    return {
        f"{day}.{slugify(organization)}.1.json": json.dumps(
            heading | {"question_set": f"{day}-llm.json", "forecasts": forecasts}, indent=2
        ).encode()
        for day, forecasts in rounds.items()
    }
