"""Adapters for news and scholarly indexes that need no key: GDELT, OpenAlex, Semantic Scholar."""

import re
from collections.abc import Iterator
from datetime import date, timedelta
from itertools import count
from typing import Any

from resources.web.results import MAX_RESULTS, Page, Query, hit, parse_hits
from resources.web.service import Service
from schemas.web import Hit

NEWS_DAYS = 90
NEWS_WORDS = 6
SHOWN_AUTHORS = 3


def gdelt(service: Service, query: Query) -> Iterator[Page]:
    # It wants every word in an article, and rejects short words and most punctuation.
    words = [w for w in re.findall(r"[^\W_]{3,}", query.text) if w.lower() not in ("and", "not")]
    if not words:
        return
    span = {
        "startdatetime": f"{query.as_of - timedelta(days=NEWS_DAYS - 1):%Y%m%d}000000",
        "enddatetime": f"{query.as_of:%Y%m%d}235959",
    }
    params = {"query": " ".join([*words[:NEWS_WORDS], "sourcelang:english"]), "sort": "hybridrel"}
    form = {"mode": "artlist", "format": "json", "maxrecords": MAX_RESULTS}
    is_past = query.as_of < date.today()  # its default span ends now
    reply = service.json("/api/v2/doc/doc", params | form | (span if is_past else {}))
    yield parse_hits(reply.get("articles", ()), day="seendate")


def openalex(service: Service, query: Query) -> Iterator[Page]:
    params = {
        "search": " ".join(re.findall(r"\w+", query.text)),  # ? and * are operators
        "filter": f"to_publication_date:{query.as_of}",
        "per-page": MAX_RESULTS,
    }
    key = {"api_key": service.key} if service.key else {}
    for page in count(1):
        reply = service.json("/works", params | {"page": page} | key)
        yield map(_openalex_hit, reply["results"])
        if page * MAX_RESULTS >= reply["meta"]["count"]:
            return


def semanticscholar(service: Service, query: Query) -> Iterator[Page]:
    params = {
        "query": query.text.replace("-", " "),  # a hyphenated term matches nothing
        "fields": "title,abstract,publicationDate,venue,authors",
        "publicationDateOrYear": f":{query.as_of}",
        "limit": MAX_RESULTS,
    }
    headers, offset = {"x-api-key": service.key} if service.key else {}, 0
    while offset is not None:
        reply = service.json("/graph/v1/paper/search", params | {"offset": offset}, headers=headers)
        yield map(_semanticscholar_hit, reply.get("data", ()))
        offset = reply.get("next")


def _openalex_hit(work: dict[str, Any]) -> Hit | None:
    location = work.get("primary_location") or {}
    index = work.get("abstract_inverted_index") or {}
    words = {position: word for word, positions in index.items() for position in positions}
    abstract = " ".join(words[position] for position in sorted(words))
    authors = [entry["author"]["display_name"] for entry in work.get("authorships") or ()]
    return hit(
        location.get("landing_page_url") or work.get("doi"),
        work.get("title"),
        abstract,
        work.get("publication_date"),
        abstract=abstract,
        author="; ".join(filter(None, authors[:SHOWN_AUTHORS])),
        publisher=(location.get("source") or {}).get("display_name"),
    )


def _semanticscholar_hit(paper: dict[str, Any]) -> Hit | None:
    return hit(
        f"https://www.semanticscholar.org/paper/{paper['paperId']}",
        paper.get("title"),
        paper.get("abstract"),
        paper.get("publicationDate"),
        abstract=paper.get("abstract"),
        author="; ".join(author["name"] for author in (paper.get("authors") or [])[:SHOWN_AUTHORS]),
        publisher=paper.get("venue"),
    )
