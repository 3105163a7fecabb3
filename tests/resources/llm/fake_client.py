"""Plays `claude` or `codex`, in their documented output formats, with the stand-in's answers."""

import json
import os
import sys
from pathlib import Path

from tests.standin.answers import answer


def claude(text, failure):
    usage = {"input_tokens": 5, "cache_read_input_tokens": 95, "output_tokens": 20}
    return [
        {"type": "result", "is_error": bool(failure), "result": failure or text, "usage": usage}
    ]


def codex(text, failure):
    if failure and failure != "tool":
        return [{"type": "turn.failed", "error": {"message": failure}}]
    items = [{"type": "command_execution"}] * bool(failure) + [
        {"type": "agent_message", "text": text}
    ]
    usage = {"input_tokens": 100, "cached_input_tokens": 95, "output_tokens": 20}
    return [
        *({"type": "item.completed", "item": item} for item in items),
        {"type": "turn.completed", "usage": usage},
    ]


if __name__ == "__main__":
    program, log, *arguments = sys.argv[1:]
    seen = {
        "arguments": arguments,
        "folder": [p.name for p in Path().iterdir()],
        "env": list(os.environ),
    }
    with Path(log).open("a") as file:
        file.write(json.dumps(seen) + "\n")
    text = answer({"messages": [{"role": "user", "content": sys.stdin.read()}]})["content"]
    for event in {"claude": claude, "codex": codex}[program](text, os.environ.get("FAKE_FAILURE")):
        print(json.dumps(event))
