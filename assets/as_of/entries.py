"""The dated parts of prose: a diary's sections, a list's entries, updates and sentences."""

import re
from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from assets.as_of.parts import DateReader, Form, Part
from resources.text.datelines import Days
from resources.text.dates import DAY, MONTH, WEEKDAY_NAMES, YEAR
from resources.text.paragraphs import HEADING, ITEM_MARK, paragraph_spans
from resources.text.sentences import Span, sentence_spans, sentences_of
from resources.text.tables import is_row

YEAR_END_DAYS = 300  # a yearless date this long before the last one is in the next year
LONGEST_WORDS = 300
_FULL_DATE = (
    rf"{YEAR}[-/]\d\d?[-/]\d\d?|\b\d\d?[-/.]\d\d?[-/.](?:{YEAR}|(?<=/)\d\d\b)"
    rf"|(?:{DAY}\.? (?:of |de )?[^\W\d]{{3,10}}\.?(?: de)?|(?i:{MONTH}) {DAY}),? {YEAR}"
    r"|\d{4}年\d\d?月\d\d?日"
)
_WEEKDAY = "|".join(f"{name[:3]}(?:{name[3:]})?" for name in WEEKDAY_NAMES)
_TIME = r"\d\d?:\d\d(?: ?[ap]\.?m\.?)?(?: [A-Z]{2,4}\b)?"
_DATE = (
    rf"(?:(?:{_WEEKDAY})\.?,? )?(?P<date>{_FULL_DATE}"
    rf"|(?P<yearless>{DAY} (?i:{MONTH})|\b(?i:{MONTH}) {DAY})|\b{MONTH} {YEAR})"
    rf"(?:,? (?:at )?{_TIME})?"
)
_UPDATE_LABEL = (
    r"[\W_]*(?P<label>(?i:updated?|correct(?:ion|ed)|edit(?:or.s note)?|added|addendum|postscript"
    r"|p\.?s\b\.?|nachtrag|mise à jour|actualización|更新))(?: #?\d\b(?! [^\W\d]))?"
)
_DATED_UPDATE = re.compile(rf"{_UPDATE_LABEL}(?: on| as of| at)?[\W_]*(?:{_TIME}\W+)?{_DATE}")
_UNDATED_UPDATE = re.compile(rf"{_UPDATE_LABEL}[*_\])]*[:：]")
_OPENING_DATE = re.compile(rf"[\W_]*{_DATE}[*_]*(?: ?[:：)\]|–—]| -|\.?[*_]*$|\.[*_]+)")
_CLOSING_DATE = re.compile(rf"(?:[:,(|–—]| -) ?{_DATE}\)?$")
_ANY_FULL_DATE = re.compile(_FULL_DATE)


class Paragraph(NamedTuple):
    span: Span
    words: str
    level: int  # of a heading; 0 for any other
    is_item: bool
    is_indented: bool


def dated_entries(text: str, written: date, read: DateReader) -> list[Part]:
    """`written` gives the year of a date that has none."""
    paragraphs = [_paragraph(text, span) for span in paragraph_spans(text)]
    labelled: dict[int, Part] = {}
    heading, latest = "", written
    for number, paragraph in enumerate(paragraphs):
        if not is_row(paragraph.words) and (part := _labelled(paragraph, heading, latest, read)):
            labelled[number] = part
            latest = part.days.first if part.days and part.form != "update" else latest
        heading = paragraph.words if paragraph.level else heading
    entries = [_extended(number, labelled, paragraphs) for number in labelled]
    return [*entries, *(part for p in paragraphs for part in _sentences(text, p, read))]


def _paragraph(text: str, span: Span) -> Paragraph:
    line = text[span.start : span.end]
    heading, item = (
        HEADING.match(line),
        None if _OPENING_DATE.match(line) and line[0].isdigit() else ITEM_MARK.match(line),
    )
    words = line[mark.end() :] if (mark := heading or item) else line
    return Paragraph(span, words, len(heading[1]) if heading else 0, bool(item), line[0].isspace())


def _labelled(paragraph: Paragraph, heading: str, latest: date, read: DateReader) -> Part | None:
    """The part that the paragraph opens, if it starts with a date or calls itself an update."""
    words, is_heading = paragraph.words, bool(paragraph.level)
    found = _DATED_UPDATE.match(words) or _OPENING_DATE.match(words)
    found = found or (_CLOSING_DATE.search(words) if paragraph.level > 1 else None)
    if not (found and (days := _days(found, latest, read))):
        is_update = not is_heading and _UNDATED_UPDATE.match(words)
        return (
            Part("update", paragraph.span, None, _said(words[is_update.end() :]))
            if is_update
            else None
        )
    said = _said(words[: found.start()] + words[found.end() :])
    if label := found.groupdict().get("label"):
        is_stamp = label.lower() == "updated" and not (said or is_heading or words.endswith(":"))
        return None if is_stamp else Part("update", paragraph.span, days, said)
    form: Form = "entry" if said and not is_heading else "section"
    group = str(paragraph.level) if form == "section" else f"{paragraph.is_item} {heading}"
    return Part(form, paragraph.span, days, said, group)


def _said(words: str) -> tuple[str, ...]:
    words = _ANY_FULL_DATE.sub("Monday", words[:LONGEST_WORDS]).strip("*_-–—:)] ")
    return (words,) if re.search(r"[^\W_]", words) else ()


def _days(found: re.Match[str], latest: date, read: DateReader) -> Days | None:
    if not found["yearless"]:
        return read(found["date"])
    days = read(f"{found['date']} {latest.year}")
    if days and (latest - days.first).days > YEAR_END_DAYS:
        return read(f"{found['date']} {latest.year + 1}")
    return days


def _extended(number: int, labelled: dict[int, Part], paragraphs: list[Paragraph]) -> Part:
    """With the paragraphs that belong to it: up to the next date or heading of its rank."""
    part, own = labelled[number], paragraphs[number]
    heads_others = own.level or not part.words or _is_in_a_diary(number, labelled, paragraphs)
    end = number + 1
    for end in range(number + 1, len(paragraphs) + 1):
        if end == len(paragraphs) or not (heads_others or paragraphs[end].is_indented):
            break
        following, level = labelled.get(end), paragraphs[end].level
        is_next = following and (following.form == part.form) and (not own.level or level)
        if (is_next and level <= (own.level or level)) or 0 < level <= (own.level or 1):
            break
    first = _said(sentences_of(paragraphs[number + 1].words)[0]) if end > number + 1 else ()
    span = Span(part.span.start, paragraphs[end - 1].span.end)
    return part._replace(span=span, words=part.words + first * (part.form == "section"))


def _is_in_a_diary(number: int, labelled: dict[int, Part], paragraphs: list[Paragraph]) -> bool:
    """Whether it is one of several paragraphs, and no list's items, that each open with a date."""
    part = labelled[number]
    others = (other for n, other in labelled.items() if n != number)
    is_entry = part.form == "entry" and not paragraphs[number].is_item
    return is_entry and any(other.group == part.group for other in others)


def _sentences(text: str, paragraph: Paragraph, read: DateReader) -> Iterator[Part]:
    """Those that name a day. In a row, only a date among a cell's words is one."""
    words = paragraph.words
    if not _ANY_FULL_DATE.search(words) or _OPENING_DATE.match(words):
        return
    for span in [paragraph.span] if is_row(words) else sentence_spans(text, paragraph.span):
        sentence = text[span.start : span.end]
        for found in _ANY_FULL_DATE.finditer(sentence):
            is_cell = sentence.endswith(("= ", "; "), 0, found.start()) or sentence.startswith(
                " =", found.end()
            )
            if not is_cell and (days := read(found[0])):
                yield Part("sentence", span, days, _said(sentence))
