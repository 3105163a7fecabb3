"""Runs a back-test and writes its results. Run again, it repeats no finished call."""

from contextlib import closing
from dataclasses import dataclass, replace
from datetime import date
from functools import cache
from pathlib import Path
from typing import Any

from assets.operations.registration import check_documents, first_settings
from assets.scoring.plot import reliability_plot
from dagster_project.services.backtest.arms import Arms, Results
from dagster_project.services.backtest.baselines import History, Odds
from dagster_project.services.backtest.frozen_values import FrozenValues
from dagster_project.services.backtest.history import cases_of, read_trials
from dagster_project.services.backtest.submission import forecast_sets, submission_gaps
from dagster_project.services.backtest.summary import summarise
from dagster_project.services.backtest.trial import Histories, TrialRunner
from dagster_project.services.flag_wording import with_flags
from resources.config import Config, load_config
from resources.encoders import Encoders
from resources.llm.gateway import Gateway
from resources.llm.prices import require_price
from resources.runtime.progress import log, track
from resources.storage.home import Home
from resources.storage.staging import Staging
from schemas.backtest import ARMS, Arm, Backtest, Prediction, Trial
from schemas.base import json_lines
from schemas.intake import Settings
from schemas.requests import SettingsOverrides
from schemas.series import PERCENTILES
from schemas.stops import INTERRUPTED, BadInput, Pause

SEE_SERIES = {"random-walk", "series", "blend"}


@dataclass(frozen=True)
class BacktestRequest:
    path: Path  # a question file with outcomes, or a ForecastBench folder
    out: Path
    arms: tuple[str, ...] = ()
    since: date | None = None
    organization: str | None = None  # for a ForecastBench submission
    include_metaculus: bool = False  # the user has its permission


def backtest(request: BacktestRequest, config: Config | None = None, **settings: Any) -> Backtest:
    """Forecasts past questions in time order, and scores each arm (way of forecasting)."""
    request = replace(request, path=Path(request.path), out=Path(request.out))  # if given as text
    config, overrides = config or load_config(), SettingsOverrides.of_arguments(settings)
    every = read_trials(request.path, _series_given(request, overrides), request.include_metaculus)
    trials = _to_forecast(every, request)
    gaps = submission_gaps(trials, request.path) if request.organization else []
    for gap in gaps:  # before anything is paid for
        log.warning(with_flags(gap))

    @cache
    def settings_for(docs: tuple[str, ...], series: str | None) -> Settings:
        """A trial's settings. Unlike a forecast, it reaches the web only when told to."""
        web = bool(overrides.get("web") or overrides.get("search"))
        own = SettingsOverrides(docs=docs, series=series)
        asked = SettingsOverrides(web=web).over(overrides.over(own))
        settings = first_settings(asked, config)
        if settings.docs:
            check_documents(settings)
        for model in settings.models:
            require_price(model, config)
        return settings

    each_settings = [settings_for(trial.docs, trial.series) for trial in trials]
    names = _arms(request, trials, each_settings)
    home = Home(config.home)
    home.create()
    _make_folder(request.out)
    history = History(
        cases_of(every, request.path), trials[-1].question.as_of, Encoders(home.store)
    )
    with home.in_use(), closing(Gateway(config)) as gateway:
        histories: Histories = {}

        def runner_for(trial: Trial) -> TrialRunner:
            return TrialRunner(trial, settings_for(trial.docs, trial.series), gateway, histories)

        for trial in trials if SEE_SERIES & set(names) else ():
            _check_series(runner_for(trial))
        arms = Arms(names, history, FrozenValues(every), runner_for)
        results = _predict(arms, trials, request.out)
    summary = summarise(request.path.name, request.since, results, arms, each_settings[0], config)
    summary = summary.model_copy(update={"warnings": (*summary.warnings, *gaps)})
    _write_results(request, results, summary)
    if summary not in home.ledger.backtests.rows():
        home.ledger.backtests.append(summary)
    return summary


def _series_given(request: BacktestRequest, overrides: SettingsOverrides) -> str | None:
    if "series" in overrides and request.path.is_dir():
        raise BadInput("ForecastBench's questions share no one series.", "Leave out `series`.")
    return str(overrides["series"]) if "series" in overrides else None


def _check_series(runner: TrialRunner) -> None:
    """Reads the trial's series and target, so that a bad one stops the back-test at its start."""
    try:
        runner.history_and_target()
    except BadInput as error:
        cause = f"For {runner.trial.question_id}: {error.cause}"
        raise BadInput(cause, *error.next_actions) from None


def _to_forecast(trials: list[Trial], request: BacktestRequest) -> list[Trial]:
    """The trials since the start date. One with no outcome is forecast only for a submission."""
    if request.organization and not request.path.is_dir():
        raise BadInput("Only a ForecastBench folder has a submission.", "Leave out `submission`.")
    recent = [trial for trial in trials if trial.question.as_of >= (request.since or date.min)]
    if wanted := [trial for trial in recent if trial.outcome or request.organization]:
        return wanted
    if not recent:
        raise BadInput(f"No question is as late as {request.since}.", "Give an earlier `since`.")
    raise BadInput(f"No question in {request.path} has an outcome.", "Add an “outcome” to each.")


def _arms(request: BacktestRequest, trials: list[Trial], settings: list[Settings]) -> list[Arm]:
    """The arms to run, the most ambitious first, since the first is compared with the rest."""
    if unknown := set(request.arms) - set(ARMS):
        raise BadInput(f"There is no arm {min(unknown)!r}.", f"Choose from {', '.join(ARMS)}.")
    can_research = any(each.docs or each.searches_web for each in settings)
    if "evidence" in request.arms and not can_research:
        raise BadInput("The evidence arm has nothing to research.", "Give `docs` or `web`.")
    has_prices = settings[0].reads_markets or any(trial.price is not None for trial in trials)
    if "market" in request.arms and not has_prices:
        raise BadInput("The market arm has no prices.", "Give `markets` to look them up.")
    has_files = any(trial.series for trial in trials)
    has_series = has_files or any(trial.frozen for trial in trials)
    for arm, can_run in {"series": has_series, "random-walk": has_files}.items():
        if arm in request.arms and not can_run:
            raise BadInput(f"The {arm} arm has no series.", "Give each question a `series`.")
    has_options = any(trial.question.options for trial in trials)
    if not (request.arms or has_options or has_series or can_research):
        raise BadInput("There is nothing to forecast a number from.", "Give `series` or `docs`.")
    usual = {"base-rate", "reference-class", "blend"} if has_options else {"blend"}
    usual |= {"series"} if has_series else set()
    usual |= {"random-walk"} if has_files else set()
    usual |= {"market"} if has_prices else set()
    usual |= {"evidence"} if can_research else set()
    wanted = {*(request.arms or usual), *(["blend"] if request.organization else [])}
    return [arm for arm in reversed(ARMS) if arm in wanted]


def _make_folder(out: Path) -> None:
    try:
        out.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise BadInput(f"{out} cannot be a folder: {error.strerror}.", "Correct `out`.") from None


def _predict(arms: Arms, trials: list[Trial], out: Path) -> Results:
    """Runs the trials, and writes the finished predictions even if it is interrupted."""
    results: Results = []
    try:
        for result in track(arms.predict(trials), "Forecasting", len(trials)):
            results.append(result)
    except KeyboardInterrupt:
        raise Pause(INTERRUPTED, "Run the same command to go on.") from None
    finally:
        if results:
            _write(out, "predictions.jsonl", json_lines(_predictions(results)))
    return results


def _predictions(results: Results) -> list[Prediction]:
    def stated(trial: Trial, answer: Odds) -> dict[str, dict[str, float]]:
        if trial.is_number:
            return {"quantiles": {f"p{n}": answer[PERCENTILES.index(n)] for n in (10, 50, 90)}}
        return {"probabilities": dict(zip(trial.question.options, answer, strict=True))}

    return [
        Prediction(
            id=trial.question_id,
            arm=arm,
            as_of=trial.question.as_of,
            resolves=trial.known_on or trial.due,
            **stated(trial, answer),
        )
        for trial, by_arm in results
        for arm, answer in by_arm.items()
    ]


def _write_results(request: BacktestRequest, results: Results, summary: Backtest) -> None:
    _write(request.out, "summary.json", summary.to_bytes())
    (request.out / "reliability.png").unlink(missing_ok=True)
    if "all" in summary.groups:
        _write(request.out, "reliability.png", reliability_plot(summary.groups["all"]))
    if request.organization:
        blends = [(trial, odds["blend"][0]) for trial, odds in results]
        for name, data in forecast_sets(blends, request.organization, summary.model).items():
            _write(request.out, name, data)


def _write(out: Path, name: str, data: bytes) -> None:
    Staging(out).write(out / name, data)
