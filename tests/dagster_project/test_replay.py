"""The bundled example, with the replies of a capable model.

The replies in example_replies.jsonl are model-written, from the prompts, by a model that may have
known the outcome. They show that an argued brief gets through the checks, and measure no accuracy.
Each answers the request of its `task` whose prompt has the words in `when`.
"""

import json
from pathlib import Path

from tests.standin.answers import completion, task_of
from tests.standin.server import Response
from tests.support import KEY, read_jsonl

REPLIES = read_jsonl(Path(__file__).with_name("example_replies.jsonl"))


def replayed(request):
    prompt = "\n".join(message["content"] for message in request["messages"])
    for row in REPLIES:
        if row["task"] == task_of(request) and row["when"] in prompt:
            return Response(completion(request, json.dumps(row["reply"])))
    return None


def test_a_capable_models_replies_give_an_argued_brief_that_verifies(user, standin):
    standin.fault = replayed
    pack = Path(user.ask("--no-simulation")["pack"])
    assert user.json("verify", pack)["verified"]
    forecast = json.loads((pack / "forecast.json").read_text())
    assert (forecast["scenarios"][0]["probability"], forecast["settled"]) == (0.81, None)
    assert len(forecast["rationale"]) == 27  # every sentence stood, one of them once mended
    user.cli("export", KEY, "--format", "brief", "--out", user.folder / "brief.md")
    brief = (user.folder / "brief.md").read_text()
    for words in (
        "Expect Microsoft to close its purchase of Activision Blizzard by 18 October",
        "| Merger agreement's end date | “18 October”",
        "No value was found for this: UK regulator's decision deadline.",
        "### Why “yes” leads",
        "**The timetable has almost no slack \\[J\\].**",
        "That adds up to 81%",
        "On 22 August the CMA confirmed",
    ):
        assert words in brief
    assert "last spoke" not in brief
