"""A PDF from the report's Markdown. Typst gets it as data, so no text can become its code."""

import json
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Final

from assets.common.markdown import CITATION
from assets.publication.grounding.grounds import CitedPassage, grounds_in
from assets.publication.layout import markup
from assets.publication.layout.editions import POSTS, SIMULATION, Edition
from resources.text.languages import has_chinese
from schemas.stops import BadInput

TEMPLATE = Path(__file__).with_name("report.typ")
# PDF/A refuses a character that no font has, where a plain PDF would print a box in silence.
STANDARD: Final = "a-2b"
MOST_UNPRINTABLE = 50
_UNPRINTABLE = re.compile(r'the text `?"(.+?)"`? could not be displayed', re.DOTALL)
_ESCAPE = re.compile(r"\\u\{([0-9a-f]+)\}")
_INVISIBLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u200b-\u200f\ufe00-\ufe0f\ufeff]")


def pdf_of(markdown: str, edition: Edition, seal: str, *, is_brief: bool = False) -> bytes:
    from markdown_it.tree import SyntaxTreeNode

    w, passages = edition.wording, grounds_in(edition.files)
    cited_ids = list(dict.fromkeys(CITATION.findall(markdown)))
    blocks = [
        _node(n, cited_ids, edition)
        for n in SyntaxTreeNode(markup.parser().parse(markdown)).children
    ]
    document = {
        "title": edition.parts[0].heading,
        "language": w.language,
        "is_brief": is_brief,
        "footer": f"{w.label('Seal')} {seal}",
        "simulated": [w.label(SIMULATION), w.label(POSTS)],
        "blocks": blocks,
        "notes_title": w.label("Sources" if is_brief else "Cited passages"),
        "notes": _notes([passages[claim_id] for claim_id in cited_ids], edition, is_brief),
    }
    return _compiled(_INVISIBLE.sub("", json.dumps(document, ensure_ascii=False)))


def page_count(pdf: bytes) -> int:
    import pypdfium2

    with pypdfium2.PdfDocument(pdf) as document:
        return len(document)


def credit_of(cited: CitedPassage, edition: Edition) -> str:
    w, page = edition.wording, cited.passage.page
    parts = [w.translate(cited.claim.origin), cited.source.title]
    parts += [w.say("page {page}", page=page)] * bool(page)
    parts.append(w.date(cited.claim.published))
    if cited.passage.is_ocr:
        parts.append(w.label("Read by OCR"))
    if cited.is_private:
        parts.append(w.label("Private"))
    return " · ".join(dict.fromkeys(parts))


def _notes(
    passages: Iterable[CitedPassage], edition: Edition, is_brief: bool
) -> list[dict[str, Any]]:
    """A brief has room only for where they are from, so one source's passages share a line."""
    notes: dict[tuple[str, str], list[int]] = {}
    for number, cited in enumerate(passages, start=1):
        quote = "" if is_brief else f"“{cited.quote}”"
        notes.setdefault((quote, credit_of(cited, edition)), []).append(number)
    return [{"numbers": own, "quote": quote, "credit": by} for (quote, by), own in notes.items()]


def _node(node: Any, cited_ids: list[str], edition: Edition) -> dict[str, Any]:
    found = {"type": node.type, "children": [_node(c, cited_ids, edition) for c in node.children]}
    if node.type == "citation":
        return found | {"number": cited_ids.index(node.content) + 1}
    if node.type == "chart":
        return found | {"text": node.content, "svg": edition.files.text(node.info)}
    if node.type == "heading":
        return found | {
            "level": int(node.tag[1]),
            "text": markup.words_of(node.to_tokens()[1].children),
        }
    return found | {"text": node.attrs["href"] if node.type == "link" else node.content}


def _compiled(document: str) -> bytes:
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
                TEMPLATE,
                font_paths=fonts,
                sys_inputs={"report": document},
                pdf_standards=[STANDARD],
            )
            return pdf
        except typst.TypstError as error:
            if not (found := _UNPRINTABLE.search(str(error))):
                raise
            lacking = _ESCAPE.sub(lambda code: chr(int(code[1], 16)), found[1])
            if has_chinese(lacking) or re.search(
                r"[\u3000-\u30ff\uac00-\ud7af\uff00-\uff5f]", lacking
            ):
                break
            document = document.replace(lacking, "".join(f"[U+{ord(c):04X}]" for c in lacking))
    raise BadInput(
        f"No installed font has “{lacking}”, so the PDF would show boxes.",
        "Install one that does, such as Noto CJK (`apt install fonts-noto-cjk`), and export again.",
    )
