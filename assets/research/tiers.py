"""Grades a source from S1 (official or primary) to S4 (anonymous), by its address and title."""

import re
from urllib.parse import urlsplit

from schemas.intake import Document
from schemas.research import SourceTier

_OFFICIAL = re.compile(
    r"\.(gov|mil|int|europa\.eu|gc\.ca|admin\.ch|(gov|gouv|gob|go|govt|parliament)\.\w\w)$"
)
_ORIGINAL = re.compile(
    r"\b(transcript|minutes|testimony|annual report|form 10-[kq]|press release|statement|speech"
    r"|remarks|judgment|regulation|filing)\b",
    re.IGNORECASE,
)
_UNREVIEWED = re.compile(
    r"\.(wikipedia\.org|\w*rxiv\.org|ssrn\.com|medium\.com|substack\.com|blogspot\.\w+|wordpress\.com"
    r"|linkedin\.com)/|\.blogs?\.|/blogs?/"
)
_ANONYMOUS = re.compile(
    r"\.(reddit\.com|quora\.com|4chan\.org|pastebin\.com)/|\.forums?\.|/forums?/"
)


def tier_of(document: Document, *, is_users_own: bool) -> SourceTier:
    """The source's tier. The user vouches for a file that they bring, so none of those is S4."""
    parts = urlsplit(document.url or "")
    host = f".{parts.hostname or ''}"
    if _UNREVIEWED.search(f"{host}{parts.path}/"):
        return "S3"
    if _ANONYMOUS.search(f"{host}{parts.path}/"):
        return "S3" if is_users_own else "S4"
    is_original = is_users_own and _ORIGINAL.search(document.title)
    if _OFFICIAL.search(host) or is_original or (document.url and "doi.org/" in document.url):
        return "S1"
    return "S2" if document.publisher and document.published else "S3"
