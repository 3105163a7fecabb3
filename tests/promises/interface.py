"""All that a program may be written against. `python -m tests.promises.interface` records it."""

import inspect
from dataclasses import fields, is_dataclass
from pathlib import Path

import typer

import dagster_project
from dagster_project.cli import app
from dagster_project.definitions import ASSETS, defs
from resources.config import Config
from schemas import pack

SNAPSHOT = Path(__file__).with_name("interface.txt")


def current():
    return sorted({*_commands(), *_dagster(), *_python(), *_stored()})


def _commands():
    for name, command in typer.main.get_command(app).commands.items():
        arguments = [p.name for p in command.params if p.param_type_name == "argument"]
        yield " ".join(["command", name, *map(str.upper, arguments)])
        for option in (p for p in command.params if p.param_type_name == "option"):
            yield from (f"command {name} {flag}" for flag in (*option.opts, *option.secondary_opts))


def _dagster():
    yield from (f"asset {asset.key.to_user_string()}" for asset in ASSETS)
    yield from (f"sensor {sensor.name}" for sensor in defs.sensors)
    for job in defs.jobs:
        yield f"job {job.name}"
        for op in job.graph.node_defs if hasattr(job, "graph") else ():
            config = getattr(op.config_schema.config_type, "fields", {})
            yield from (f"job {job.name} {op.name}.{field}" for field in config)


def _python():
    for name in dagster_project.__all__:
        public = getattr(dagster_project, name)
        yield f"python {name}"
        if inspect.isfunction(public):
            for place, given in enumerate(inspect.signature(public).parameters.values()):
                order = "" if given.kind is given.KEYWORD_ONLY else f"{place}: "
                default = "" if given.default is given.empty else "=…"
                yield f"python {name}({order}{given.name}{default})"
        elif is_dataclass(public):
            yield from (f"python {name}.{field.name}" for field in fields(public))
        else:
            yield from (f"python {name}.{field}" for field in getattr(public, "model_fields", ()))


def _stored():
    yield from (f"setting {name}" for name in Config.model_fields)
    yield from (f"pack {path}" for path in pack.CONTENT | pack.ENVELOPE)


if __name__ == "__main__":
    SNAPSHOT.write_text("\n".join(current()) + "\n")
