"""The stand-in's answers about simulated actors' stances. Their posts are tool calls."""

import re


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


WRITERS = {"Stances": stances}
