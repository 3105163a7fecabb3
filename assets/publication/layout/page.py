"""Turns the report's Markdown into one HTML page that needs no script and no network."""

import re
from dataclasses import dataclass
from html import escape
from pathlib import Path
from typing import Any

from assets.common.markdown import CITATION, link
from assets.publication.grounding.grounds import CitedPassage, grounds_in
from assets.publication.layout import markup
from assets.publication.layout.editions import Edition
from assets.publication.layout.extracts import POSTS, SIMULATION
from resources.text.languages import has_chinese

FOLDER = Path(__file__).parent / "templates"
CONTEXT_CHARACTERS = 300
_ACTION_ID = r"sim--?\d+-\d+[tr]\d+"
_ACTION = re.compile(rf"<li>(<strong>[^<]*</strong> ?[(（]({_ACTION_ID}))")
_CHART_PARAGRAPH = re.compile(r"<p>(<figure>.*?</figure>)</p>", re.DOTALL)


@dataclass(frozen=True)
class Popover:
    """A cited passage with the text around it."""

    cited: CitedPassage
    before: str
    after: str
    link: str


def render_page(edition: Edition) -> str:
    import jinja2

    passages = grounds_in(edition.files)
    cited_ids = list(dict.fromkeys(CITATION.findall(edition.markdown)))
    private = {claim_id for claim_id, cited in passages.items() if cited.is_private}
    sections = [
        {
            "level": part.level,
            "heading": part.heading,
            "anchor": f"section-{number}",
            "is_simulated": part.label in (SIMULATION, POSTS) and "**" in part.markdown,
            "html": _linked(_html(part.markdown, cited_ids, private, edition), part.label),
        }
        for number, part in enumerate(edition.parts)
    ]
    environment = jinja2.Environment(loader=jinja2.FileSystemLoader(FOLDER), autoescape=True)
    return environment.get_template("page.html.j2").render(
        w=edition.wording,
        title=edition.parts[0].heading,
        sections=sections,
        notes=[
            _note(passages[claim_id], edition) for claim_id in cited_ids if claim_id in passages
        ],
    )


def _html(markdown: str, cited_ids: list[str], private: set[str], edition: Edition) -> str:
    from markdown_it.renderer import RendererHTML

    def citation(tokens: Any, index: int, *_: Any) -> str:
        number = cited_ids.index(claim_id := tokens[index].content) + 1
        label = f"{edition.wording.label('Passage')} {number}"
        opens = f'popovertarget="{claim_id}" aria-label="{label}"'
        style = "cite private" if claim_id in private else "cite"
        return f'<button class="{style}" {opens}>{number}</button>'

    def chart(tokens: Any, index: int, *_: Any) -> str:
        svg = re.sub(r' xmlns="[^"]*"', "", edition.files.text(tokens[index].info), count=1)
        return f"<figure><figcaption>{escape(tokens[index].content)}</figcaption>{svg}</figure>"

    parser, renderer = markup.parser(), RendererHTML()
    between_sentences = "" if edition.wording.language == "zh" else "\n"
    rules: Any = {"citation": citation, "chart": chart, "softbreak": lambda *_: between_sentences}
    renderer.rules.update(rules)
    return _CHART_PARAGRAPH.sub(r"\1", renderer.render(parser.parse(markdown), parser.options, {}))


def _linked(html: str, label: str | None) -> str:
    """From the simulation's story to the actions that it tells of."""
    if label == POSTS:
        return _ACTION.sub(r'<li id="\2">\1', html)
    in_a_list = rf"(?<=[( （、]){_ACTION_ID}(?=[,)）、][^<>]*</li>)"
    return re.sub(in_a_list, r'<a href="#\g<0>">\g<0></a>', html) if label == SIMULATION else html


def _note(cited: CitedPassage, edition: Edition) -> Popover:
    passage, source = cited.passage, cited.source
    text = edition.files.text(source.text_path)
    before = text[: passage.start].rpartition("\n")[2]
    after = text[passage.end :].partition("\n")[0]
    is_spaced = not has_chinese(passage.quote)
    if len(before) > CONTEXT_CHARACTERS:
        before = "… " + re.sub(r"^\S*" * is_spaced, "", before[-CONTEXT_CHARACTERS:])
    if len(after) > CONTEXT_CHARACTERS:
        after = re.sub(r"\S*$" * is_spaced, "", after[:CONTEXT_CHARACTERS]) + " …"
    title = link(source.title, source.snapshot_url or source.url)
    return Popover(cited, before, after, markup.parser().renderInline(title))
