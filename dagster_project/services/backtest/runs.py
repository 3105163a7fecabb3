"""Runs a back-test and writes its results. Run again, it repeats no finished call."""

from contextlib import closing
from dataclasses import dataclass
from datetime import date
from functools import cache
from pathlib import Path
from typing import Any

from assets.operations.registration import check_documents, first_settings
from assets.scoring.plot import reliability_plot
from dagster_project.services.backtest.arms import Arms, Results
from dagster_project.services.backtest.baselines import History
from dagster_project.services.backtest.history import cases_of, read_trials
from dagster_project.services.backtest.submission import forecast_sets
from dagster_project.services.backtest.summary import summarise
from dagster_project.services.backtest.trial import TrialRunner
from resources.config import Config, load_config
from resources.encoders import Encoders
from resources.llm.budget import require_price
from resources.llm.gateway import Gateway
from resources.runtime.progress import track
from resources.storage.home import Home
from resources.storage.staging import Staging
from schemas.backtest import ARMS, Arm, Backtest, Prediction, Trial
from schemas.base import json_lines
from schemas.intake import Settings
from schemas.requests import SettingsOverrides
from schemas.stops import INTERRUPTED, BadInput, Pause


@dataclass(frozen=True)
class BacktestRequest:
    path: Path  # a question file with outcomes, or a ForecastBench folder
    out: Path
    arms: tuple[str, ...] = ()
    since: date | None = None
    organization: str | None = None  # for a ForecastBench submission


def backtest(request: BacktestRequest, config: Config | None = None, **settings: Any) -> Backtest:
    """Forecasts past questions in time order, and scores each arm (way of forecasting)."""
    config, overrides = config or load_config(), SettingsOverrides.of_arguments(settings)
    every = read_trials(request.path)
    trials = _to_forecast(every, request)

    @cache
    def settings_for(docs: tuple[str, ...]) -> Settings:
        """A trial's settings. Unlike a forecast, it reaches the web only when told to."""
        web = bool(overrides.get("web") or overrides.get("search"))
        asked = SettingsOverrides(web=web).over(overrides.over(SettingsOverrides(docs=docs)))
        settings = first_settings(asked, config)
        if settings.docs:
            check_documents(settings)
        for model in settings.models:
            require_price(model, config)
        return settings

    names = _arms(
        request, trials, [settings_for(docs) for docs in {trial.docs for trial in trials}]
    )
    home = Home(config.home)
    home.create()
    _make_folder(request.out)
    history = History(
        cases_of(every, request.path), trials[-1].question.as_of, Encoders(home.store)
    )
    with home.in_use(), closing(Gateway(config)) as gateway:
        arms = Arms(
            names, history, lambda trial: TrialRunner(trial, settings_for(trial.docs), gateway)
        )
        results = _predict(arms, trials, request.out)
    summary = summarise(
        request.path.name, request.since, results, arms, settings_for(trials[0].docs), config
    )
    _write_results(request, results, summary)
    if summary not in home.ledger.backtests.rows():
        home.ledger.backtests.append(summary)
    return summary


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
    usual = {"base-rate", "reference-class", "blend"}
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
    return [
        Prediction(
            id=trial.question_id,
            arm=arm,
            as_of=trial.question.as_of,
            resolves=trial.known_on or trial.due,
            probabilities=dict(zip(trial.question.options, odds, strict=True)),
        )
        for trial, by_arm in results
        for arm, odds in by_arm.items()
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
