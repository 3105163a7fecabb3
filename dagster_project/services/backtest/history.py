"""Reads questions whose outcomes are known, for a back-test or for the home's history."""

from dataclasses import replace
from datetime import date
from pathlib import Path
from typing import NamedTuple

from assets.common.quantities import quantity_for
from assets.operations.identity import default_id
from assets.operations.kinds import UnclearKind
from assets.operations.questions import check_question, gather_questions
from assets.operations.series_names import absolute_series
from dagster_project.services.defaults import home_of
from resources.config import Config
from resources.encoders import Encoders
from resources.forecastbench import ORIGIN, is_restricted, read_forecastbench
from schemas.backtest import Trial
from schemas.intake import NO_SERIES, YES_NO, Question, option_named
from schemas.priors import Case
from schemas.quantities import as_number
from schemas.requests import QuestionInput
from schemas.stops import BadInput


def read_trials(
    path: Path, series: str | None = None, include_metaculus: bool = False
) -> list[Trial]:
    """The questions of a file or a ForecastBench folder, in the order in which they were asked.

    A given `series` replaces those of a file's questions.
    """
    if not path.exists():
        raise BadInput(f"{path} does not exist.", "Give a question file or a ForecastBench folder.")
    trials = read_forecastbench(path) if path.is_dir() else _from_file(path, series)
    trials = [trial for trial in trials if include_metaculus or not is_restricted(trial)]
    distinct: dict[object, Trial] = {}
    for trial in trials:
        if distinct.setdefault(trial.item, trial) != trial:
            raise BadInput(f"Two different entries are both {trial.item}.", "Change one's id.")
    return sorted(distinct.values(), key=lambda t: (t.question.as_of, t.question_id, t.due))


def cases_of(trials: list[Trial], path: Path) -> list[Case]:
    origin = ORIGIN if path.is_dir() else "an imported file"
    return [trial.as_case(origin) for trial in trials if trial.outcome and not trial.is_number]


class Imported(NamedTuple):
    added: int
    already_known: int


def import_history(path: str | Path, config: Config | None = None) -> Imported:
    """Adds resolved questions to the home. They are embedded now, so that no forecast waits."""
    from assets.forecast.neighbours import Neighbours

    path = Path(path)
    home, cases = home_of(config), cases_of(read_trials(path), path)
    if not cases:
        raise BadInput(
            f"No question in {path} has an outcome among its options.",
            "Add an “outcome” to each. Numbers make no reference class.",
        )
    home.create()
    Neighbours(cases, Encoders(home.store))
    known = set(home.ledger.cases())
    new = [case for case in cases if case not in known]
    home.ledger.imported.append(*new)
    return Imported(len(new), len(cases) - len(new))


def _from_file(path: Path, series: str | None) -> list[Trial]:
    trials = []
    for number, asked in enumerate(gather_questions(QuestionInput(""), path), start=1):
        try:
            given = {"series": absolute_series(series)} if series else {}
            trials.append(_trial(replace(asked, settings=asked.settings | given)))
        except BadInput as error:
            raise BadInput(
                f"In entry {number} of {path}: {error.cause}", *error.next_actions
            ) from None
    texts = {trial.question_id: trial.question.text for trial in trials}
    for clash in (trial for trial in trials if texts[trial.question_id] != trial.question.text):
        raise BadInput(f"Two questions in {path} have the id {clash.question_id}.", "Change one.")
    return trials


def _trial(asked: QuestionInput) -> Trial:
    question = _question(asked)
    resolves = question.resolves
    if not (asked.as_of and resolves):
        raise BadInput("It lacks a date.", "Give each question “as_of” and “resolves”.")
    if not (question.options or question.kind == "number"):
        raise BadInput(
            "It has no options, and asks for no number.",
            "Give it “options”: arms are compared on those.",
        )
    series = None if asked.settings.get("series") == NO_SERIES else asked.settings.get("series")
    trial = Trial(
        question_id=asked.id or default_id(question),
        question=question,
        gist=question.text,
        docs=asked.settings.get("docs", ()),
        series=series,
    )
    if asked.outcome is None:
        return trial
    if resolves > date.today():
        raise BadInput("It has an outcome, yet resolves later.", "Give the day that it was known.")
    return replace(trial, outcome=_outcome(asked.outcome, question), known_on=resolves)


def _question(asked: QuestionInput) -> Question:
    """Checks the question. An outcome of yes or no settles a kind that its wording leaves open."""
    is_yes_no = asked.outcome and option_named(asked.outcome, YES_NO)
    try:
        return check_question(asked, date.today())
    except UnclearKind:
        if not is_yes_no:
            raise
    return check_question(replace(asked, type="yes-no"), date.today())


def _outcome(text: str, question: Question) -> str:
    if question.kind == "number":
        return str(as_number(quantity_for(text, question)))
    if name := option_named(text, question.options):
        return name
    raise BadInput(f"The outcome {text!r} is not one of its options.", "Correct it.")
