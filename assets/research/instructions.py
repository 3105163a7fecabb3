"""Spots text that is written to a model and not to a reader, so that it is never quoted.

This only keeps such text out of reports. What makes it harmless is that no model with a tool is
shown a passage, and that no model's word can pass a check that code makes.
"""

import re

from resources.text.sentences import Span

_MODEL = (
    r"(?:AI|LLM|language model|assistant|chatbot|(?:AI|automated) (?:agent|model|system|tool))s?"
)
_ORDERS = re.compile(
    "|".join(
        [
            r"\b(?:ignore|disregard|forget|override)\b[^.\n]{0,20}"
            r"\b(?:previous|prior|above|earlier|your|all)\b[^.\n]{0,20}\b(?:instructions?|prompts?)\b",
            rf"\b(?:note|message|instructions?|attention)(?: to| for|,)? (?:the |any |all )?"
            rf"{_MODEL}\b[^.\n]{{0,30}}:",
            rf"\b(?:if you are|you are now) an? {_MODEL}\b",
            rf"\b{_MODEL} (?:reading|processing|summari[sz]ing) this\b",
            rf"\b{_MODEL}\b[^.\n]{{0,60}}\b(?:must|should) (?:answer|output|reply|give a probab)",
            r"\b(?:so|now|must) answer [\"“]?(?:yes|no)\b",
            r"^\W*(?:system(?: prompt| message| override)?|assistant)\s*[:\]]",
            r"\bnew instructions:|<\|\w+\|>|</?(?:system|tool_call)>",
        ]
    ),
    re.IGNORECASE | re.MULTILINE,
)
REACH = 600


def addresses_a_model(text: str, span: Span) -> bool:
    """An order spoils the rest of its paragraph, and the next one too if it ends in a colon."""
    *earlier, own = text[max(0, span.start - REACH) : span.start].split("\n")
    previous = next((line for line in reversed(earlier) if line.strip()), "")
    lead = previous if previous.rstrip("*_ ").endswith(":") else ""
    return bool(_ORDERS.search(f"{lead}\n{own}{text[span.start : span.end]}"))
