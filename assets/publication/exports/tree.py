"""Parses a laid-out report into the tree of plain text from which the PDF and the DOCX are set."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from assets.common.markdown import CITATION, linkable
from assets.publication.layout import markup
from assets.publication.layout.assembly import ReportLayout

if TYPE_CHECKING:
    from markdown_it.tree import SyntaxTreeNode

_INVISIBLE = re.compile(
    r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u200b-\u200f\ud800-\udfff\ufe00-\ufe0f\ufeff\ufffe\uffff]"
)
_REPEATED_CITATION = re.compile(r"(?<!\\)(\[claim:\d+\])( \1)+")


@dataclass(frozen=True)
class Node:
    type: str  # markdown-it's name for it, or "credit" for the line that ends a quotation
    children: tuple["Node", ...] = ()
    text: str = ""  # its words, a link's address or a chart's title
    number: int = 0  # a citation's number, a heading's level or a list's first number
    svg: str = ""


@dataclass(frozen=True)
class Endnote:
    number: int
    quote: str
    credit: str
    url: str | None


def endnotes_of(layout: ReportLayout, with_quotes: bool) -> dict[str, Endnote]:
    """Each cited claim's note. Without their quotes, the passages of one source share one."""
    numbers, notes = dict[tuple[str, str, str | None], int](), {}
    for claim_id, cited in layout.cited.items():
        quote = printable(f"“{cited.quote}”") if with_quotes else ""
        credit = printable(layout.wording.credit(cited))
        content = quote, credit, _web_address(cited.source.snapshot_url or cited.source.url)
        notes[claim_id] = Endnote(numbers.setdefault(content, len(numbers) + 1), *content)
    return notes


def blocks_of(markdown: str, layout: ReportLayout, notes: Mapping[str, Endnote]) -> list[Node]:
    """The paragraphs, headings, lists, tables and quotations of a part of the layout's Markdown."""
    from markdown_it.tree import SyntaxTreeNode

    numbered = CITATION.sub(lambda found: f"[claim:{notes[found[1]].number}]", markdown)
    tree = SyntaxTreeNode(markup.parser().parse(_REPEATED_CITATION.sub(r"\1", numbered)))
    return [_node(block, layout) for block in tree.children]


def printable(text: str) -> str:
    """Removes the invisible characters, which fonts lack or XML forbids."""
    return _INVISIBLE.sub("", text)


def _web_address(url: str | None) -> str | None:
    return linkable(url) if url and url.lower().startswith(("http://", "https://")) else None


def _node(node: "SyntaxTreeNode", layout: ReportLayout) -> Node:
    children = tuple(_node(child, layout) for child in node.children)
    match node.type:
        case "citation":
            return Node("citation", number=int(node.content))
        case "chart":
            svg = next(chart.svg for chart in layout.charts.values() if chart.path == node.info)
            return Node("chart", text=node.content, svg=printable(svg))
        case "heading":
            words = printable(markup.words_of(node.to_tokens()[1].children))
            return Node("heading", children, words, int(node.tag[1]))
        case "link":
            return Node("link", children, str(node.attrs["href"]))
        case "ordered_list":
            return Node("ordered_list", children, number=int(node.attrs.get("start", 1)))
        case "blockquote" if len(children) > 1 and _is_credit(children[-1]):
            return Node("blockquote", (*children[:-1], replace(children[-1], type="credit")))
    return Node(node.type, children, printable(node.content))


def _is_credit(block: Node) -> bool:
    return block.type == "paragraph" and block.children[0].text.startswith("—")
