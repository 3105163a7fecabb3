import json
import subprocess
import sys
from pathlib import Path

import httpx
import pytest

from tests.standin.answers import task_of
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


@pytest.fixture(scope="module")
def llama_url():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", SERVE], **pipes) as server:
        yield f"{server.stdout.readline().strip()}/v1"


def test_a_run_completes_against_llama_cpps_own_http_server(user, llama_url):
    user.variables = {
        "FORECASTLE_BASE_URL": llama_url,
        "FORECASTLE_CONCURRENCY": "1",
        "FORECASTLE_TIMEOUT": "600",
    }
    result = user.ask("--model", "small:smollm2", "--actors", "2", "--rounds", "1")
    pack = Path(result["pack"])
    assert user.json("verify", pack)["verified"]
    stages = json.loads((pack / "usage.json").read_text())["by_stage"]
    assert {"simulation", "forecast"} <= stages.keys()
    assert not any(action["failure"] for action in read_jsonl(pack / "simulation/actions.jsonl"))


def test_llama_cpp_enforces_every_reply_schema_of_a_run(user, standin, llama_url):
    """The model is too small to fill them in with sense, so only each reply's start is read."""
    user.ask("--depth", "standard", "--actors", "2", "--rounds", "1")
    requests = [exchange.request for exchange in standin.exchanges]
    forms = {task_of(r): r["response_format"] for r in requests if "response_format" in r}
    assert {"Reading", "Profile", "Estimate", "Argument"} <= forms.keys()
    for task, form in forms.items():
        greeting = {"messages": [{"role": "user", "content": "Say hello."}], "max_tokens": 24}
        reply = httpx.post(
            f"{llama_url}/chat/completions",
            json=greeting | {"response_format": form, "temperature": 0},
            headers={"Authorization": f"Bearer {API_KEY}"},
            timeout=600,
            trust_env=False,
        )
        assert reply.is_success, (task, reply.text)
        first_field = next(iter(form["json_schema"]["schema"]["properties"]))
        assert f'"{first_field}"' in reply.json()["choices"][0]["message"]["content"], task
