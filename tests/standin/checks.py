"""The stand-in's answers as a checker, by the name of the reply that is asked for."""

import re


def support_rulings(prompt):
    """Upholds every doubt. A fact is only asked about when it is doubted."""
    sentences = re.findall(r"^Sentence (\d+) \((\w+).*(\n  Doubt: )?", prompt.text, re.M)
    return {
        "rulings": [
            {"sentence": int(number), "passes": kind != "fact" and not doubt}
            for number, kind, doubt in sentences
        ]
    }


WRITERS = {"SupportRulings": support_rulings}
