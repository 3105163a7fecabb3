"""Web pages: the article without the site around it, and its date."""

import re
import warnings
from datetime import date
from typing import Any

from resources.documents.decoding import MAX_BYTES, Unreadable, canonical
from resources.documents.formats.extract import LONGEST_STAMP, Extract, paragraphs
from resources.documents.formats.visible_html import visible_tree
from resources.text.dates import day_in

_LOWER = "translate(concat(@property, @name, @itemprop, @http-equiv), 'DIMPU', 'dimpu')"
_STAMPS = "(//meta | //time)[{}]/@*[name()='content' or name()='datetime']"
_PUBLISHED = (
    _STAMPS.format(
        " or ".join(
            f"contains({_LOWER}, '{word}')" for word in ("publish", "pubdate", "issued", "date")
        )
    )
    + " | (//article//time | //header//time)[not(ancestor::aside)]/@datetime"
)
_REVISED = _STAMPS.format(f"contains({_LOWER}, 'modified') or contains({_LOWER}, 'updated')")
_IN_JSON = r'"date{}"\s*:\s*"([^"]+)"'
_WALL = re.compile(
    r"enable javascript|are (you )?(a )?(human|robot)|checking your browser"
    r"|access denied|(subscribe|sign in|log in) to (continue|read)",
    re.IGNORECASE,
)
LONGEST_WALL = 400
BANNERS = 3
_ADDRESS = "//link[@rel='canonical']/@href | //meta[@property='og:url']/@content"
_INLINE = {"hi", "ref", "lb", "del", "code"}


def decode(data: bytes) -> tuple[str, str | None]:
    """The markup, and a note if it is not UTF-8. A page often has a few stray bytes."""
    html = _trafilatura().utils.decode_file(data, MAX_BYTES)
    return canonical(html), None if html.encode() == data else "a legacy encoding"


def read(html: str, url: str | None) -> Extract:
    trafilatura = _trafilatura()
    from lxml.html import document_fromstring

    # The declaration's encoding no longer applies, and a fragment is not taken for a page.
    html = re.sub(r"^\s*<\?xml.*?>", "", html)
    html = html if re.search("<html", html, re.I) else f"<html><body>{html}</body></html>"
    tree = document_fromstring(html)
    url = url or next((a for a in tree.xpath(_ADDRESS) if a.startswith("http")), None)
    found: Any = trafilatura.bare_extraction(
        _with_asides(visible_tree(html)), url=url, include_comments=False
    )
    text = paragraphs(_lines(found.body)) if found else ""
    if not text or (len(text) < LONGEST_WALL and _WALL.search(text)):
        raise Unreadable("has no text that can be read without a browser or a login")
    about = trafilatura.extract_metadata(html, url, extensive=False)
    revisions = [*tree.xpath(_REVISED), *re.findall(_IN_JSON.format("Modified"), html)[:1]]
    stamps = [*re.findall(_IN_JSON.format("Published"), html)[:1], *tree.xpath(_PUBLISHED)]
    marked, guessed = list(filter(None, map(_day, stamps))), _guess(html, url)
    return Extract(
        text=text,
        title=about.title,
        author=about.author,
        publisher=about.sitename if about.sitename != about.title else about.hostname,
        url=url and str(url),
        published=guessed if guessed in marked else next(iter(marked), None),
        guessed=guessed,
        stamps=() if url else _banners(tree),
        revised=max(filter(None, map(_day, revisions)), default=None),
    )


def whole_text(html: str) -> str:
    """All that a message shows, since it has no site around it."""
    tree = visible_tree(html)
    for block in tree.iter("p", "div", "br", "li", "tr", "h1", "h2", "h3", "h4", "blockquote"):
        block.tail = f"\u2028{block.tail or ''}"
    for part in tree.xpath("//blockquote | //blockquote//p | //blockquote//div"):
        part.text = f"\u2028> {part.text or ''}"
    shown = "".join(tree.xpath("//body//text()[not(ancestor::script | ancestor::style)]"))
    return paragraphs(line for line in map(_spaced, shown.split("\u2028")) if line != ">")


def _trafilatura() -> Any:
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "SOCKS support")  # for its downloads, which we never use
        import trafilatura
    return trafilatura


def _with_asides(tree: Any) -> Any:
    """trafilatura would drop an article's own boxes and captions, and a live blog's dates."""
    for node in tree.xpath("//article//aside[not(.//a)] | //article//figure[not(.//img)]"):
        node.tag = "div"
        for caption in node.iter("figcaption"):
            caption.tag = "p"
    stamps = tree.xpath("(//article | //main)//time[@datetime][not(preceding-sibling::*)]")
    for node in stamps if len(stamps) > 1 else ():
        if not (node.getparent().text or "").strip() and (day := _day(node.get("datetime"))):
            node.tag, node.text, node[:] = "p", str(day), []
    return tree


def _banners(tree: Any) -> tuple[str, ...]:
    """The first and last few texts of the page, which are seldom part of its article."""
    shown = tree.xpath("//body//text()[not(ancestor::script | ancestor::style | ancestor::a)]")
    texts = [text for text in map(_spaced, shown) if text]
    ends = texts[:BANNERS] + texts[-BANNERS:]
    return tuple(text for text in ends if len(text) <= LONGEST_STAMP)


def _lines(element: Any) -> list[str]:
    if all(child.tag in _INLINE for child in element):
        mark = {"head": "## ", "item": "- ", "quote": "> "}.get(element.tag, "")
        return [mark + line for line in _words(element).split("\n") if line]
    inner = [line for child in element for line in [*_lines(child), _spaced(child.tail)]]
    mark = "> " if element.tag == "quote" else ""
    return [mark + line for line in [_spaced(element.text), *inner] if line]


def _words(element: Any) -> str:
    """Only a <br> breaks a line."""
    for line_break in element.iter("lb"):
        line_break.text = "\u2028"
    return "\n".join(map(_spaced, "".join(element.itertext()).split("\u2028")))


def _spaced(text: str | None) -> str:
    return " ".join((text or "").split())


def _guess(html: str, url: str | None) -> date | None:
    from htmldate import find_date

    marked = _day(find_date(html, original_date=True, extensive_search=False, url=url))
    if marked:
        return marked
    # Failing all else, the search gives the first day of a month or of a copyright year.
    guessed = _day(find_date(html, original_date=True, url=url))
    return guessed if guessed and guessed.day != 1 else None


def _day(text: str | None) -> date | None:
    return day_in((text or "").strip()[:10]) or day_in(text)
