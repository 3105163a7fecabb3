"""The stand-in's tool calls: searches, and actions in the simulation."""

import json
import re

TOOL_TURNS = 2


def text_tool_call(prompt):
    described = re.findall(r'^\{"name": .*', prompt.text, re.M)
    call = tool_call([{"function": json.loads(line)} for line in described], prompt)["function"]
    arguments = json.loads(call["arguments"])
    return {"call": {"tool": call["name"], **({"arguments": arguments} if arguments else {})}}


def tool_call(tools, prompt):
    functions = [tool["function"] for tool in tools]
    parameters = {f["name"]: f.get("parameters", {}).get("properties", {}) for f in functions}
    name, arguments = next_search(prompt) if "search" in parameters else action(parameters, prompt)
    function = {"name": name, "arguments": json.dumps(arguments)}
    return {"id": f"call_{prompt.chance.getrandbits(32)}", "type": "function", "function": function}


def next_search(prompt):
    openings = len(re.findall(r"^Key question \d", prompt.text, re.M))
    made = len(re.findall(r"^search\(", prompt.text, re.M)) - openings
    words = re.findall(r"\w{4,}", re.search(r"^Question: (.*)", prompt.text, re.M)[1])[1:4]
    angle = ["outlook", "doubts", "timing", "figures", "reaction", "review"][made % 6]
    return "search", {"key_question": made % openings + 1, "query": " ".join([*words, angle])}


def action(parameters, prompt):
    posts = [int(number) for number in re.findall(r"^Post (\d+) by", prompt.text, re.M)]
    usable = [
        n for n, wanted in parameters.items() if wanted and (posts or "post_id" not in wanted)
    ]
    name = prompt.chance.choice(usable or list(parameters))
    return name, {
        parameter: prompt.chance.choice(posts)
        if parameter == "post_id"
        else f"As I see it: {prompt.sentences(1)}"
        for parameter in parameters[name]
    }


WRITERS = {"ToolCall": text_tool_call, "Probe": lambda prompt: {"ok": True}}
