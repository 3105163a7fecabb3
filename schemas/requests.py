"""What a user asks for, before it is checked."""

from pathlib import Path
from typing import Annotated, Any

from pydantic import ConfigDict, Field
from pydantic.dataclasses import dataclass

from schemas.base import Record
from schemas.inputs import Spelling, inputs_of
from schemas.intake import Settings
from schemas.stops import BadInput

Day = Annotated[str | None, Spelling(metavar="DATE")]
SETTING_INPUTS = inputs_of(Settings.model_fields)


def as_typed(value: object) -> Any:
    """A Python value as the text, or tuple of texts, that a user would type."""
    return tuple(map(str, value)) if isinstance(value, list | tuple) else value and str(value)


class SettingsOverrides(dict[str, Any]):
    """The settings that were given, by name. Any other stays as it is."""

    def __init__(self, **given: Any) -> None:
        if unknown := sorted(given.keys() - SETTING_INPUTS.keys()):
            raise BadInput(
                f"There is no setting {unknown[0]!r}.", f"Give one of {', '.join(SETTING_INPUTS)}."
            )
        super().__init__({name: v for name, v in given.items() if v not in (None, (), [])})

    @classmethod
    def of_arguments(cls, given: dict[str, Any]) -> "SettingsOverrides":
        """From a Python caller's keywords. Where a list is wanted, one item will do."""
        for name, value in (settings := cls(**given)).items():
            if SETTING_INPUTS[name].kind is list:
                settings[name] = as_typed([value] if isinstance(value, str | Path) else value)
        return settings

    def over(self, others: "SettingsOverrides") -> "SettingsOverrides":
        """Both together, with these winning."""
        return SettingsOverrides(**others | self)


@dataclass(frozen=True, config=ConfigDict(extra="forbid"))
class QuestionInput:
    """One question, as it was typed or saved in a file."""

    question: str
    id: str | None = Field(default=None, description="The key's first part.")
    options: Annotated[tuple[str, ...], Spelling(flag="option")] = Field(
        default=(), description="A possible outcome. Give none for yes or no."
    )
    as_of: Day = Field(default=None, description="Use nothing later. Default: today.")
    resolves: Day = Field(default=None, description="Its deadline. Default: by its wording.")
    criteria: str | None = Field(default=None, description="What exactly settles it.")
    settled_by: str | None = Field(default=None, description="The source that will settle it.")
    type: str | None = Field(
        default=None, description="yes-no, number, date or open. Default: by its wording."
    )
    range: Annotated[str | None, Spelling(metavar="LOW..HIGH")] = Field(
        default=None, description="Plausible numbers or dates, as LOW..HIGH."
    )
    thresholds: Annotated[tuple[str, ...], Spelling(flag="threshold")] = Field(
        default=(), description="A number or date to give the odds of reaching."
    )
    unit: str | None = Field(default=None, description="A number's unit.")
    condition: str | None = Field(
        default=None, description='What it asks of a series, as in "highest >= 100" or "mean".'
    )
    every: str | None = Field(
        default=None, description="Rerun it: daily, weekly, monthly, 3d or 2w."
    )
    until: Day = Field(
        default=None, description="The last day for reruns. Default: when it resolves."
    )
    settings: dict[str, Any] = Field(default_factory=dict)  # those in its own entry of a file
    outcome: str | None = None  # only a back-test reads it
    ignored: tuple[str, ...] = ()  # a file's fields that were not read


class RunOptions(Record):
    """For one run. None of these is saved with the key."""

    max_cost: Annotated[float | None, Spelling(metavar="DOLLARS")] = Field(
        default=None, description="Pause rather than spend more, in dollars."
    )
    max_tokens: int | None = Field(
        default=None, description="Pause rather than use more, in and out."
    )
    dry_run: bool = Field(
        default=False, description="Only show the question as read, and the cost."
    )
    replay: bool = Field(default=False, description="Rebuild all from recorded calls, making none.")
    refetch: bool = Field(
        default=False, description="Try again the searches and pages that failed."
    )
    research_only: bool = Field(default=False, description="Stop at a sealed research pack.")


class ReviewRequest(Record):
    key: str = Field(description="A key, or the start of one.")
    reason: str = Field(default="", description="Why. Your report shows it, and no export does.")
    strike_source: tuple[str, ...] = Field(
        default=(), description="Use a source no more. Give its id, file name, title or address."
    )
    restore_source: tuple[str, ...] = Field(default=(), description="Take a strike back.")
    reject_claim: tuple[str, ...] = Field(default=(), description="Use a claim no more, by its id.")
    accept_claim: tuple[str, ...] = Field(default=(), description="Use one that was set aside.")
    resolve: tuple[str, ...] = Field(default=(), description="Close a contradiction: both hold.")
    preserve: tuple[str, ...] = Field(default=(), description="Report one without blocking.")
    add_actor: tuple[str, ...] = Field(default=(), description="Profile and simulate them.")
    drop_actor: tuple[str, ...] = Field(default=(), description="Take them out of the cast.")
    waive: tuple[str, ...] = Field(default=(), description="Set a check aside.")
    unwaive: tuple[str, ...] = Field(default=(), description="Withdraw a waiver.")
    control: str = Field(default="", description="What makes up for a waived check.")


class ResolveRequest(Record):
    key: str | None = Field(default=None, description="Leave it out to list what is due.")
    outcome: str | None = Field(default=None, description="A scenario's name, a value or a date.")
    known_on: Annotated[str | None, Spelling(flag="on", metavar="DATE")] = Field(
        default=None, description="When it became known."
    )
    annul: bool = Field(default=False, description="Score it no more.")
    reopen: bool = Field(default=False, description="Take back an outcome.")
    only: bool = Field(default=False, description="Leave its other dates alone.")
    reason: str | None = Field(default=None, description="A note for the ledger.")
    poll: bool = Field(default=False, description="Read the series and markets first.")


QUESTION_INPUTS = inputs_of(QuestionInput.__pydantic_fields__)  # type: ignore[attr-defined]
RUN_INPUTS = inputs_of(RunOptions.model_fields)
