"""Reads a pack's disclosures, and recovers the code of any that was stored as text alone."""

import re
from string import Formatter

from resources.storage.pack_files import PackFiles
from schemas.base import Disclosure, Parameter
from schemas.disclosures import catalogue, disclosure, formats_in, joined, terms

# Templates that were worded otherwise in packs without codes.
EARLIER_WORDING = {
    "date_assumed": "The date of {sources:source} was assumed, with --assume-date.",
    "resolution_date_assumed": "The question names no date, so one was assumed. "
    "Give --resolves to set it.",
}
_NEXT_WARNING = re.compile(r"(?<=[.”]) (?=The evidence is |No outside view |And \d+ more)")


def disclosures_in(files: PackFiles) -> list[Disclosure]:
    stored = files.rows("disclosures.jsonl", Disclosure)
    return [note if note.code else with_code(note) for note in stored]


def with_code(note: Disclosure) -> Disclosure:
    """Matches the text to the English templates. One that fits none is returned as it is."""
    is_warning = note.text.startswith("The evidence is ")  # a gate's may be several sentences
    parts = _parsed_all(_NEXT_WARNING.split(note.text) if is_warning else [note.text])
    return joined(*parts) if parts else note


def _parsed_all(texts: list[str]) -> tuple[Disclosure, ...]:
    """Each text as a disclosure, or nothing unless all of them match."""
    parsed = tuple(filter(None, map(_parsed, texts)))
    return parsed if len(parsed) == len(texts) else ()


def _parsed(text: str) -> Disclosure | None:
    templates = [(code, entry.en) for code, entry in catalogue().items() if code != "several"]
    # The longest first, since free text at the end of a shorter one would match the rest.
    for code, template in sorted([*templates, *EARLIER_WORDING.items()], key=lambda t: -len(t[1])):
        if found := re.fullmatch(_pattern(template), text, re.DOTALL):
            values = {n: _value(found[n], form) for n, form in formats_in(template).items()}
            if () not in values.values():
                return disclosure(code, **values)
    return None


def _pattern(template: str) -> str:
    def group(name: str, form: str) -> str:
        if form in ("", "list"):
            return f"(?P<{name}>.+?)"
        if form == "term":
            return f"(?P<{name}>{'|'.join(terms())})"
        noun = "" if form in ("d", ",") else f" (?:{form.replace('/', '|')})s?"
        return rf"(?P<{name}>\d[\d,]*){noun}"

    return "".join(
        re.escape(literal) + (group(name, form or "") if name else "")
        for literal, name, form, _ in Formatter().parse(template)
    )


def _value(text: str, form: str) -> Parameter:
    if form == "list":
        return _parsed_all(text.split("; "))
    return text if form in ("", "term") else int(text.replace(",", ""))
