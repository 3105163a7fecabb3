"""Cuts a stored text into quotable passages, leaving out headings, notes and reference lists."""

import re
from collections.abc import Iterator

from resources.documents.formats.wikitext import LOST
from resources.text.languages import has_chinese
from resources.text.sentences import MIN_WORDS, QUOTE_MARK, WORD, Span, sentence_spans

ENOUGH_CHARACTERS = 150
MAX_CHARACTERS = 480
CHINESE_DENSITY = 4  # letters of English for each character
WRAP_WIDTHS = range(40, 121)

SIGNPOST = re.compile(
    r"\b(will|would like to|going to|plan to)( \w+)? (discuss|talk|speak|turn|begin|share|offer"
    r"|describe|explain|elaborate|outline|conclude|focus|touch|address)\b"
    r"|\b(Thank you|[Ll]et me)\b"
)
_NOT_PROSE = re.compile(
    r"\A---\n.*?\n---$|^(```|~~~).*?^\1|<!--.*?-->",  # front matter, code and comments
    re.DOTALL | re.MULTILINE,
)
_BACK_MATTER = re.compile(
    r"[#*_\s]*(references|bibliography|works cited|footnotes|endnotes)[:*_\s]*", re.IGNORECASE
)
_NOTE = re.compile(r"\s*\[\^?\w{1,12}\]:|\s*\[\d{1,3}\]\s|.*(return to text|↩\S?)\s*$", re.I | re.S)
_NOTE_NUMBER = re.compile(r"(\d{1,3})\.?\s")
_STANDS_ALONE = re.compile(r"\s*(#{1,6}\s|\||[-=_*]{3,}\s*$)")
_TABLE_ROW = re.compile(r"[^=\n]{1,80} = [^\n]+; [^=\n]{1,80} = ")
_ITEM_MARK = re.compile(r"\s*(?:[-*+•]|\d{1,3}[.)])\s+")
_INNER_NOTE_MARK = re.compile(r"[a-z)][,;]\d{1,2}\s|\[\^\w+\]|\[\d{1,3}\](?!\()")
_LEANS_ON_PREVIOUS = re.compile(
    r"(But|And|Yet|So|However|Instead|Rather|Thus|Therefore|That|This|These|Those|Such|It|They|He"
    r"|She|Here|In (this|that|such))\b|[但这他她]|然而|不过|因此"
)


def cut_passages(text: str) -> list[Span]:
    """Runs of whole sentences. None crosses a paragraph break or holds a footnote's number."""
    return [passage for paragraph in _body(text) for passage in _passages_of(text, paragraph)]


def _passages_of(text: str, paragraph: Span) -> list[Span]:
    is_short = paragraph.end - paragraph.start <= 2 * MAX_CHARACTERS
    if is_short and _TABLE_ROW.match(text, *paragraph):
        return [paragraph]
    passages = _group(text, sentence_spans(text, paragraph))
    return [span for span in passages if _is_prose(text[span.start : span.end])]


def _body(text: str) -> Iterator[Span]:
    visible = _NOT_PROSE.sub(lambda match: re.sub(r"[^\n]", " ", match[0]), text)
    in_back_matter = False
    cited_notes: set[str] = set()
    for start, end in _paragraphs(visible):
        paragraph = visible[start:end]
        if _BACK_MATTER.fullmatch(paragraph):
            in_back_matter = True
        elif _STANDS_ALONE.match(paragraph):
            in_back_matter = in_back_matter and not paragraph.startswith("#")
        elif not in_back_matter and not _is_note(paragraph, cited_notes):
            cited_notes.update(re.findall(r"(?<=[a-z)”\"][.,;?])\d{1,2}\b", paragraph))
            mark = _ITEM_MARK.match(paragraph) or QUOTE_MARK.match(paragraph)
            yield Span(start + (mark.end() if mark else 0), end)


def _is_note(paragraph: str, cited_notes: set[str]) -> bool:
    """A numbered paragraph is a footnote, not a list item, when earlier text pointed to it."""
    number = _NOTE_NUMBER.match(paragraph)
    return bool(_NOTE.match(paragraph) or (number and number[1] in cited_notes))


def _paragraphs(text: str) -> Iterator[Span]:
    """A line is a paragraph, unless the text was wrapped to a fixed width."""
    lines = list(re.finditer(r"^.*\S", text, re.MULTILINE))
    lengths = sorted(len(line[0]) for line in lines)
    width = lengths[len(lengths) * 9 // 10] if lengths else 0
    start = None
    for line, following in zip(lines, [*lines[1:], None], strict=False):
        start = line.start() if start is None else start
        adjacent = following and text.count("\n", line.end(), following.start()) == 1
        if not (following and adjacent and _runs_on(line[0], following[0], width)):
            yield Span(start, line.end())
            start = None


def _runs_on(line: str, following: str, width: int) -> bool:
    if _STANDS_ALONE.match(line) or _STANDS_ALONE.match(following) or _ITEM_MARK.match(following):
        return False
    was_full = width in WRAP_WIDTHS and len(line) + len(following.split()[0]) >= width * 0.85
    return was_full or following.lstrip()[0].islower()


def _group(text: str, sentences: Iterator[Span]) -> list[Span]:
    passages: list[Span] = []
    for sentence in sentences:
        if _INNER_NOTE_MARK.search(text, *sentence):
            continue
        if passages and _belongs_with(text, passages[-1], sentence):
            passages[-1] = Span(passages[-1].start, sentence.end)
        else:
            passages.append(sentence)
    return passages


def _belongs_with(text: str, passage: Span, sentence: Span) -> bool:
    between = text[passage.end : sentence.start]
    if between.strip(" \t\n>") or sentence.end - passage.start > MAX_CHARACTERS:
        return False
    density = CHINESE_DENSITY if has_chinese(text[passage.start : passage.end]) else 1
    too_short = (passage.end - passage.start) * density < ENOUGH_CHARACTERS
    return too_short or bool(_LEANS_ON_PREVIOUS.match(text, sentence.start))


def _is_prose(passage: str) -> bool:
    """Rosters, addresses and citations are mostly capitalised words."""
    words = WORD.findall(passage)
    capitalised = sum(word[0].isupper() for word in words)
    is_roster = (
        capitalised > (0.55 if len(words) > 2 * MIN_WORDS else 0.8) * len(words)
        and not passage.isupper()
    )
    has_gap = LOST in passage  # a figure or a name may be missing from it
    return (
        len(words) >= MIN_WORDS
        and len(passage) <= 3 * MAX_CHARACTERS
        and not (is_roster or has_gap)
    )
