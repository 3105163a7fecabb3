"""A request as the stand-in reads it: its numbered passages, its options and a seed."""

import random
import re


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


def in_chinese(prompt):
    return bool(re.search(r"\bin(to)? Chinese\b", prompt.text.partition("\n[1]")[0]))
