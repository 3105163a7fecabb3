"""The stand-in's answers in the research stage: plans, readings, claims and drafts."""

import re

from tests.standin.prompt import first_sentence

LANES = ["base", "analogues", "incentives"]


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


WRITERS = {
    "Plan": plan,
    "Reading": reading,
    "Coverage": coverage,
    "Notes": notes,
    "Conflicts": conflicts,
    "Marks": marks,
    "Writing": writing,
}
