"""The parent's side: starts the OASIS child through Dagster Pipes, and drives its rounds."""

import json
import os
import sys
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from multiprocessing import Pipe
from multiprocessing.connection import Connection
from pathlib import Path
from subprocess import Popen
from typing import Any

import dagster as dg

from resources.runtime.processes import ProcessGroup, processes
from schemas.base import sha256
from schemas.simulation import Action, Decision, SimulationConfig, Turn
from schemas.stops import Pause, Stop

PACKAGE_ROOT = Path(__file__).parents[2]
# The child is run, not imported, so an asset has to name its code to depend on it.
CHILD_CODE = [Path(__file__).with_name(name) for name in ("child.py", "platforms.py")]
# The child needs no credentials, so it is given none.
INHERITED_VARIABLES = ("PATH", "HOME", "LANG", "LC_", "LD_", "DYLD_", "OPENBLAS_")


# Dagster warns of its own use of this property, on every Pipes session.
warnings.filterwarnings("ignore", ".*PipesMessageReader.expected_writer_count", dg.PreviewWarning)


@dataclass
class Stage:
    """A handle on the running child, with its two simulated platforms."""

    _connection: "Connection[Any, Any]"
    _child: "Popen[bytes]"
    _children: ProcessGroup
    attested: dict[str, str] = field(default_factory=dict)

    def begin(self, config: SimulationConfig, done: Sequence[Action]) -> None:
        """Replays `done`, and checks that each agent's system message is its sealed role."""
        sealed = {role.actor_id: sha256(role.system_message.encode()) for role in config.roles}
        if any(told != sealed for told in self._exchange(done).values()):
            raise Stop("OASIS gave an agent other words than its role.", "Reinstall Forecastle.")
        self.attested = sealed

    def turns(self, number: int) -> list[Turn]:
        return [Turn.model_validate(turn) for turn in self._exchange(number)]

    def act(self, decisions: Sequence[Decision]) -> list[Action]:
        return [Action.model_validate(action) for action in self._exchange(decisions)]

    def end(self) -> None:
        with suppress(ConnectionError):
            self._connection.send_bytes(b"null")
        self._child.wait()

    def _exchange(self, message: object) -> Any:
        try:
            data = json.dumps(message, default=lambda record: record.model_dump(mode="json"))
            self._connection.send_bytes(data.encode())
            return json.loads(self._connection.recv_bytes())
        except (EOFError, ConnectionError):
            self._child.wait()
            raise Pause(
                f"The OASIS process failed: {self._children.last_output()}",
                "Run the key again, or go on without it by adding `simulate=false`.",
            ) from None


@dataclass(frozen=True)
class Oasis:
    context: dg.AssetExecutionContext

    @contextmanager
    def open(self, config: SimulationConfig, done: Sequence[Action] = ()) -> Iterator[Stage]:
        """Starts a simulation. `done` holds the actions of a checkpoint to resume from."""
        with processes() as children:
            write_config(config, children.folder / "config.json")
            messages = dg.PipesFileMessageReader(str(children.folder / "pipes.jsonl"))
            injector, (ours, theirs) = dg.PipesEnvContextInjector(), Pipe()
            extras = {"seal": config.digest}
            with ours, dg.open_pipes_session(self.context, injector, messages, extras) as pipes:
                with theirs:
                    child = children.start(
                        [sys.executable, "-m", "resources.oasis.child", str(theirs.fileno())],
                        env=_environment(children.folder) | dict(pipes.get_bootstrap_env_vars()),
                        pass_fds=[theirs.fileno()],
                    )
                stage = Stage(ours, child, children)
                stage.begin(config, done)
                yield stage
                stage.end()


def write_config(config: SimulationConfig, path: Path) -> None:
    path.write_bytes(config.to_bytes())


def _environment(scratch: Path) -> dict[str, str]:
    inherited = {n: v for n, v in os.environ.items() if n.startswith(INHERITED_VARIABLES)}
    return inherited | {
        "PYTHONPATH": str(PACKAGE_ROOT),
        "PYTHONHASHSEED": "0",
        "TMPDIR": str(scratch),
        "OASIS_DB_PATH": str(scratch / "oasis.db"),
        "HF_HUB_OFFLINE": "1",
    }
