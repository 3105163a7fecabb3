"""Regular expressions that match a reference to an actor."""

import re

from assets.research.speakers import SAYS
from resources.text.languages import HAN
from schemas.actors import Identity

FIRST_PERSON = r"I|[Mm]y|[Ww]e|[Oo]ur|me|us"
_LETTER = rf"[^\W{HAN}]"  # Chinese has no space around a name


def name_pattern(actor: Identity) -> re.Pattern[str]:
    forms = sorted([actor.name, *actor.aliases], key=len, reverse=True)
    return re.compile(rf"(?<!{_LETTER})(?:{'|'.join(map(re.escape, forms))})(?!{_LETTER})")


def self_pattern(actor: Identity) -> re.Pattern[str]:
    """Matches an actor's references to themselves: "we", "the Board", or their name."""
    short = rf"|[Tt]he {re.escape(actor.name.split()[-1])}" if actor.kind == "organization" else ""
    return re.compile(rf"\b(?:{FIRST_PERSON}{short})\b|我|{name_pattern(actor).pattern}")


def subject_pattern(actor: Identity) -> re.Pattern[str]:
    """Matches another's reference to them: the name, any aside, and up to the "he" of "said he"."""
    name = name_pattern(actor).pattern
    if " " in actor.name and actor.kind == "organization":
        name += rf"|\b[Tt]he (?i:{re.escape(actor.name.split()[-1])})\b"
    aside = r"(?: \([^)]*\))?(?:, [^,]{3,60},)?"
    reported = rf"(?: (?:\w+ )?{SAYS}\b.{{0,120}}?\b(?:s?he|it|they)\b)?"
    return re.compile(f"(?:{name}){aside}{reported}")
