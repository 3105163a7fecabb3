"""Writes Markdown from templates, and keeps outside text from becoming markup in it."""

import re
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import quote

from schemas.forecast import percent
from schemas.quantities import spelt
from schemas.research import Source
from schemas.wording import count, long_date

if TYPE_CHECKING:
    import jinja2

CITATION = re.compile(r"(?<!\\)\[claim:(\w+)\]")
_MARKUP = re.compile(r"[\\`*\[\]<>|~]|(?<!\w)_|_(?!\w)|&(?=#?\w+;)|^[#+=-]|(?<=\s)#+$")
_LIST_NUMBER = re.compile(r"^(\d+)([.)])(?=\s)")


def escape(text: str) -> str:
    """One line of Markdown that reads as exactly these words."""
    escaped = _MARKUP.sub(lambda mark: "\\" + mark[0], " ".join(text.split()))
    return _LIST_NUMBER.sub(r"\1\\\2", escaped)


class Trusted(str):
    """Markdown of our own making. Everything else that a template prints is escaped."""


def render(template: Path, /, **values: object) -> str:
    text = _environment(template.parent).get_template(template.name).render(values)
    return re.sub(r"\n{3,}", "\n\n", text).strip() + "\n"


@cache
def _environment(folder: Path) -> "jinja2.Environment":
    """It keeps the compiled templates, and reloads one that has changed."""
    import jinja2

    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(folder),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        finalize=lambda value: value if isinstance(value, Trusted) else escape(str(value)),
    )
    environment.filters |= {
        "trusted": Trusted,
        "percent": percent,
        "date": long_date,
        "count_of": count,
        "spelt": spelt,
        "link": link,
        "linked_title": _linked_title,
        "citation": lambda claim_id: Trusted(f"[claim:{claim_id}]"),
        "citations": lambda ids: Trusted(" ".join(f"[claim:{claim_id}]" for claim_id in ids)),
    }
    return environment


def link(title: str, url: str | None) -> Trusted:
    if not (url and re.match(r"https?://", url, re.IGNORECASE)):
        return Trusted(escape(title))
    return Trusted(f"[{escape(title)}]({linkable(url)})")


def linkable(url: str) -> str:
    return quote(url, safe=":/?#&=%+,;@~")


def _linked_title(source: Source) -> Trusted:
    return link(source.title, source.snapshot_url or source.url)
