"""The probabilities as CSV, one row for each scenario and each yes/no forecast."""

import csv
import io

from schemas.forecast import Forecast

COLUMNS = (
    *("key", "question", "as_of", "resolves", "kind", "name", "probability", "lowest_draw"),
    *("highest_draw", "outside_view", "without_market", "market", "resolution_criteria"),
    "conditional_on",
)
_OPENS_A_FORMULA = tuple("=+-@＝＋－＠")


def csv_of(forecast: Forecast, key: str) -> bytes:
    """Writes the CSV with a byte order mark, without which Excel misreads UTF-8."""
    about = {"key": key, "conditional_on": " ".join(forecast.conditional_on)}
    about |= forecast.model_dump(include={"question", "as_of", "resolves"})
    rows = [about | {"kind": "scenario"} | dict(scenario) for scenario in forecast.scenarios]
    for binary in forecast.binary_forecasts:
        rows.append(about | {"kind": "yes/no", "name": binary.statement} | dict(binary))
    writer = csv.DictWriter(text := io.StringIO(), COLUMNS, extrasaction="ignore")
    writer.writeheader()
    writer.writerows({name: _as_text(value) for name, value in row.items()} for row in rows)
    return text.getvalue().encode("utf-8-sig")


def _as_text(value: object) -> object:
    """Escapes a cell that a spreadsheet would run as a formula."""
    is_formula = isinstance(value, str) and value.lstrip().startswith(_OPENS_A_FORMULA)
    return f"'{value}" if is_formula else value
