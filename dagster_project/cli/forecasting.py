"""The commands that make a forecast: ask, run and demo.

Their settings and caps are read by name from the context, rather than passed along one by one.
"""

from dataclasses import fields
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Context

from assets.intake.questions import Asked, gather_questions, ignored_fields
from assets.intake.registration import Admission, Choices, admit, readmit
from dagster_project.cli import options
from dagster_project.cli.console import clear_errors, labelled, print_json, working
from resources.config import Config, load_config

EXAMPLE = Path(__file__).parents[1] / "example" / "question.yaml"
LIVE = ("max_cost", "max_tokens", "dry_run", "replay", "refetch", "research_only")


def ask(
    context: Context,
    question: Annotated[
        str, Argument(help="A question about the future.", show_default=False)
    ] = "",
    file: options.File = None,
    option: options.Outcomes = None,
    as_of: options.AsOf = None,
    resolves: options.Resolves = None,
    criteria: options.Criteria = None,
    settled_by: options.SettledBy = None,
    kind: options.Type = None,
    span: options.Range = None,
    threshold: options.Thresholds = None,
    unit: options.Unit = None,
    every: options.Every = None,
    until: options.Until = None,
    question_id: options.Id = None,
    docs: options.Docs = None,
    web: options.Web = None,
    search: options.Search = None,
    model: options.Model = None,
    fast_model: options.FastModel = None,
    stage_model: options.StageModel = None,
    fallback_model: options.FallbackModel = None,
    ensemble: options.Ensemble = None,
    premortem: options.Premortem = None,
    markets: options.Markets = None,
    depth: options.Depth = None,
    assume_date: options.AssumeDate = None,
    actors: options.Actors = None,
    rounds: options.Rounds = None,
    seed: options.Seed = None,
    seeds: options.Seeds = None,
    simulate: options.Simulation = None,
    guided: options.Guided = None,
    exemplar: options.Exemplar = None,
    language: options.Language = None,
    translate: options.Translate = None,
    max_cost: options.MaxCost = None,
    max_tokens: options.MaxTokens = None,
    dry_run: options.DryRun = False,
    replay: options.Replay = False,
    refetch: options.Refetch = False,
    research_only: options.ResearchOnly = False,
    as_json: options.Json = False,
) -> None:
    """Register a question and run it to a sealed pack."""
    typed = Asked(
        question,
        question_id,
        tuple(option or ()),
        as_of,
        resolves,
        criteria,
        type=kind,
        range=span,
        thresholds=tuple(threshold or ()),
        unit=unit,
        settled_by=settled_by,
        every=every,
        until=until,
    )
    _ask(typed, file, context.params)


def run(
    context: Context,
    key: options.Key,
    docs: options.Docs = None,
    web: options.Web = None,
    search: options.Search = None,
    model: options.Model = None,
    fast_model: options.FastModel = None,
    stage_model: options.StageModel = None,
    fallback_model: options.FallbackModel = None,
    ensemble: options.Ensemble = None,
    premortem: options.Premortem = None,
    markets: options.Markets = None,
    depth: options.Depth = None,
    assume_date: options.AssumeDate = None,
    actors: options.Actors = None,
    rounds: options.Rounds = None,
    seed: options.Seed = None,
    seeds: options.Seeds = None,
    simulate: options.Simulation = None,
    guided: options.Guided = None,
    exemplar: options.Exemplar = None,
    language: options.Language = None,
    translate: options.Translate = None,
    max_cost: options.MaxCost = None,
    max_tokens: options.MaxTokens = None,
    dry_run: options.DryRun = False,
    replay: options.Replay = False,
    refetch: options.Refetch = False,
    research_only: options.ResearchOnly = False,
    as_json: options.Json = False,
) -> None:
    """Bring a key up to date: resume it, and rebuild only what is stale."""
    with clear_errors(as_json):
        config = config_in(context.params)
        carry_out([readmit(key, choices_in(context.params), config)], config, as_json)


def demo(
    context: Context,
    model: options.Model = None,
    max_cost: options.MaxCost = None,
    max_tokens: options.MaxTokens = None,
    dry_run: options.DryRun = False,
    as_json: options.Json = False,
) -> None:
    """Forecast the bundled example, a merger as it stood in August 2023."""
    _ask(Asked(""), EXAMPLE, context.params)


def _ask(typed: Asked, file: Path | None, flags: dict[str, Any]) -> None:
    with clear_errors(flags["as_json"]):
        config = config_in(flags)
        questions = gather_questions(typed, file)
        if ignored := ignored_fields(questions):
            typer.echo(
                f"Warning: these fields of {file} are ignored: {', '.join(ignored)}.", err=True
            )
        admissions = admit(questions, choices_in(flags), config)
        for admission in () if config.dry_run else admissions:  # an estimate says it all itself
            _show_question(admission)
        carry_out(admissions, config, flags["as_json"])


def _show_question(admission: Admission) -> None:
    from dagster_project.cli.understanding import question_fields

    question = admission.registration.question
    typer.echo(
        "\n".join(labelled({"Question": question.text} | question_fields(question))), err=True
    )


def choices_in(flags: dict[str, Any]) -> Choices:
    return Choices(**{field.name: flags.get(field.name) for field in fields(Choices)})


def config_in(flags: dict[str, Any]) -> Config:
    given = {name: flags.get(name) for name in LIVE}
    return load_config(**{n: v for n, v in given.items() if v is not None and v is not False})


def carry_out(admissions: list[Admission], config: Config, as_json: bool) -> None:
    objects, exit_code = run_and_tell(admissions, config, as_json)
    if as_json:
        print_json(objects if len(admissions) > 1 else objects[0])
    raise typer.Exit(exit_code)


def run_and_tell(
    admissions: list[Admission], config: Config, as_json: bool
) -> tuple[list[dict[str, object]], int]:
    """Prints how each run ended. Gives the same as objects, and the exit code."""
    from dagster_project.cli.closing import closing_lines, closing_object
    from dagster_project.running import run_all

    endings, questions = [], {a.slot.key: a.registration.question for a in admissions}
    with working() as echo:
        for ending in run_all(admissions, config):
            endings.append(ending)
            echo("\n".join(closing_lines(ending, questions[ending.key])), err=as_json)
    exit_code = min((ending.stop.exit_code for ending in endings if ending.stop), default=0)
    return [closing_object(ending, questions[ending.key]) for ending in endings], exit_code
