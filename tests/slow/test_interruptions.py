"""However a run ends, no process or file outlives it, and the key can go on."""

import signal
import tempfile
import threading
from pathlib import Path

import psutil
import pytest

from tests.standin.answers import task_of
from tests.standin.server import error
from tests.support import KEY, still_running, wait_for

pytestmark = pytest.mark.slow


@pytest.fixture
def scratch(returning_user):
    with tempfile.TemporaryDirectory() as folder:
        returning_user.variables["TMPDIR"] = folder
        yield Path(folder)


@pytest.mark.parametrize(
    ("ending", "exit_code"),
    [("success", 0), ("failure", 4), (signal.SIGINT, 4), (signal.SIGTERM, 4), (signal.SIGKILL, -9)],
)
def test_nothing_outlives_a_run(returning_user, standin, scratch, ending, exit_code):
    user, simulating, go_on = returning_user, threading.Event(), threading.Event()

    def hold_the_simulation(request):
        if task_of(request) == "tools":
            simulating.set()
            go_on.wait(60)
        return error(402, "No credit") if ending == "failure" else None

    standin.fault = hold_the_simulation
    before = set(user.folder.iterdir())
    with user.start("forecastle", "run", KEY, "--seed", "5", "--rounds", "1") as process:
        wait_for(simulating.is_set)
        children = psutil.Process(process.pid).children(recursive=True)
        assert any("resources.oasis.child" in child.cmdline() for child in children)
        assert list(scratch.iterdir())
        if isinstance(ending, signal.Signals):
            process.send_signal(ending)
        go_on.set()
        _, errors = process.communicate(timeout=120)
    assert process.returncode == exit_code
    assert "Traceback" not in errors
    wait_for(lambda: not still_running(children) and not list(scratch.iterdir()), seconds=10)
    assert set(user.folder.iterdir()) == before
    standin.fault = None
    assert user.json("run", KEY)["state"] == "sealed"


def test_the_graph_server_ends_with_a_killed_owner(returning_user, scratch):
    hold_a_graph = """
import pathlib, time
from resources.graph.servers import Graphs, GraphSeedManifest, Home
graphs = Graphs(Home(pathlib.Path("g")))
with graphs.open(GraphSeedManifest(nodes=(), edges=())):
    print("open", flush=True)
    time.sleep(60)
"""
    with returning_user.start("python", "-c", hold_a_graph) as process:
        assert process.stdout.readline() == "open\n"
        children = psutil.Process(process.pid).children()
        assert any("redis" in child.name() for child in children)
        process.kill()
    wait_for(lambda: not still_running(children) and not list(scratch.iterdir()), seconds=10)
