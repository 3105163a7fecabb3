"""From a link to a described document, with the receipt for it."""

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
from resources.web.addresses import redacted
from resources.web.client import Web, is_live
from schemas.base import content_id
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
MARKED_PRIVATE = (
    "was not read, since a past date needs the Wayback Machine, and it is marked as private; "
    "add a dated copy of the page to the documents"
)
CHANGED = f"was fetched after the as-of date, and had changed since then; {_ASK_AGAIN}"
UNDATED = f"was fetched after the as-of date, and has no date to show its age; {_ASK_AGAIN}"


@dataclass(frozen=True)
class Reading:
    receipt: Receipt
    document: Document | None = None
    is_late: bool = False


def read_link(link: Link, as_of: date, web: Web, asked_on: date | None = None) -> Reading:
    """What the user's list says of a link beats the page. What a search result says does not."""
    if isinstance(link, Hit) and link.abstract and is_live(as_of, asked_on):
        return _abstract(link, link.abstract, web)
    if (link.visibility or "public").casefold() != "public" and not is_live(as_of, asked_on):
        return _withheld(link)
    fetch = web.fetch(link.url, as_of, asked_on, is_listed=not isinstance(link, Hit))
    receipt = fetch.receipt
    if not receipt.sha256:
        return Reading(receipt)
    listed = {} if isinstance(link, Hit) else link.model_dump(exclude_none=True)
    try:
        found = extract(web.store.get(receipt.sha256), _hints(receipt), web.store)
        if own_exports.is_own_export(found):
            raise Unreadable(own_exports.CAUSE)
        found, name = _credited(found, fetch, web), receipt.requested_url
        document = describe(name, found, listed | {"url": link.url})
    except Unreadable as error:
        return Reading(receipt.model_copy(update={"extraction": "unreadable", "cause": str(error)}))
    receipt = receipt.model_copy(update={"extraction": "read"})
    if not fetch.is_late:
        return Reading(receipt, _witnessed(document, fetch))
    if cause := _doubt(describe(name, found, {}), document, fetch, as_of):
        return Reading(receipt.model_copy(update={"extraction": "too late", "cause": cause}))
    seen = {"seen_by_as_of": bool(fetch.modified)}
    return Reading(receipt, document.model_copy(update=seen), is_late=True)


def _withheld(link: Link) -> Reading:
    receipt = Receipt(
        receipt_id=content_id("rcp", link.url),
        requested_url=redacted(link.url),
        route="wayback",
        fetch="withheld",
        cause=MARKED_PRIVATE,
    )
    return Reading(receipt)


def _doubt(own: Document, listed: Document, fetch: Fetch, as_of: date) -> str | None:
    """Why a page that was fetched late may hold later text.

    The date in the user's list says when it was written, and not that it has stayed the same.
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


def _credited(found: Extract, fetch: Fetch, web: Web) -> Extract:
    url = fetch.receipt.requested_url
    if title := web.wikipedia_title(url):
        return found.model_copy(
            update={"title": title, "publisher": "Wikipedia", "published": fetch.captured}
        )
    site = (urlsplit(url).hostname or "").removeprefix("www.")
    return found.model_copy(update={"publisher": found.publisher or site})


def _witnessed(document: Document, fetch: Fetch) -> Document:
    """These bytes were there by the as-of date, whatever they say of themselves."""
    witnessed: dict[str, object] = {"seen_by_as_of": True, "revised": None}
    if fetch.captured:
        witnessed["snapshot_url"] = (fetch.receipt.final_url or "").replace("id_/", "/", 1)
        if document.published and document.published > fetch.captured:
            witnessed |= {"published": None, "dated_by": None}
    return document.model_copy(update=witnessed)


def _abstract(paper: Hit, abstract: str, web: Web) -> Reading:
    """Publishers close their pages to programs, but an index has the authors' own summary."""
    data = f"{abstract}\n".encode()
    about = paper.model_dump(include={"url", "author", "publisher", "published"})
    found = Extract(text=data.decode(), title=f"{paper.title or 'Untitled'} (abstract)", **about)
    receipt = Receipt(
        receipt_id=content_id("rcp", paper.url),
        requested_url=redacted(paper.url),
        route="abstract",
        size=len(data),
        sha256=web.store.put(data),
        fetch="fetched",
        extraction="read",
    )
    return Reading(
        receipt,
        _witnessed(describe(receipt.requested_url, found, {}), Fetch(receipt=receipt)),
    )
