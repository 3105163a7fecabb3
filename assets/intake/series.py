"""Reads a question's own history, cut to what was known on the as-of date."""

from pathlib import Path

from resources.series.files import read_series
from schemas.intake import Registration
from schemas.series import History


def history_for(registration: Registration) -> History | None:
    if not (file := registration.settings.series_file):
        return None
    return read_series(Path(file.path), file.column, registration.question.as_of)
