"""Makes disclosures from the catalogue in disclosures.toml, and words them in either language."""

import tomllib
from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path
from string import Formatter
from typing import Any, Literal, NamedTuple

from schemas.base import Disclosure, DisclosureKind, Parameter
from schemas.wording import count

CATALOGUE = Path(__file__).with_suffix(".toml")
SEPARATORS = {"list": {"en": "; ", "zh": "；"}, "sentences": {"en": " ", "zh": ""}}


class Entry(NamedTuple):
    """One code of the catalogue, whose header explains the fields."""

    kind: DisclosureKind
    en: str
    zh: str
    client: Literal["same", "summary", "count", "ledger"]
    summary: str | None = None
    is_decision: bool = False
    is_retired: bool = False  # it is only in packs that an earlier release sealed


@cache
def _tables() -> dict[str, Any]:
    return tomllib.loads(CATALOGUE.read_text(encoding="utf-8"))


@cache
def catalogue() -> dict[str, Entry]:
    return {code: Entry(**fields) for code, fields in _tables()["codes"].items()}


def terms() -> dict[str, str]:
    """The words that a `term` parameter may hold, each with its Chinese."""
    return dict(_tables()["terms"])


def formats_in(template: str) -> dict[str, str]:
    """Each parameter of a template with its format, which is empty for free text."""
    return {name: form or "" for _, name, form, _ in Formatter().parse(template) if name}


def disclosure(code: str, /, **parameters: Parameter) -> Disclosure:
    entry = catalogue()[code]
    text = _filled(entry.en, parameters, "en", str)
    return Disclosure(kind=entry.kind, text=text, code=code, parameters=parameters)


def joined(*parts: Disclosure) -> Disclosure:
    """Several sentences as one disclosure."""
    return parts[0] if len(parts) == 1 else disclosure("several", parts=parts)


def worded(note: Disclosure, language: str, translate: Callable[[str], str] = str) -> str:
    """A disclosure in a language, with `translate` applied to its free text."""
    if not (entry := catalogue().get(note.code or "")):
        return note.text
    return _filled(entry.zh if language == "zh" else entry.en, note.parameters, language, translate)


def _filled(
    template: str, values: Mapping[str, Parameter], language: str, translate: Callable[[str], str]
) -> str:
    def shown(value: Parameter, form: str) -> str:
        if isinstance(value, tuple):
            return SEPARATORS[form][language].join(worded(v, language, translate) for v in value)
        if isinstance(value, int):
            return format(value, form) if form in ("d", ",") else count(value, *form.split("/"))
        if form == "term" and language == "zh":
            return terms().get(value, value)
        return translate(value)

    return "".join(
        literal + (shown(values[name], form or "") if name else "")
        for literal, name, form, _ in Formatter().parse(template)
    )
