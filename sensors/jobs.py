"""`ask` registers a question and its key. The other jobs materialize a key's assets."""

from dataclasses import fields
from pathlib import Path

import dagster as dg
from pydantic import Field

from assets.declare import KEYS
from assets.intake.questions import Asked, gather_questions
from assets.intake.registration import Choices, admit
from resources.config import load_config
from schemas.stops import BadInput

RESEARCH_RECEIPT = "research_receipt"
SCORING = dg.AssetSelection.groups("scoring")
NO_RETRIES = {"dagster/max_retries": "0"}  # a refusal would only be refused again


class AskConfig(dg.Config):
    question: str | None = Field(default=None, description="The question, unless `file` is given")
    file: str | None = Field(default=None, description="A JSON, YAML or CSV file of questions")
    options: list[str] = Field(default=[], description="Leave empty for a yes/no question")
    docs: list[str] = Field(default=[], description="Folders, files, lists of URLs and URLs")
    web: bool | None = Field(default=None, description="Search the web; by default, if no docs")
    search: list[str] = Field(default=[], description="The search services")
    id: str | None = None
    as_of: str | None = Field(default=None, description="YYYY-MM-DD; today if left out")
    resolves: str | None = None
    criteria: str | None = None
    settled_by: str | None = Field(default=None, description="The source that will settle it")
    type: str | None = Field(default=None, description="yes-no, number, date or open")
    range: str | None = Field(default=None, description="Plausible numbers or dates: LOW..HIGH")
    thresholds: list[str] = Field(default=[], description="Numbers or dates to give odds on")
    unit: str | None = None
    assume_date: str | None = Field(default=None, description="The date of undated documents")
    model: str | None = None
    fast_model: str | None = None
    stage_model: list[str] = Field(default=[], description="Each as STAGE=MODEL")
    fallback_model: str | None = None
    ensemble: list[str] = Field(default=[], description="Further models to draw from")
    premortem: bool | None = None
    markets: bool | None = Field(default=None, description="Read markets; by default, with the web")
    depth: str | None = Field(default=None, description="quick, standard, deep or ultradeep")
    actors: int | None = None
    rounds: int | None = None
    seed: int | None = None
    seeds: int | None = None
    simulate: bool | None = None


@dg.op(description="Checks a question, saves it, and queues its key for the sensor.")
def register(context: dg.OpExecutionContext, config: AskConfig) -> list[str]:
    try:
        admissions = admit(_questions(config), _choices(config), load_config())
    except BadInput as error:
        raise dg.Failure(str(error), allow_retries=False) from None
    keys = [admission.slot.key for admission in admissions]
    for admission in admissions:
        admission.save()
        admission.slot.enqueue()
    context.instance.add_dynamic_partitions(str(KEYS.name), keys)
    context.log.info("Registered %s", ", ".join(keys))
    context.add_output_metadata({"keys": ", ".join(keys)})
    return keys


@dg.job(
    name="ask", tags=NO_RETRIES, description="Registers a question, which the sensor then runs."
)
def ask_job() -> None:
    register()


forecast_job = dg.define_asset_job(
    "forecast_key",
    dg.AssetSelection.all() - SCORING,
    tags=NO_RETRIES,
    description="Brings one key up to date, reusing all it can.",
)
score_job = dg.define_asset_job(
    "score", SCORING, description="Scores the ledgers, and fits the calibration again."
)
research_job = dg.define_asset_job(
    "research_key",
    dg.AssetSelection.assets(RESEARCH_RECEIPT).upstream(),
    tags=NO_RETRIES,
    description="Stops at a sealed research pack, from which forecast_key can go on.",
)


def _questions(config: AskConfig) -> list[Asked]:
    terms = config.model_dump(include={field.name for field in fields(Asked)} - {"docs"})
    terms |= {"options": tuple(config.options), "thresholds": tuple(config.thresholds)}
    terms["question"] = config.question or ""
    typed = Asked(**terms)
    return gather_questions(typed, Path(config.file) if config.file else None)


def _choices(config: AskConfig) -> Choices:
    return Choices(**config.model_dump(include={field.name for field in fields(Choices)}))
