"""The options that commands share, most of them made from the request models' fields."""

import inspect
from collections.abc import Callable, Collection, Mapping
from functools import wraps
from typing import Annotated, Any

from typer import Argument, Context, Option

from dagster_project.services.defaults import config_for
from resources.config import Config
from schemas.inputs import Input
from schemas.requests import RUN_INPUTS, SETTING_INPUTS, RunOptions, SettingsOverrides

Command = Callable[..., None]
Json = Annotated[bool, Option("--json", help="Print one JSON value on standard output.")]
Key = Annotated[str, Argument(help="A key that `status` lists, or its start.", show_default=False)]
Revision = Annotated[str, Argument(help="A key, or one revision as KEY:r2.", show_default=False)]


def with_flags(
    inputs: Mapping[str, Input], only: Collection[str] = (), panel: str | None = None
) -> Callable[[Command], Command]:
    """Gives a command a flag for each input. It reads their values with `given_in`."""
    flags = [_flag(one, panel) for one in inputs.values() if not only or one.name in only]

    def add_flags(command: Command) -> Command:
        own = inspect.signature(command).parameters

        @wraps(command)
        def with_them(**given: Any) -> None:
            command(**{name: given[name] for name in own})

        with_them.__signature__ = inspect.Signature([*own.values(), *flags])  # type: ignore[attr-defined]
        with_them.__annotations__ = command.__annotations__ | {f.name: f.annotation for f in flags}
        return with_them

    return add_flags


def with_settings(*only: str) -> Callable[[Command], Command]:
    return with_flags(SETTING_INPUTS, only, "Settings, saved with the key")


def with_run_options(*only: str) -> Callable[[Command], Command]:
    return with_flags(RUN_INPUTS, only, "For this command only")


def given_in(context: Context, names: Collection[str]) -> dict[str, Any]:
    given = {name: value for name, value in context.params.items() if name in names}
    return {name: value for name, value in given.items() if value not in (None, (), [])}


def settings_in(context: Context) -> SettingsOverrides:
    return SettingsOverrides(**given_in(context, SETTING_INPUTS))


def config_in(context: Context) -> Config:
    return config_for(RunOptions(**given_in(context, RUN_INPUTS)))


def _flag(one: Input, panel: str | None) -> inspect.Parameter:
    """The Typer parameter for an input. A saved switch also gets a --no- form."""
    is_saved_switch = one.kind is bool and one.name in SETTING_INPUTS
    spelling = f"--{one.flag}/--no-{one.flag}" if is_saved_switch else f"--{one.flag}"
    described = f"{one.description} Repeats." if one.kind is list else one.description
    option = Option(
        spelling, metavar=one.metavar, help=described, rich_help_panel=panel, show_default=False
    )
    kind: Any = list[str] if one.kind is list else one.kind
    return inspect.Parameter(
        one.name,
        inspect.Parameter.KEYWORD_ONLY,
        default=None,
        annotation=Annotated[kind | None, option],
    )


with_caps = with_run_options("max_cost", "max_tokens")
