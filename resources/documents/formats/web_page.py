"""Extracts the article, metadata and dates of an HTML page with trafilatura."""

import re
import warnings
from datetime import date
from typing import Any

from resources.documents.decoding import MAX_BYTES, Unreadable, normalise_text
from resources.documents.formats.extract import MAX_STAMP_CHARS, Extract, paragraphs
from resources.documents.formats.visible_html import visible_tree
from resources.text.dates import try_parse_date

_NAME = "translate(concat(@property, @name, @itemprop, @http-equiv), 'DIMPU', 'dimpu')"
_DATE_TAGS = "(//meta | //time)[{}]/@*[name()='content' or name()='datetime']"
_DATE_WORDS = ("publish", "pubdate", "issued", "date")
_IS_DATE = " or ".join(f"contains({_NAME}, '{word}')" for word in _DATE_WORDS)
_ARTICLE_TIME = "(//article//time | //header//time)[not(ancestor::aside)]/@datetime"
_PUBLISHED = f"{_DATE_TAGS.format(_IS_DATE)} | {_ARTICLE_TIME}"
_REVISED = _DATE_TAGS.format(f"contains({_NAME}, 'modified') or contains({_NAME}, 'updated')")
_JSON_LD_DATE = r'"date{}"\s*:\s*"([^"]+)"'
_PAYWALL_OR_BOT_CHECK = re.compile(
    r"enable javascript|are (you )?(a )?(human|robot)|checking your browser"
    r"|access denied|(subscribe|sign in|log in) to (continue|read)",
    re.IGNORECASE,
)
MAX_PAYWALL_CHARS = 400
BANNER_LINES = 3
_CANONICAL_URL = "//link[@rel='canonical']/@href | //meta[@property='og:url']/@content"
_INLINE = {"hi", "ref", "lb", "del", "code"}


def decode(data: bytes) -> tuple[str, str | None]:
    """Decodes HTML, tolerating stray bytes. Returns it with a note if it is not UTF-8."""
    html = _trafilatura().utils.decode_file(data, MAX_BYTES)
    return normalise_text(html), None if html.encode() == data else "a legacy encoding"


def read(html: str, url: str | None) -> Extract:
    trafilatura = _trafilatura()
    from lxml.html import document_fromstring

    # Drop the XML declaration, whose encoding no longer applies, and wrap a bare fragment.
    html = re.sub(r"^\s*<\?xml.*?>", "", html)
    html = html if re.search("<html", html, re.I) else f"<html><body>{html}</body></html>"
    tree = document_fromstring(html)
    url = url or next((a for a in tree.xpath(_CANONICAL_URL) if a.startswith("http")), None)
    visible = _with_asides(visible_tree(html))
    article: Any = trafilatura.bare_extraction(visible, url=url, include_comments=False)
    text = paragraphs(_lines(article.body)) if article else ""
    if not text or (len(text) < MAX_PAYWALL_CHARS and _PAYWALL_OR_BOT_CHECK.search(text)):
        raise Unreadable("has no text that can be read without a browser or a login")
    metadata = trafilatura.extract_metadata(html, url, extensive=False)
    revisions = [*tree.xpath(_REVISED), *re.findall(_JSON_LD_DATE.format("Modified"), html)[:1]]
    stamps = [*re.findall(_JSON_LD_DATE.format("Published"), html)[:1], *tree.xpath(_PUBLISHED)]
    marked, guessed = list(filter(None, map(_parse_day, stamps))), _guess_date(html, url)
    return Extract(
        text=text,
        title=metadata.title,
        author=metadata.author,
        publisher=metadata.sitename if metadata.sitename != metadata.title else metadata.hostname,
        url=url and str(url),
        published=guessed if guessed in marked else next(iter(marked), None),
        guessed=guessed,
        stamps=() if url else _banners(tree),
        revised=max(filter(None, map(_parse_day, revisions)), default=None),
    )


def whole_text(html: str) -> str:
    """Returns all the visible text, for an e-mail, which has no navigation to strip."""
    tree = visible_tree(html)
    for block in tree.iter("p", "div", "br", "li", "tr", "h1", "h2", "h3", "h4", "blockquote"):
        block.tail = f"\u2028{block.tail or ''}"
    for part in tree.xpath("//blockquote | //blockquote//p | //blockquote//div"):
        part.text = f"\u2028> {part.text or ''}"
    shown = "".join(tree.xpath("//body//text()[not(ancestor::script | ancestor::style)]"))
    return paragraphs(line for line in map(_collapse_spaces, shown.split("\u2028")) if line != ">")


def _trafilatura() -> Any:
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "SOCKS support")  # for its downloads, which we never use
        import trafilatura
    return trafilatura


def _with_asides(tree: Any) -> Any:
    """Retags an article's boxes, captions and live-blog dates, or trafilatura drops them."""
    for node in tree.xpath("//article//aside[not(.//a)] | //article//figure[not(.//img)]"):
        node.tag = "div"
        for caption in node.iter("figcaption"):
            caption.tag = "p"
    stamps = tree.xpath("(//article | //main)//time[@datetime][not(preceding-sibling::*)]")
    for node in stamps if len(stamps) > 1 else ():
        if not (node.getparent().text or "").strip() and (day := _parse_day(node.get("datetime"))):
            node.tag, node.text, node[:] = "p", str(day), []
    return tree


def _banners(tree: Any) -> tuple[str, ...]:
    """Returns the page's first and last few texts, where a privacy marking may stand."""
    shown = tree.xpath("//body//text()[not(ancestor::script | ancestor::style | ancestor::a)]")
    texts = [text for text in map(_collapse_spaces, shown) if text]
    ends = texts[:BANNER_LINES] + texts[-BANNER_LINES:]
    return tuple(text for text in ends if len(text) <= MAX_STAMP_CHARS)


def _lines(element: Any) -> list[str]:
    if all(child.tag in _INLINE for child in element):
        mark = {"head": "## ", "item": "- ", "quote": "> "}.get(element.tag, "")
        return [mark + line for line in _inline_text(element).split("\n") if line]
    inner = [line for child in element for line in [*_lines(child), _collapse_spaces(child.tail)]]
    mark = "> " if element.tag == "quote" else ""
    return [mark + line for line in [_collapse_spaces(element.text), *inner] if line]


def _inline_text(element: Any) -> str:
    """Returns an element's text, with a line break only at each <br>."""
    for line_break in element.iter("lb"):
        line_break.text = "\u2028"
    return "\n".join(map(_collapse_spaces, "".join(element.itertext()).split("\u2028")))


def _collapse_spaces(text: str | None) -> str:
    return " ".join((text or "").split())


def _guess_date(html: str, url: str | None) -> date | None:
    from htmldate import find_date

    if marked := _parse_day(find_date(html, original_date=True, extensive_search=False, url=url)):
        return marked
    # The extensive search falls back on the 1st of a month or a copyright year, so ignore a 1st.
    guessed = _parse_day(find_date(html, original_date=True, url=url))
    return guessed if guessed and guessed.day != 1 else None


def _parse_day(text: str | None) -> date | None:
    return try_parse_date((text or "").strip()[:10]) or try_parse_date(text)
