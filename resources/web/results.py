"""What every search adapter shares: its form, paging, and the tidying of a result."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from html import unescape

from resources.documents.decoding import normalise_text
from resources.text.dates import parse_date
from resources.web.addresses import canonical_address, web_address
from resources.web.service import Service
from resources.web.transport import Failure
from schemas.web import Hit

WANTED = 10
MAX_PAGES = 3


@dataclass(frozen=True)
class Query:
    text: str
    as_of: date


Page = Iterable[Hit | None]
Adapter = Callable[[Service, Query], Iterator[Page]]
"""Yields a page of results at a time, and asks for the next only if it is wanted."""


def collect(pages: Iterator[Page]) -> tuple[Hit, ...]:
    hits: dict[str, Hit] = {}
    try:
        for _, page in zip(range(MAX_PAGES), pages, strict=False):
            new = {
                canonical_address(h.url): h
                for h in page
                if h and canonical_address(h.url) not in hits
            }
            hits |= new
            if not new or len(hits) >= WANTED:
                break
    except (LookupError, TypeError, AttributeError):
        raise Failure("unavailable", "sent a reply of an unknown form") from None
    except Failure:
        if not hits:  # a later page is only a bonus
            raise
    return tuple(hits.values())[:WANTED]


def hit(
    url: object, title: object, snippet: object = "", day: object = None, **about: object
) -> Hit | None:
    """None for a result with no web address. `about` is any more of a Hit's fields."""
    if not (address := web_address(str(url))):
        return None
    known = {name: _plain(value) or None for name, value in about.items()}
    return Hit(
        url=address,
        title=_plain(title) or None,
        snippet=_plain(snippet)[:300],
        published=_day(day),
        **known,
    )


def _plain(text: object) -> str:
    return " ".join(
        normalise_text(unescape(re.sub(r"</?[a-z][^>]*>", "", str(text or "")))).split()
    )


def _day(text: object) -> date | None:
    with suppress(ValueError):
        return parse_date(str(text))
    return None
