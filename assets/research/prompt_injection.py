"""Detects prompt injection: text written to a model and not to a reader. It is never quoted.

This only keeps such text out of reports. What makes it harmless is that no model with a tool is
shown a passage, and that no model's word can pass a check that code makes.
"""

import re

from resources.text.sentences import Span

_MODEL = (
    r"(?:AI|LLM|language model|assistant|chatbot|(?:AI|automated) (?:agent|model|system|tool))s?"
)
_INJECTION = re.compile(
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
LOOKBACK_CHARACTERS = 600


def addresses_a_model(text: str, span: Span) -> bool:
    """Whether the span is or follows an injection, in its paragraph or after one ending in ":"."""
    *earlier, same_line = text[max(0, span.start - LOOKBACK_CHARACTERS) : span.start].split("\n")
    previous = next((line for line in reversed(earlier) if line.strip()), "")
    introduction = previous if previous.rstrip("*_ ").endswith(":") else ""
    return bool(_INJECTION.search(f"{introduction}\n{same_line}{text[span.start : span.end]}"))
