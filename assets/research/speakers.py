"""Works out who speaks a passage: the author, a transcript's speaker, or someone quoted."""

import re
from collections import Counter
from functools import lru_cache

from assets.research.actors.names import MIN_CONFIDENCE
from resources.encoders import Encoders
from resources.text.sentences import Span

MIN_TURNS = 3
MAX_TESTED_LABELS = 20
MIN_NAMED_SHARE = 1 / 3  # a transcript's other labels are roles, such as "Operator"
SAYS = r"(?:said|says|told|wrote|writes|argue[sd]|warned|announced|stated|replied|added)"
_CAPITALISED = r"[^\W\da-zß-ÿ][\w.'’-]*"
_NAME = rf"{_CAPITALISED}(?: (?:(?:van|von|de[nrl]?|d[aiu]|l[ae]|bin|al) )*{_CAPITALISED}){{0,4}}"
_TIME = r"(?:[\[(]?\d\d?(?::\d\d){1,2}[\])]? )?"
LABEL = re.compile(
    rf"^[-*_ ]*{_TIME}({_NAME})(?:,[^:\n]{{1,40}}| ?\([^)\n]*\))?[*_]*:[*_]*\s+\S", re.MULTILINE
)
_HEADER_FIELDS = re.compile(
    r"date|author|title|publishe[dr]|url|source|note|subject|from|to|cc", re.I
)
_QUOTATION = re.compile(r"“[^”]*”?|\"[^\"]*\"?|(?<!\w)‘.*’(?!\w)")
_REPORTS = re.compile(rf"(?<!\bI)(?<!\b[Ww]e) {SAYS}\b[^.:]{{0,60}}:|\bAccording to {_CAPITALISED}")
_INTRODUCES = re.compile(rf"(?<!\bI)(?<!\b[Ww]e) (?:{SAYS}|reads?|follows)\b[^.:\n]{{0,60}}:\s*\Z")
_ATTRIBUTED = re.compile(
    rf"[,?!][”\"] (?:(?!(?:He|She|It|They|The)\b)({_NAME}) {SAYS}|{SAYS} ({_NAME}))(?!['’]s)\b"
)


def speaker_of(span: Span, text: str, author: str | None, encoders: Encoders) -> str | None:
    """The name in a byline, a transcript's label or a quotation's attribution, if it is clear."""
    start = text.rfind("\n", 0, span.start) + 1
    before, words = text[start : span.start], text[span.start : span.end]
    label = LABEL.match(text, start)
    if 2 * sum(map(len, _QUOTATION.findall(words))) > len(words):
        names = {(first or second).rstrip(".") for first, second in _ATTRIBUTED.findall(words)}
        return names.pop() if len(names) == 1 and not label else None
    is_inside_quotation = before.count("“") > before.count("”") or before.count('"') % 2
    previous = text[max(0, start - 200) : start]
    is_reported = _REPORTS.search(before + words) or _INTRODUCES.search(previous)
    if before.lstrip().startswith(">") or is_inside_quotation or is_reported:
        return None
    has_two_turns = LABEL.search(words.partition("\n")[2])
    if has_two_turns or (label and _HEADER_FIELDS.fullmatch(label[1])):
        return None
    if begun := [speaker for at, speaker in _turns(text, encoders) if at <= span.start]:
        return begun[-1]
    # Outside a transcript, a label that is not the author's may be a guest's or a heading.
    return None if label and label[1].split()[-1:] != (author or "").split()[-1:] else author


@lru_cache(maxsize=4)
def _turns(text: str, encoders: Encoders) -> list[tuple[int, str | None]]:
    """Where each turn starts, and its speaker, if the text is laid out as a transcript.

    Labels that are not people's names may be headings ("SUMMARY:") or nameless voices ("Q:"), so
    what follows them is credited neither to the label nor to the author.
    """
    turns = [turn for turn in LABEL.finditer(text) if not _HEADER_FIELDS.fullmatch(turn[1])]
    labels = [turn[1] for turn in turns]
    # In a transcript, some labels come round again; in a list of headed points, none does.
    may_be_speakers = len(set(labels)) < len(labels) or all(map(str.isupper, labels))
    if len(turns) < MIN_TURNS or not may_be_speakers:
        return []
    names = [label.title() if label.isupper() else label for label in labels]
    are_people = _are_people(names, encoders)
    return [(t.start(), name if are_people else None) for t, name in zip(turns, names, strict=True)]


def _are_people(labels: list[str], encoders: Encoders) -> bool:
    """Whether the name finder takes enough of the commonest labels for people's names."""
    turns = dict(Counter(labels).most_common(MAX_TESTED_LABELS))
    named_turns = sum(
        count
        for count, names in zip(turns.values(), encoders.find_names(list(turns)), strict=True)
        if any(name.kind == "PER" and name.confidence >= MIN_CONFIDENCE for name in names)
    )
    return named_turns >= MIN_NAMED_SHARE * sum(turns.values())
