"""The jobs that register a key from the Launchpad: `ask` and `fork`."""

from dataclasses import fields
from pathlib import Path

import dagster as dg
from pydantic import Field

from assets.declare import KEYS
from assets.intake.forks import WhatIf, admit_fork
from assets.intake.questions import Asked, gather_questions, ignored_fields
from assets.intake.registration import Admission, Choices, admit
from resources.caps import ask_with
from resources.config import load_config
from schemas.tickets import Ticket
from sensors.jobs import NO_RETRIES, clear_failures

BLANK_FORM = {"ops": {"register": {"config": {"question": "", "options": [], "docs": []}}}}


class Caps(dg.Config):
    max_cost: float | None = Field(default=None, ge=0, description="In dollars, for all its keys")
    max_tokens: int | None = Field(default=None, ge=0, description="For all its keys together")


class AskConfig(Caps):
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
    every: str | None = Field(default=None, description="Rerun it: daily, weekly, 3d and so on")
    until: str | None = Field(default=None, description="The last day for reruns")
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
    guided: bool | None = Field(default=None, description="Pause at four gates for approval")
    exemplar: str | None = Field(default=None, description="A report whose method to borrow")
    language: str | None = Field(default=None, description="The report's: en or zh")
    translate: bool | None = Field(default=None, description="Seal it in the other language too")


@dg.op(description="Checks a question, saves it, and queues its key for the sensor.")
def register(context: dg.OpExecutionContext, config: AskConfig) -> list[str]:
    with clear_failures():
        return queue_questions(context, _questions(config), _choices(config), config)


def queue_questions(
    context: dg.OpExecutionContext, questions: list[Asked], choices: Choices, caps: Caps
) -> list[str]:
    if ignored := ignored_fields(questions):
        context.log.warning("These fields of the file are ignored: %s", ", ".join(ignored))
    return queue_keys(context, admit(questions, choices, load_config()), caps)


def queue_keys(
    context: dg.OpExecutionContext, admissions: list[Admission], caps: Caps
) -> list[str]:
    keys = [admission.slot.key for admission in admissions]
    for admission in admissions:
        admission.save()
        ticket = Ticket(
            max_cost=caps.max_cost, max_tokens=caps.max_tokens, budget=context.run.run_id
        )
        ask_with(admission.slot, ticket.cap)
        admission.slot.enqueue(ticket)
    context.instance.add_dynamic_partitions(str(KEYS.name), keys)
    context.log.info("Registered %s", ", ".join(keys))
    context.add_output_metadata({"keys": ", ".join(keys)})
    return keys


@dg.job(
    name="ask",
    tags=NO_RETRIES,
    config=BLANK_FORM,
    description="Registers a question, which the sensor then runs.",
)
def ask_job() -> None:
    register()


class ForkConfig(Caps):
    key: str = Field(description="The base, as KEY or KEY:r2")
    name: str
    events: list[str] = Field(default=[], description="What to suppose")
    date: str | None = Field(default=None, description="When it happens, as YYYY-MM-DD")
    actor: str | None = Field(default=None, description="An actor to change")
    change: str | None = Field(default=None, description="What is now true of that actor")


@dg.op(description="Checks a what-if, pins its base, and queues its key for the sensor.")
def register_fork(context: dg.OpExecutionContext, config: ForkConfig) -> list[str]:
    asked = WhatIf(config.name, tuple(config.events), config.date, config.actor, config.change)
    with clear_failures():
        return queue_keys(
            context, [admit_fork(config.key, asked, Choices(), load_config())], config
        )


@dg.job(
    name="fork", tags=NO_RETRIES, description="Registers a what-if, which the sensor then runs."
)
def fork_job() -> None:
    register_fork()


def _questions(config: AskConfig) -> list[Asked]:
    terms = config.model_dump(include={field.name for field in fields(Asked)} - {"docs"})
    terms |= {"options": tuple(config.options), "thresholds": tuple(config.thresholds)}
    terms["question"] = config.question or ""
    typed = Asked(**terms)
    return gather_questions(typed, Path(config.file) if config.file else None)


def _choices(config: AskConfig) -> Choices:
    return Choices(**config.model_dump(include={field.name for field in fields(Choices)}))
