"""Turns the report's Markdown into one HTML page that needs no script and no network."""

import re
from dataclasses import dataclass
from html import escape
from pathlib import Path
from typing import Any

from assets.publication import markup
from resources.store import Store
from schemas.ledgers import Research
from schemas.research import Claim, Source
from schemas.wording import long_date

FOLDER = Path(__file__).parent / "templates"
CONTEXT_CHARACTERS = 300
_PROBABILITY_CELL = re.compile(r"<td>(\d+(?:\.\d+)?%)</td>(?=\n<td>[\d.]+% to)")
_ACTION = re.compile(r"<li>(<strong>Simulated [^<]*</strong>, )(sim--?\d+-\d+[tr]\d+)")
_ACTION_REFERENCE = re.compile(r"(?<=[( ])(?<!</strong>, )sim--?\d+-\d+[tr]\d+(?=[,)])")


@dataclass(frozen=True)
class Note:
    """A cited passage with the text around it."""

    claim: Claim
    source: Source
    before: str
    quote: str
    after: str


def render_page(markdown: str, research: Research, store: Store) -> str:
    import jinja2

    numbers: dict[str, int] = {}

    def render_citation(renderer: Any, tokens: Any, index: int, *_: Any) -> str:
        claim_id = tokens[index].content
        number = numbers.setdefault(claim_id, len(numbers) + 1)
        return (
            f'<a class="cite" href="#{escape(claim_id)}" aria-label="Passage {number}">{number}</a>'
        )

    parser = markup.parser()
    parser.add_render_rule("citation", render_citation)
    body = _PROBABILITY_CELL.sub(
        r'<td class="odds"><b>\1</b><i><i style="width:\1"></i></i></td>', parser.render(markdown)
    )
    body = _ACTION_REFERENCE.sub(
        r'<a href="#\g<0>">\g<0></a>', _ACTION.sub(r'<li id="\2">\1\2', body)
    )
    claims = research.every_claim
    environment = jinja2.Environment(loader=jinja2.FileSystemLoader(FOLDER), autoescape=True)
    environment.filters["date"] = long_date
    return environment.get_template("page.html.j2").render(
        title=markup.words_of(parser.parse(markdown)[1]),
        sections=re.split(r"(?=<h2>)", body),
        notes=[
            _note(claims[claim_id], research, store) for claim_id in numbers if claim_id in claims
        ],
    )


def _note(claim: Claim, research: Research, store: Store) -> Note:
    passage, source = research.passage_of(claim), research.source_of(claim)
    text = store.text(source.sha256)
    before = text[: passage.start].rpartition("\n")[2]
    after = text[passage.end :].partition("\n")[0]
    if len(before) > CONTEXT_CHARACTERS:
        before = "… " + before[-CONTEXT_CHARACTERS:].partition(" ")[2]
    if len(after) > CONTEXT_CHARACTERS:
        after = after[:CONTEXT_CHARACTERS].rpartition(" ")[0] + " …"
    return Note(claim, source, before, passage.quote, after)
