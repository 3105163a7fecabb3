"""The stand-in's answers as the report's writer and translator."""

import re

from tests.standin.prompt import first_sentence, in_chinese

OWN_WORDS = (
    "That seems to weigh most on the outcome.|That may yet point the other way."
    "|Such matters often take longer than planned.|The sources do not show what comes next."
    "|The news comes early|The news comes late|A further report bears it out.",
    "这似乎对结果影响最大。|这也可能指向另一种结果。|此类事项往往比原定计划耗时更久。"
    "|来源没有显示接下来的情况。|消息来得早|消息来得晚|又有报道加以印证。",
)


def facts(prompt):
    origins = re.findall(r"^\[\d+\] \((.*?), (?:[\d-]{10}|undated)\) ", prompt.text, re.M)
    form = "{}表示：“{}”" if in_chinese(prompt) else "{} wrote: “{}”"
    return [
        {"kind": "fact", "text": form.format(origin, first_sentence(text)), "passages": [int(n)]}
        for origin, (n, text) in zip(origins, prompt.items, strict=True)
    ]


def paragraph(prompt):
    if "A statistical forecast was made" in prompt.text:
        view = OWN_WORDS[in_chinese(prompt)].split("|")[0]
        latest = {"kind": "fact", "text": prompt.items[0][1], "passages": [1]}
        return {"sentences": [{"kind": "judgment", "text": view, "passages": [1]}, latest]}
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


def interviews(prompt):
    actors = [int(number) for number in re.findall(r"^Actor (\d+):", prompt.text, re.M)]
    asked = "你为什么这样看？" if in_chinese(prompt) else "Why do you take that view?"
    chosen = prompt.chance.sample(actors, min(2, len(actors)))
    return {"interviews": [{"actor": actor, "question": asked} for actor in chosen]}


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


WRITERS = {
    "Argument": argument,
    "Interviews": interviews,
    "Mended": lambda prompt: {"sentences": []},
    "Paragraph": paragraph,
    "Translated": translated,
}
