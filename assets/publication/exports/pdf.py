"""A PDF from the report's Markdown. Typst gets it as data, so no text can become its code."""

import json
import re
from pathlib import Path
from typing import Any, Final

from assets.publication.layout import markup
from assets.publication.layout.assembly import ReportLayout
from assets.publication.layout.extracts import POSTS, SIMULATION
from resources.text.languages import has_chinese
from schemas.stops import BadInput

TEMPLATE = Path(__file__).with_name("report.typ")
# PDF/A refuses a character that no font has, where a plain PDF would print a box in silence.
PDF_A: Final = "a-2b"
MOST_UNPRINTABLE = 50
_UNPRINTABLE = re.compile(r'the text `?"(.+?)"`? could not be displayed', re.DOTALL)
_ESCAPE = re.compile(r"\\u\{([0-9a-f]+)\}")
_OTHER_CJK = re.compile(r"[\u3000-\u30ff\uac00-\ud7af\uff00-\uff5f]")
_INVISIBLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u200b-\u200f\ufe00-\ufe0f\ufeff]")


def pdf_of(layout: ReportLayout, seal: str) -> bytes:
    """Typesets the report, or an extract of it, with its cited passages at the end."""
    w, is_extract = layout.wording, layout.extract.sections is not None
    body, disclaimer = layout.body_and_disclaimer
    document = {
        "title": layout.title,
        "language": w.language,
        "is_brief": is_extract,
        "footer": f"{w.label('Seal')} {seal}",
        "simulated": [w.label(SIMULATION), w.label(POSTS)],
        "blocks": _blocks(body, layout),
        "disclaimer": _blocks(disclaimer, layout),
        "notes_title": w.label("Sources" if is_extract else "Cited passages"),
        "notes": _notes(layout, with_quotes=not is_extract),
    }
    return _compiled(_INVISIBLE.sub("", json.dumps(document, ensure_ascii=False)))


def page_count(pdf: bytes) -> int:
    import pypdfium2

    with pypdfium2.PdfDocument(pdf) as document:
        return len(document)


def _notes(layout: ReportLayout, with_quotes: bool) -> list[dict[str, Any]]:
    """The endnotes. Without their quotes, the passages of one source share a line."""
    notes: dict[tuple[str, str], list[int]] = {}
    for number, cited in enumerate(layout.cited.values(), start=1):
        quote = f"“{cited.quote}”" if with_quotes else ""
        notes.setdefault((quote, layout.wording.credit(cited)), []).append(number)
    return [{"numbers": own, "quote": quote, "credit": by} for (quote, by), own in notes.items()]


def _blocks(markdown: str, layout: ReportLayout) -> list[dict[str, Any]]:
    from markdown_it.tree import SyntaxTreeNode

    tree = SyntaxTreeNode(markup.parser().parse(markdown))
    return [_node(block, layout) for block in tree.children]


def _node(node: Any, layout: ReportLayout) -> dict[str, Any]:
    """A node of the Markdown's syntax tree, as the JSON that report.typ reads."""
    found = {"type": node.type, "children": [_node(child, layout) for child in node.children]}
    if node.type == "citation":
        return found | {"number": list(layout.cited).index(node.content) + 1}
    if node.type == "chart":
        svg = next(chart.svg for chart in layout.charts.values() if chart.path == node.info)
        return found | {"text": node.content, "svg": svg}
    if node.type == "heading":
        words = markup.words_of(node.to_tokens()[1].children)
        return found | {"level": int(node.tag[1]), "text": words}
    return found | {"text": node.attrs["href"] if node.type == "link" else node.content}


def _compiled(document: str) -> bytes:
    """Runs Typst. A symbol that no font has is spelt as its code point; CJK text is refused."""
    try:
        import typst
    except ImportError:
        raise BadInput(
            "PDF support is not installed.",
            "In Forecastle's folder, run `pip install '.[pdf]'`; or run `pip install typst`.",
        ) from None
    fonts = typst.Fonts()
    for _ in range(MOST_UNPRINTABLE):
        try:
            pdf: bytes = typst.compile(
                TEMPLATE, font_paths=fonts, sys_inputs={"report": document}, pdf_standards=[PDF_A]
            )
            return pdf
        except typst.TypstError as error:
            if not (found := _UNPRINTABLE.search(str(error))):
                raise
            lacking = _ESCAPE.sub(lambda code: chr(int(code[1], 16)), found[1])
            if has_chinese(lacking) or _OTHER_CJK.search(lacking):
                break
            document = document.replace(lacking, "".join(f"[U+{ord(c):04X}]" for c in lacking))
    raise BadInput(
        f"No installed font has “{lacking}”, so the PDF would show boxes.",
        "Install one that does, such as Noto CJK (`apt install fonts-noto-cjk`), and export again.",
    )
