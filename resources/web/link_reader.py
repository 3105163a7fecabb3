"""Fetches a link and turns it into a Document, with a receipt that records the fetch."""

import re
from dataclasses import dataclass
from datetime import date
from urllib.parse import urlsplit

from resources.documents import own_exports
from resources.documents.decoding import Unreadable
from resources.documents.extraction import Hints, extract, is_known_suffix, suffix_of
from resources.documents.formats import wikitext
from resources.documents.formats.extract import Extract
from resources.documents.metadata import describe
from resources.web import wayback
from resources.web.client import Web, is_live, receipt_fields
from schemas.intake import Document, Link
from schemas.web import Fetch, Hit, Receipt

_SUFFIXES = {
    "text/html": ".html",
    "application/xhtml+xml": ".html",
    "text/csv": ".csv",
    "text/tab-separated-values": ".tsv",
    wikitext.CONTENT_TYPE: wikitext.SUFFIX,
}
_NOT_A_DOCUMENT = re.compile(r"(image|audio|video|font)/|.*(json|javascript|css)$")
_ASK_AGAIN = "ask again as of today, or add a dated copy of the page to the documents"
CHANGED = f"was fetched after the as-of date, and had changed since then; {_ASK_AGAIN}"
UNDATED = f"was fetched after the as-of date, and has no date to show its age; {_ASK_AGAIN}"


@dataclass(frozen=True)
class Reading:
    """A link's receipt, its document if it could be read, and whether it was fetched late."""

    receipt: Receipt
    document: Document | None = None
    is_late: bool = False


def read_link(link: Link, as_of: date, web: Web, asked_on: date | None = None) -> Reading:
    """Reads a link. The user's metadata overrides the page's own; a search result's does not."""
    if isinstance(link, Hit) and link.abstract and is_live(as_of, asked_on):
        return _read_abstract(link, link.abstract, web)
    if (link.visibility or "public").casefold() != "public" and not is_live(as_of, asked_on):
        withheld = {"route": "wayback", "fetch": "withheld", "cause": wayback.MARKED_PRIVATE}
        return Reading(Receipt.model_validate(receipt_fields(link.url) | withheld))
    fetch = web.fetch(link.url, as_of, asked_on, is_listed=not isinstance(link, Hit))
    receipt = fetch.receipt
    if not receipt.sha256:
        return Reading(receipt)
    listed = {} if isinstance(link, Hit) else link.model_dump(exclude_none=True)
    try:
        found = extract(web.store.get(receipt.sha256), _hints(receipt), web.store)
        if own_exports.is_own_export(found):
            raise Unreadable(own_exports.CAUSE)
        found, name = _with_publisher(found, fetch, web), receipt.requested_url
        document = describe(name, found, listed | {"url": link.url})
    except Unreadable as error:
        return Reading(receipt.model_copy(update={"extraction": "unreadable", "cause": str(error)}))
    receipt = receipt.model_copy(update={"extraction": "read"})
    if not fetch.is_late:
        return Reading(receipt, _seen_by_as_of(document, fetch))
    if cause := _lateness_cause(describe(name, found, {}), document, fetch, as_of):
        return Reading(receipt.model_copy(update={"extraction": "too late", "cause": cause}))
    seen = {"seen_by_as_of": bool(fetch.modified)}
    return Reading(receipt, document.model_copy(update=seen), is_late=True)


def _lateness_cause(own: Document, listed: Document, fetch: Fetch, as_of: date) -> str | None:
    """Says why a page fetched after the as-of date may hold later text, if it may.

    A date in the user's list says when the page was written, and not that it is unchanged.
    """
    days = [d.published for d in (own, listed) if d.published and d.dated_by != "guess"]
    days += filter(None, [fetch.modified])
    if any(day > as_of for day in (*days, own.revised) if day):
        return CHANGED
    return None if days else UNDATED


def _hints(receipt: Receipt) -> Hints:
    kind = (receipt.content_type or "").lower().partition(";")[0]
    if _NOT_A_DOCUMENT.match(kind.strip()):
        raise Unreadable(f"is not a document but {kind.strip()}")
    named = suffix_of(urlsplit(receipt.requested_url).path)
    suffix = _SUFFIXES.get(kind.strip(), named if is_known_suffix(named) else "")
    return Hints(suffix, receipt.requested_url)


def _with_publisher(found: Extract, fetch: Fetch, web: Web) -> Extract:
    url = fetch.receipt.requested_url
    if title := web.wikipedia_title(url):
        credit = {"title": title, "publisher": "Wikipedia", "published": fetch.captured}
        return found.model_copy(update=credit)
    site = (urlsplit(url).hostname or "").removeprefix("www.")
    return found.model_copy(update={"publisher": found.publisher or site})


def _seen_by_as_of(document: Document, fetch: Fetch) -> Document:
    """Marks the document as having existed by the as-of date, whatever dates it states."""
    changes: dict[str, object] = {"seen_by_as_of": True, "revised": None}
    if fetch.captured:
        changes["snapshot_url"] = (fetch.receipt.final_url or "").replace("id_/", "/", 1)
        if document.published and document.published > fetch.captured:
            changes |= {"published": None, "dated_by": None}
    return document.model_copy(update=changes)


def _read_abstract(paper: Hit, abstract: str, web: Web) -> Reading:
    """Uses a paper's abstract from the search index, since publishers block programs."""
    data = f"{abstract}\n".encode()
    about = paper.model_dump(include={"url", "author", "publisher", "published"})
    found = Extract(text=data.decode(), title=f"{paper.title or 'Untitled'} (abstract)", **about)
    receipt = Receipt(
        **receipt_fields(paper.url),
        route="abstract",
        size=len(data),
        sha256=web.store.put(data),
        fetch="fetched",
        extraction="read",
    )
    document = describe(receipt.requested_url, found, {})
    return Reading(receipt, _seen_by_as_of(document, Fetch(receipt=receipt)))
