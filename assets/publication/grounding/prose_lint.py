"""Finds what no written sentence may hold, whatever its passages say."""

import re
from collections.abc import Sequence

from assets.common.details import without_quotations
from assets.publication.grounding.cited_passages import CitedPassage
from resources.llm.replies import check_is_prose
from resources.text.languages import language_of
from schemas.intake import LANGUAGES, Language

_PLACEHOLDER = re.compile(
    r"\b(TODO|TBD|TBC|FIXME|XXX+|(?i:lorem ipsum))\b|\{\{|\}\}|\{\w*\}|\[[^\]]*\]|<[^<>]*>"
    r"|待补充|待填|占位"
)
_OF_THE_SIMULATION = re.compile(r"\bsimulat(ed|ion)\b|模拟", re.IGNORECASE)
_FIRST_PERSON = re.compile(r"\b(I|[Mm]y|[Ww]e|[Oo]ur)\b(?!\.)|我们")


def lint_error(text: str, language: Language, passages: Sequence[CitedPassage] = ()) -> str | None:
    """Says what is wrong with a text, ignoring its quotations and its sources' names."""
    own, quotes = without_quotations(text), " ".join(cited.quote for cited in passages)
    for name in (name for cited in passages for name in (cited.claim.origin, cited.source.title)):
        own = own.replace(name, "")
    try:
        check_is_prose(own)
    except ValueError:
        return "It holds a tool call or reasoning."
    if found := _PLACEHOLDER.search(own):
        return f"It holds the placeholder {found[0][:40]}."
    if "://" in own:
        return "It gives an address, which only a source's record may do."
    if _OF_THE_SIMULATION.search(own) and not _OF_THE_SIMULATION.search(quotes):
        return "It rests on the simulation, which is not evidence."
    if _FIRST_PERSON.search(own):
        return "It speaks in a source's voice, outside quotation marks."
    if not is_in_language(own, language):
        return f"It is not in {LANGUAGES[language]}."
    return None


def is_in_language(text: str, language: Language) -> bool:
    """Whether a text is in a language. Names and figures alone are in any."""
    return not re.search(r"\b[a-z]{2,}|[\u3400-\u9fff]", text) or language_of(text) == language
