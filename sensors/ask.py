"""The jobs that register a key from the Launchpad: `ask` and `fork`."""

from pathlib import Path

import dagster as dg
from pydantic import Field

from assets.engine.decorators import KEYS
from assets.operations.forks import WhatIf, validate_fork
from assets.operations.questions import gather_questions, ignored_fields
from assets.operations.registration import ValidatedRequest, validate_questions
from resources.config import load_config
from resources.storage.caps import ask_with
from schemas.requests import (
    QUESTION_INPUTS,
    RUN_INPUTS,
    SETTING_INPUTS,
    QuestionInput,
    SettingsOverrides,
)
from schemas.tickets import Ticket
from sensors.forms import form_of, given_in
from sensors.jobs import clear_failures

BLANK_FORM = {"ops": {"register": {"config": {"question": "", "options": [], "docs": []}}}}


CAPS = ("max_cost", "max_tokens")
ASK_FORM = {
    "question": dg.Field(dg.Noneable(str), description="The question, unless `file` is given."),
    "file": dg.Field(dg.Noneable(str), description="A JSON, YAML, CSV or XLSX file of questions."),
    **form_of(
        [*QUESTION_INPUTS.values(), *SETTING_INPUTS.values(), *map(RUN_INPUTS.__getitem__, CAPS)]
    ),
}


class Caps(dg.Config):
    max_cost: float | None = Field(default=None, ge=0, description="In dollars, for all its keys")
    max_tokens: int | None = Field(default=None, ge=0, description="For all its keys together")


@dg.op(
    config_schema=ASK_FORM,
    description="Checks a question, saves it, and queues its key for the sensor.",
)
def register(context: dg.OpExecutionContext) -> list[str]:
    text, file = context.op_config.get("question"), context.op_config.get("file")
    with clear_failures():
        typed = QuestionInput(text or "", **given_in(context, QUESTION_INPUTS))
        questions = gather_questions(typed, Path(file) if file else None)
        settings = SettingsOverrides(**given_in(context, SETTING_INPUTS))
        return queue_questions(context, questions, settings, Caps(**given_in(context, CAPS)))


def queue_questions(
    context: dg.OpExecutionContext,
    questions: list[QuestionInput],
    overrides: SettingsOverrides,
    caps: Caps,
) -> list[str]:
    if ignored := ignored_fields(questions):
        context.log.warning("These fields of the file are ignored: %s", ", ".join(ignored))
    return queue_keys(context, validate_questions(questions, overrides, load_config()), caps)


def queue_keys(
    context: dg.OpExecutionContext, requests: list[ValidatedRequest], caps: Caps
) -> list[str]:
    keys = [validated.key_folder.key for validated in requests]
    for validated in requests:
        validated.save()
        ticket = Ticket(
            max_cost=caps.max_cost, max_tokens=caps.max_tokens, budget=context.run.run_id
        )
        ask_with(validated.key_folder, ticket.cap)
        validated.key_folder.enqueue(ticket)
    context.instance.add_dynamic_partitions(str(KEYS.name), keys)
    context.log.info("Registered %s", ", ".join(keys))
    context.add_output_metadata({"keys": ", ".join(keys)})
    return keys


@dg.job(
    name="ask",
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
    what_if = WhatIf(config.name, tuple(config.events), config.date, config.actor, config.change)
    with clear_failures():
        request = validate_fork(config.key, what_if, SettingsOverrides(), load_config())
        return queue_keys(context, [request], config)


@dg.job(name="fork", description="Registers a what-if, which the sensor then runs.")
def fork_job() -> None:
    register_fork()
