"""Well-formed answers of a realistic length, drawn from the request and seeded by it."""

import json
import math
import random
import re
from datetime import date, timedelta
from functools import partial

from tests.standin import actors, checks

CHARACTERS_A_TOKEN = 4
TOOL_TURNS = 2
TOOL_TASKS = {"search": "Search", "interview": "Interview"}
OWN_WORDS = (
    "That seems to weigh most on the outcome.|That may yet point the other way."
    "|Such matters often take longer than planned.|The sources do not show what comes next."
    "|The news comes early|The news comes late|A further report bears it out.",
    "这似乎对结果影响最大。|这也可能指向另一种结果。|此类事项往往比原定计划耗时更久。"
    "|来源没有显示接下来的情况。|消息来得早|消息来得晚|又有报道加以印证。",
)
LANES = ["base", "analogues", "incentives"]


def completion(request, content=None, finish_reason=None):
    """The whole response body. A test passes `content` to put words in the model's mouth."""
    message = {"role": "assistant", "content": content}
    if content is None:
        message |= answer(request)
    sent = json.dumps([request["messages"], request.get("tools"), request.get("response_format")])
    usage = {"prompt_tokens": tokens(sent), "completion_tokens": tokens(json.dumps(message))}
    reason = finish_reason or ("tool_calls" if "tool_calls" in message else "stop")
    return {
        "id": "chatcmpl-standin",
        "object": "chat.completion",
        "created": 0,
        "model": request["model"],
        "choices": [{"index": 0, "message": message, "finish_reason": reason}],
        "usage": usage | {"total_tokens": sum(usage.values())},
    }


def tokens(text):
    return math.ceil(len(text) / CHARACTERS_A_TOKEN)


def task_of(request):
    """Which of the product's requests this is: a reply's title, "tools", or None."""
    if request.get("tools"):
        return TOOL_TASKS.get(request["tools"][0]["function"]["name"], "tools")
    # A request that was adapted to a plainer server says what it wants only in its prompt.
    opening = request["messages"][0].get("content") or ""
    in_prompt = re.search(r'"title": "(\w+)", "type": "object"\}$', opening, re.M)
    adapted = (
        "ToolCall" if opening.startswith("You have these tools") else in_prompt and in_prompt[1]
    )
    return request.get("response_format", {}).get("json_schema", {}).get("name", adapted)


def answer(request):
    prompt = Prompt(request)
    tool_turns = sum(message["role"] == "tool" for message in request["messages"])
    task = task_of(request)
    if task == "tools" and tool_turns < TOOL_TURNS:
        return {"tool_calls": [tool_call(request["tools"], prompt)]}
    if task in TOOL_TASKS.values():
        return {"tool_calls": [tool_call(request["tools"], prompt)]}
    if task in WRITERS:
        return {"content": json.dumps(WRITERS[task](prompt))}
    return {"content": prompt.sentences(4)}


class Prompt:
    def __init__(self, request):
        self.text = "\n".join(message.get("content") or "" for message in request["messages"])
        self.chance = random.Random(f"{self.text} {request.get('seed')}")
        self.items = re.findall(r"^\[(\d+)\] \(.*?, (?:[\d-]{10}|undated)\) (.*)", self.text, re.M)
        self.options = [int(n) for n in re.findall(r"^(\d+)\. ", self.text, re.M)]

    def sentences(self, count):
        material = [text for _, text in self.items] or re.findall(
            r"^- \(.*?\) (.*)", self.text, re.M
        )
        return " ".join(
            first_sentence(self.chance.choice(material or [self.text])) for _ in range(count)
        )


def first_sentence(text):
    return re.split(r"(?<=[a-z][.?])\s|(?<=。)", text.strip())[0][:500]


def plan(prompt):
    subject = re.search(r"^Question: (.*)", prompt.text, re.M)[1]
    wanted = int(re.search(r"Write (\d+) more", prompt.text)[1])
    angles = ["present state", "risks", "latest figures", "objections", "precedents", "timetable"]
    chosen = [f"{angles[n % len(angles)]} ({n // len(angles) + 1})" for n in range(wanted)]
    return {
        "key_questions": [
            {
                "text": f"What is known of the {angle} of the matter?",
                "lane": LANES[(number + 1) % len(LANES)],
                "query": f"{' '.join(subject.split()[1:5])} {angle}",
                "cues": [f"These are the {angle}.", subject],
                "looks_ahead": number % 2 == 1,
            }
            for number, angle in enumerate(chosen)
        ],
        "figures": ["The latest figure", "The next date"],
        "assumptions": ["The question is read in the ordinary sense of its words."],
    }


def reading(prompt):
    """It picks the passages that share most words with the question."""
    subject = words_in(re.search(r"^Question: (.*)", prompt.text, re.M)[1])
    texts = {int(n): text for n, text in re.findall(r"^\[(\d+)\] (.*)", prompt.text, re.M)}
    shared = {n: len(words_in(text) & subject) for n, text in texts.items() if len(text) > 25}
    best = sorted(filter(shared.get, shared), key=lambda n: -shared[n])[:16]
    asked = len(re.findall(r"^Key question \d", prompt.text, re.M))
    values = ((n, re.search(r"\$?\d[\d.]* (?:percent|billion)", texts[n])) for n in best)
    return {
        "picks": [
            {"passage": n, "key_question": place % asked + 1, "weight": 2, "when": None}
            for place, n in enumerate(best)
        ],
        "figures": [{"figure": 1, "passage": n, "value": v[0]} for n, v in values if v][:1],
    }


def words_in(text):
    latin = {word[:6] for word in re.findall(r"[a-z]{4,}", text.lower())}
    pairs = set(re.findall(r"(?=([\u4e00-\u9fff]{2}))", text))
    return (latin | pairs) - {"will", "what", "with", "that", "when", "which", "than", "more"}


def coverage(prompt):
    """It leaves the last key question open, so that the second search is made."""
    last = len(re.findall(r"^Key question \d", prompt.text, re.M))
    return {"unanswered": [{"key_question": last, "query": "What came of it?"}], "superseded": []}


def notes(prompt):
    return {
        "claims": [
            {
                "passage": int(n),
                "text": first_sentence(text),
                "scope": "The matter at hand",
                "does_not_say": "That it is settled",
            }
            for n, text in prompt.items
        ]
    }


def conflicts(prompt):
    pairs = re.findall(r"^Pair (\d+)", prompt.text, re.M)
    return {"rulings": [{"pair": int(number), "conflict": "direct"} for number in pairs]}


def marks(prompt):
    criteria = re.findall(
        r"^([a-z_]+): ", prompt.text.partition('Reply with JSON: {"scores')[0], re.M
    )
    return {
        "scores": {name: prompt.chance.choice([4, 5]) for name in criteria},
        "weak_parts": [],
        "advice": "Keep it as it is.",
    }


def writing(prompt):
    asked = len(re.findall(r"^Key question \d", prompt.text, re.M))
    sentences = [{"text": first_sentence(text), "claims": [int(n)]} for n, text in prompt.items]
    sections = [{"question": n + 1, "sentences": sentences[n::asked][:5]} for n in range(asked)]
    return {"thesis": sentences[0], "sections": sections}


def estimate(prompt):
    weights = {option: prompt.chance.uniform(0.2, 1) for option in prompt.options}
    odds = {option: round(weight / sum(weights.values()), 4) for option, weight in weights.items()}
    return reasoned(prompt) | {"probabilities": odds}


def reasoned(prompt):
    numbers = [int(number) for number, _ in prompt.items]
    decisive = prompt.chance.sample(numbers, min(2, len(numbers)))
    return {
        "settled": None,
        "reasoning": prompt.sentences(9),
        "crux": "What next?",
        "decisive": decisive,
    }


def quantiles(prompt):
    ends = re.search(r"^A plausible range: (\S+) to (\S+)", prompt.text, re.M).groups()
    read = date.fromisoformat if "YYYY-MM-DD" in prompt.text else float
    low, high = map(read, ends)
    shares = {"p10": 0.1, "p50": 0.4, "p90": 0.7}
    points = {n: low + (high - low) * (s + prompt.chance.random() / 5) for n, s in shares.items()}
    return reasoned(prompt) | {
        n: float(f"{p:.6g}") if read is float else str(p) for n, p in points.items()
    }


def frame(prompt):
    as_of = date.fromisoformat(re.search(r"^As of: (.*)", prompt.text, re.M)[1])
    subject = re.search(r"^Question: (.*)", prompt.text, re.M)[1]
    reply = {"source": "The parties' own announcements", "resolves": str(as_of + timedelta(90))}
    if '"scenarios":' in prompt.text:
        reply["scenarios"] = [
            {"name": name, "criteria": f"An announcement shows that it {name.lower()}."}
            for name in ("Goes ahead as planned", "Goes ahead with changes", "Is called off")
        ]
    if '"further":' in prompt.text:
        asked = f"Will it be one of the first two outcomes of “{subject[:300]}”?"
        reply["further"] = [{"question": asked, "true_in": [1, 2]}]
    if "answer, as YYYY-MM-DD" in prompt.text:
        reply |= {"low": str(as_of), "high": str(as_of + timedelta(360))}
    if "as plain numbers" in prompt.text:
        threshold = re.search(r"^Thresholds: (\S+)$", prompt.text, re.M)
        low, high = sorted([0, 2 * float(threshold[1]) if threshold else 0])
        reply |= {"low": low, "high": high if high > low else 100, "unit": "units"}
    return reply


def rulings(prompt):
    markets = re.findall(r"^Market (\d+): (.*)", prompt.text, re.M)
    return {
        "rulings": [
            {"market": int(number), "same_as": 1 if f"“{asked}”" in prompt.text else None}
            for number, asked in markets
        ]
    }


def design(prompt):
    ends = {"sources": ["Person", "Organization"], "targets": ["Organization", "subject matter"]}
    return {
        "entity_types": [{"name": "subject matter", "description": "What is at stake."}],
        "relation_types": [{"name": "speaks of", "description": "It names the other."} | ends],
    }


def extraction(prompt):
    named = {n: re.findall(r"(?<=[a-z,] )[A-Z]\w+(?: [A-Z]\w+)*", text) for n, text in prompt.items}
    return {
        "facts": [
            {
                "passage": int(number),
                "source": {"name": names[0], "type": "Organization"},
                "relation": "SPEAKS_OF",
                "target": {"name": names[-1], "type": "SubjectMatter"},
            }
            for number, names in named.items()
            if len(names) > 1
        ]
    }


def stances(prompt):
    return {
        "stances": [
            {"actor": int(number), "outcome": prompt.chance.choice([None, *prompt.options[:3] * 2])}
            | {
                name: round(prompt.chance.uniform(0.3, 1), 1)
                for name in ("magnitude", "confidence")
            }
            for number in re.findall(r"^Actor (\d+),", prompt.text, re.M)
        ]
    }


def leans(prompt):
    chosen = {n: prompt.chance.sample(prompt.options, int(int(n) % 4 > 0)) for n, _ in prompt.items}
    return {"claims": chosen}


def in_chinese(prompt):
    return bool(re.search(r"\bin(to)? Chinese\b", prompt.text.partition("\n[1]")[0]))


def facts(prompt):
    origins = re.findall(r"^\[\d+\] \((.*?), (?:[\d-]{10}|undated)\) ", prompt.text, re.M)
    form = "{}表示：“{}”" if in_chinese(prompt) else "{} wrote: “{}”"
    return [
        {"kind": "fact", "text": form.format(origin, first_sentence(text)), "passages": [int(n)]}
        for origin, (n, text) in zip(origins, prompt.items, strict=True)
    ]


def paragraph(prompt):
    return {
        "sentences": facts(prompt)[: int(re.search(r"at most (\d+) sentences", prompt.text)[1])]
    }


def argument(prompt):
    said, words = facts(prompt)[::-1], OWN_WORDS[in_chinese(prompt)].split("|")
    view, other_view, background, gap, early, late, sign = words
    odds = float(re.search(r"^1\. .*: ([\d.]+)%$", prompt.text, re.M)[1]) / 100

    def judged(text, *cited):
        return [{"kind": "judgment", "text": text, "passages": one["passages"]} for one in cited]

    return {
        "call": judged(view, said[0]),
        "state": said[:2],
        "leader": [said[n : n + 2] for n in (2, 6, 10) if said[n:]],
        "runner_up": [judged(other_view, *said[4:5]) + said[4:6], said[8:10]],
        "precedents": [{"kind": "background", "text": background}],
        "branches": {
            "outcome": 1,
            "rows": [{"condition": c, "chance": 0.5, "probability": odds} for c in (early, late)],
        },
        "signposts": [
            {"sign": sign, "passage": one["passages"][0], "favours": [first], "over": [second]}
            for one, (first, second) in zip(said, [(1, 2), (2, 1)], strict=False)
        ],
        "deciders": [said[12:13]],
        "unseen": [{"kind": "gap", "text": gap}],
    }


def translated(prompt):
    """It knows only its own words."""
    pairs = [*zip(*(words.split("|") for words in OWN_WORDS), strict=True)]
    pairs += [(" wrote: ", "表示：")]
    texts = dict(re.findall(r"^Text (\d+): (.*)", prompt.text, re.M))
    for pair in pairs:
        known, wanted = pair if in_chinese(prompt) else pair[::-1]
        texts = {number: text.replace(known, wanted, 1) for number, text in texts.items()}
    if in_chinese(prompt):
        own_question = re.compile(r"^What is known of the .*\((\d+)\) of the matter\?")
        texts = {n: own_question.sub(r"此事的已知情况如何（\1）？", t) for n, t in texts.items()}
    return {"texts": texts}


def text_tool_call(prompt):
    described = re.findall(r'^\{"name": .*', prompt.text, re.M)
    call = tool_call([{"function": json.loads(line)} for line in described], prompt)["function"]
    return {"tool": call["name"], "arguments": json.loads(call["arguments"])}


def tool_call(tools, prompt):
    functions = [tool["function"] for tool in tools]
    parameters = {f["name"]: f.get("parameters", {}).get("properties", {}) for f in functions}
    choose = {"search": next_search, "interview": next_interview}.get(
        functions[0]["name"], partial(action, parameters)
    )
    name, arguments = choose(prompt)
    function = {"name": name, "arguments": json.dumps(arguments)}
    return {"id": f"call_{prompt.chance.getrandbits(32)}", "type": "function", "function": function}


def next_search(prompt):
    openings = len(re.findall(r"^Key question \d", prompt.text, re.M))
    made = len(re.findall(r"^search\(", prompt.text, re.M)) - openings
    if made >= TOOL_TURNS and "Searches left: 0" in prompt.text:
        return "finish", {}
    words = re.findall(r"\w{4,}", re.search(r"^Question: (.*)", prompt.text, re.M)[1])[1:4]
    angle = ["outlook", "doubts", "timing", "figures", "reaction", "review"][made % 6]
    return "search", {"key_question": made % openings + 1, "query": " ".join([*words, angle])}


def next_interview(prompt):
    actors = re.findall(r"^Actor (\d+):", prompt.text, re.M)
    asked = "你为什么这样看？" if in_chinese(prompt) else "Why do you take that view?"
    return "interview", {"actor": int(prompt.chance.choice(actors)), "question": asked}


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


WRITERS = {
    "Plan": plan,
    "Reading": reading,
    "Coverage": coverage,
    "Notes": notes,
    "Conflicts": conflicts,
    "Marks": marks,
    "Writing": writing,
    "Estimate": estimate,
    "Quantiles": quantiles,
    "Frame": frame,
    "Design": design,
    "Extraction": extraction,
    "Stances": stances,
    "Rulings": rulings,
    "Leans": leans,
    "Argument": argument,
    "Mended": lambda prompt: {"sentences": []},
    "Paragraph": paragraph,
    "Translated": translated,
    "ToolCall": text_tool_call,
    **actors.WRITERS,
    **checks.WRITERS,
}
