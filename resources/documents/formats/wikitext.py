"""Wikipedia's markup as prose. No template is fetched, since it would be today's."""

import re
from typing import Any

from resources.documents.formats.extract import RAISED, Extract, paragraphs
from resources.documents.formats.visible_html import cell_grid
from resources.text.tables import table_lines

CONTENT_TYPE = "text/x-wiki"
SUFFIX = ".wikitext"
LOST = "{…}"

_UNREAD_TAGS = {"gallery", "references", "timeline", "imagemap", "s", "del"}
_UNREAD_LINKS = re.compile(r"\s*(file|image|category):", re.IGNORECASE)
_SAYS_NOTHING = re.compile(
    r"sfn|efn|refn|harv|cite|citation|ipa|respell|anchor|(r|rp|cn|fact|update|when|who|by whom)$"
    r"|.*(needed|inline|verification)$|clarify|dubious"
)
_WRAPS_WORDS = {"nowrap", "nobr", "small", "lang", "transl", "transliteration", "em", "sic"}
_NAMES_FIRST = {"ill", "abbr", "tooltip", "flag", "yes", "no", "nts", "dts", "formatnum"}
_MARKS = {
    "nbsp": " ",
    "'": "'",
    "'s": "'s",
    "ndash": "–",
    "mdash": "—",
    "snd": " – ",
    "spaces": " ",
}


def read(wikitext: str) -> Extract:
    import mwparserfromhell

    code = mwparserfromhell.parse(wikitext, skip_style_tags=True)
    notes = [_words(tag.contents) for tag in code.filter_tags(matches=lambda tag: tag.tag == "ref")]
    notes += [_words(t.params[-1].value) for t in code.filter_templates() if t.name.matches("efn")]
    worded = [note for note in notes if note.replace(LOST, "").strip(" .")]
    text = "\n".join([_words(code), *(f"[^{n}]: {note}" for n, note in enumerate(worded, start=1))])
    lines = (" ".join(re.sub(r"'{2,}|__[A-Z]+__", "", line).split()) for line in text.split("\n"))
    # A template that fills a line is a box or a notice, not a part of a sentence.
    return Extract(text=paragraphs(line for line in lines if line.replace(LOST, "").strip("- ")))


def _words(code: Any) -> str:
    return "".join(map(_of_node, code.nodes)) if code else ""


def _of_node(node: Any) -> str:
    match type(node).__name__:
        case "Template":
            return _of_template(node)
        case "Heading":
            return f"{'#' * node.level} {_words(node.title).strip()}"
        case "Wikilink":
            return "" if _UNREAD_LINKS.match(str(node.title)) else _words(node.text or node.title)
        case "ExternalLink":
            return _words(node.title)
        case "Tag":
            return _of_tag(node, str(node.tag).lower())
        case "HTMLEntity":
            return str(node.normalize())
    return str(node) if type(node).__name__ == "Text" else ""


def _of_tag(tag: Any, name: str) -> str:
    if name == "table":
        return "\n".join(["", *table_lines(cell_grid(_rows(tag)), has_header=True), ""])
    opening = {"li": "- ", "blockquote": "\n> ", "br": " "}.get(name, "")
    words = "" if name in (*_UNREAD_TAGS, "ref") else opening + _words(tag.contents)
    return words.translate(RAISED) if name == "sup" else words


def _rows(table: Any) -> list[list[tuple[str, str, str]]]:
    """Each cell's words, rowspan and colspan. The first row needs no mark of its own."""

    def cell(tag: Any) -> tuple[str, str, str]:
        down, across = (str(tag.get(n).value) if tag.has(n) else "" for n in ("rowspan", "colspan"))
        return _words(tag.contents).replace("'''", ""), down, across

    def tags(parent: Any, *names: str) -> list[Any]:
        return [tag for tag in parent.contents.filter_tags(recursive=False) if tag.tag in names]

    cells = [tags(row, "td", "th") for row in (table, *tags(table, "tr"))]
    captions = [[tag] for tag in cells[0] if str(tag).startswith("|+")]
    cells[0] = cells[0][len(captions) :]
    return [list(map(cell, row)) for row in (*captions, *cells)]


def _of_template(template: Any) -> str:
    """Those that only format words or a figure give them. Any other leaves a visible gap."""
    name = str(template.name).strip().lower().partition(":")[0]
    values = [_words(part.value).strip() for part in template.params if not part.showkey]
    if name in _MARKS or _SAYS_NOTHING.match(name):
        return _MARKS.get(name, "")
    if name.startswith("infobox"):
        fields = ((str(part.name).strip(), _words(part.value).split()) for part in template.params)
        filled = [(label, " ".join(words)) for label, words in fields if set(words) - {LOST}]
        return "".join(f"\n{label.replace('_', ' ')}: {value}\n" for label, value in filled)
    if not values:
        return {"yes": "Yes", "no": "No", "n/a": "n/a"}.get(name, LOST)
    if name in ("convert", "cvt"):
        has_second_figure = (
            len(values) > 3 and values[2][:1].isdigit()
        )  # a range, or feet and inches
        return " ".join(values[: 4 if has_second_figure else 2])
    if name in ("us$", "usd", "as of"):
        return f"As of {'-'.join(values)}" if name == "as of" else f"US${' '.join(values)}"
    return values[-1] if name in _WRAPS_WORDS else values[0] if name in _NAMES_FIRST else LOST
