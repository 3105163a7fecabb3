"""Helpers that let a test act as a user would."""

import json
import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import chdir, closing
from dataclasses import dataclass, field
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import patch

import psutil
import pytest
from typer.testing import CliRunner

from assets.engine.reuse import produce
from assets.engine.run_context import RunContext
from assets.operations.questions import gather_questions
from assets.operations.registration import validate_questions
from dagster_project.cli import app
from resources.config import load_config
from resources.llm.gateway import Gateway
from resources.llm.providers import PROVIDERS
from resources.storage.key_folder import KeyFolder
from resources.web.settings import WebConfig
from schemas.requests import QuestionInput, SettingsOverrides

ROOT = Path(__file__).parents[1]
BIN = Path(sys.executable).parent
EXAMPLE = ROOT / "dagster_project" / "example"
KEY = "example-merger@2023-08-31"
_unheard = socket.socket()  # bound and never listening, so that nothing else can take its port
_unheard.bind(("127.0.0.1", 0))
CLOSED_PORT = f"http://127.0.0.1:{_unheard.getsockname()[1]}"
API_KEY = "sk-never-to-be-seen"


def services_at(url):
    """So that no test can reach a real service."""
    names = [name.removesuffix("_url") for name in WebConfig.model_fields if name.endswith("_url")]
    return {f"FORECASTLE_{name.upper()}_URL": f"{url}/{name}" for name in (*names, *PROVIDERS)}


def shared(name):
    path = ROOT.parent / "shared" / "data" / name
    if not path.exists():
        pytest.skip(f"needs the evaluation data in ../shared/data/{name}")
    return path


def read_jsonl(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def findings_of(key_folder):
    from assets.engine.decorators import recipe_of
    from assets.publication.defs import report
    from assets.publication.findings import Findings

    return Findings(
        **{n: key_folder.artifact(n, kind) for n, kind in recipe_of(report).inputs.items()}
    )


def wait_for(condition, seconds=400):
    """A costly condition is tried less often, so that it leaves the processor to what it awaits."""
    deadline = time.monotonic() + seconds
    while True:
        began = time.thread_time()
        if result := condition():
            return result
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(min(max(0.05, 10 * (time.thread_time() - began)), 2))


@dataclass
class User:
    """Someone with a working folder, a home, a copy of the example, and an endpoint."""

    folder: Path
    url: str
    variables: dict = field(default_factory=dict)
    shared_readings = None  # the folder that the test run's homes keep encoders' results in

    def __post_init__(self):
        self.home = self.folder / "home"
        self.notes = self.folder / "example" / "notes"
        self.question = self.folder / "example" / "question.yaml"
        shutil.copytree(EXAMPLE, self.folder / "example")

    @property
    def env(self):
        return {
            "FORECASTLE_HOME": str(self.home),
            "FORECASTLE_MODEL": "standin",
            "FORECASTLE_BASE_URL": self.url,
            "FORECASTLE_API_KEY": API_KEY,
            "FORECASTLE_BACKOFF": "0.01",
            "DAGSTER_HOME": str(self.home / "dagster"),
        } | self.variables

    def acting(self):
        return patch.dict(os.environ, self.env)

    def cli(self, *arguments):
        """In this process, where the task models are loaded only once."""
        with self.acting(), chdir(self.folder):
            return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)

    def json(self, *arguments, exit_code=0):
        result = self.cli(*arguments, "--json")
        assert result.exit_code == exit_code, result.output
        return json.loads(result.stdout)

    def ask(self, *arguments, exit_code=0):
        quick = () if "--depth" in arguments else ("--depth", "quick")
        return self.json("ask", "--file", self.question, *quick, *arguments, exit_code=exit_code)

    def state(self, key=KEY):
        return self.json("status", key)[0]["state"]

    def start(self, program, *arguments, **options):
        """In a process of its own."""
        if self.shared_readings and not (own := self.home / "store" / "readings").exists():
            own.parent.mkdir(parents=True, exist_ok=True)
            own.symlink_to(self.shared_readings)
        command = [BIN / program, *map(str, arguments)]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "cwd": self.folder}
        return subprocess.Popen(command, env=os.environ | self.env, text=True, **pipes | options)

    def run(self, program, *arguments, **options):
        with self.start(program, *arguments, **options) as process:
            out, err = process.communicate(timeout=900)
        return subprocess.CompletedProcess(process.args, process.returncode, out, err)

    def materialize(self, *names, key=KEY, tags=None):
        """Selects assets in Dagster, as its UI does."""
        import dagster as dg

        from dagster_project.definitions import defs
        from dagster_project.instance import open_instance
        from resources.storage.home import Home

        with self.acting(), open_instance(Home(self.home)) as instance:
            instance.add_dynamic_partitions("keys", [key])
            return defs.resolve_job_def("forecast_key").execute_in_process(
                asset_selection=[dg.AssetKey(name) for name in names] or None,
                partition_key=key,
                tags=tags,
                instance=instance,
                raise_on_error=False,
            )

    def run_queued(self):
        """Runs each waiting ticket in this process, as the daemon would."""
        from resources.storage.home import Home

        for key in Home(self.home).key_names():
            if ticket := KeyFolder(Home(self.home), key).ticket():
                self.materialize(key=key, tags=ticket.as_tags())

    def research(self, until, docs=None, question=None, **choices):
        """Builds the assets up to one, without Dagster's seconds, and gives them by name."""
        from dagster_project.stages import recipes

        asked = QuestionInput(
            question or "", as_of="2023-08-31", settings={"docs": (str(docs or self.notes),)}
        )
        with self.acting(), closing(Gateway(config := load_config())) as gateway:
            questions = gather_questions(asked, None if question else self.question)
            (validated,) = validate_questions(
                questions, SettingsOverrides(**{"depth": "quick"} | choices), config
            )
            validated.save()
            run_context, built = (
                RunContext(gateway, validated.key_folder.key),
                SimpleNamespace(key=validated.key_folder.key),
            )
            for recipe in recipes(until):
                setattr(built, recipe.name, produce(recipe, run_context).artifact)
                if recipe.name == until:
                    built.store = run_context.store
                    return built
        raise AssertionError(f"there is no asset named {until}")

    def content_digests(self, key=KEY):
        from resources.storage.home import Home

        return {
            name: build.output for name, build in KeyFolder(Home(self.home), key).builds().items()
        }

    def packs(self, key=KEY):
        return sorted((self.home / "packs" / key).glob("r*"))


def still_running(processes):
    def is_alive(process):
        try:
            return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    return [process for process in processes if is_alive(process)]
