import json
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import API_KEY, read_jsonl

pytestmark = [pytest.mark.slow, pytest.mark.full]

SERVE = f"""
import sys
from resources.llm.local import converted_model, start_server
from resources.llm.names import DEFAULT_CHECKPOINT
server = start_server(converted_model(DEFAULT_CHECKPOINT), 8192, "{API_KEY}")
print(server.listening_address, flush=True)
sys.stdin.read()
"""


def test_a_run_completes_against_llama_cpps_own_http_server(user):
    """Research is left to the substitutes: on two cores its prompts take too long."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", SERVE], **pipes) as server:
        user.variables = {
            "FORECASTLE_BASE_URL": f"{server.stdout.readline().strip()}/v1",
            "FORECASTLE_CONCURRENCY": "1",
            "FORECASTLE_TIMEOUT": "600",
        }
        models = (
            "--model",
            "smollm2",
            "--stage-model",
            "research=local",
            "--stage-model",
            "report=local",
        )
        result = user.ask(*models, "--actors", "2", "--rounds", "1")
    pack = Path(result["pack"])
    assert user.json("verify", pack)["verified"]
    assert set(json.loads((pack / "usage.json").read_text())["by_stage"]) == {
        "simulation",
        "forecast",
    }
    assert not any(action["failure"] for action in read_jsonl(pack / "simulation/actions.jsonl"))
