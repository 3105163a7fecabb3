"""The report's own words, in either language. Each is written in English and looked up in zh.toml.

The audit uses the same list the other way round, to tell our sentences from any others.
"""

import calendar
import re
import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import date
from functools import cache
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from assets.common.markdown import Trusted, escape
from assets.publication.grounding.cited_passages import CitedPassage
from schemas.base import Disclosure
from schemas.disclosures import terms, worded
from schemas.forecast import Forecast, percent_range
from schemas.intake import Language
from schemas.synthesis import Statement
from schemas.wording import count, long_date

CATALOGUE = Path(__file__).parent / "templates" / "zh.toml"
MARKS = {"judgment": "[J]", "background": "[B]"}
_SLOT = re.compile(r"\{(\w*)\}")
_FORMS = dict.fromkeys(("odds", "price", "base", "was", "share", "weight"), r"[\d.]+%")
_FORMS["share"] = r"(?:under |over |低于 |高于 )?[\d.]+%"
_DATE = re.compile(rf"(\d\d?) ({'|'.join(calendar.month_name[1:])}) (\d{{4}})")


class Phrase(NamedTuple):
    english: str
    slots: dict[str, str]


@dataclass(frozen=True)
class Wording:
    language: Language
    glossary: Mapping[str, str] = field(default_factory=dict)

    def say(self, english: str, /, **values: object) -> Trusted:
        """A phrase or a label as Markdown, in which the values stay text."""
        safe = {n: v if isinstance(v, Trusted) else escape(str(v)) for n, v in values.items()}

        def filled(slot: re.Match[str]) -> str:
            """Fills a slot. Chinese keeps a space only beside Latin letters and digits."""
            before, value, after = slot[1], safe[slot[2]], slot[3]
            if self.language == "en":
                return before + value + after
            before = before if value[:1].isascii() else ""
            return before + value + (after if value[-1:].isascii() else "")

        return Trusted(re.sub(r"( ?)\{(\w+)\}( ?)", filled, self.label(english)))

    def label(self, english: str) -> str:
        """A fixed text in this language. Even in English, one with no translation raises."""
        chinese = _table("phrases").get(english) or _table("labels")[english]
        return chinese if self.language == "zh" else english

    def translate(self, text: str, table: str = "notes") -> str:
        """Translates another stage's English by the glossary or a table, if either has it."""
        if text in self.glossary or self.language == "en":
            return self.glossary.get(text, text)
        if known := _table(table).get(text):
            return known
        if day := _DATE.fullmatch(text):
            month = list(calendar.month_name).index(day[2])
            return self.date(date(int(day[3]), month, int(day[1])))
        for english, pattern in _patterns(table, "en"):
            if pattern.groups and (found := pattern.fullmatch(text)):
                return _table(table)[english].format(*map(self.translate, found.groups()))
        return text

    def credit(self, cited: CitedPassage) -> str:
        """A passage's speaker, source, page and date, as one line of plain text."""
        parts = [self.translate(cited.claim.origin), cited.source.title]
        if page := cited.passage.page:
            parts.append(self.say("page {page}", page=page))
        parts.append(self.date(cited.claim.published))
        if cited.passage.is_ocr:
            parts.append(self.label("Read by OCR"))
        if cited.is_private:
            parts.append(self.label("Private"))
        return " · ".join(dict.fromkeys(parts))

    def note(self, note: Disclosure) -> str:
        return worded(note, "zh", self.translate) if self.language == "zh" else worded(note, "en")

    def date(self, day: date | None) -> str:
        if self.language == "en":
            return long_date(day)
        return f"{day.year}年{day.month}月{day.day}日" if day else "日期不详"

    def period(self, period: str) -> str:
        """Words YYYY, YYYY-MM or YYYY-MM-DD."""
        year, *rest = map(int, period.split("-"))
        if len(rest) == 2:
            return self.date(date(year, rest[0], rest[1]))
        if self.language == "zh":
            return f"{year}年{rest[0]}月" if rest else f"{year}年"
        return f"{calendar.month_name[rest[0]]} {year}" if rest else str(year)

    def marked(self, statement: Statement) -> str:
        """A written sentence as the report shows it, with its kind's mark before the stop."""
        text = " ".join(statement.text.split())
        if statement.kind not in MARKS:
            return text
        words = text.rstrip(".。")
        return f"{words} {MARKS[statement.kind]}{text[len(words) :]}"

    def count(self, number: int, noun: str) -> str:
        if self.language == "en":
            return count(number, noun)
        return f"{number:,} {_table('nouns')[noun]}"

    def odds_range(self, low: float, high: float) -> str:
        return self.translate(percent_range(low, high), "ranges")

    def listed(self, names: Iterable[str]) -> str:
        return ("、" if self.language == "zh" else ", ").join(names)

    def either(self, names: Iterable[str]) -> str:
        """Joins names with "or", for a phrase that puts quotation marks around the whole."""
        return ("”或“" if self.language == "zh" else "” or “").join(names)

    def outcomes(self, forecast: Forecast) -> dict[str, str]:
        """Each scenario's name as shown. The user's options are never changed, bar yes and no."""
        table = "bands" if forecast.distribution else "outcomes"
        return {s.name: Wording(self.language).translate(s.name, table) for s in forecast.scenarios}

    def statements(self, forecast: Forecast) -> dict[str, str]:
        table = "bands" if forecast.distribution else "notes"
        return {b.statement: self.translate(b.statement, table) for b in forecast.binary_forecasts}

    def recognise(self, line: str) -> Phrase | None:
        """Finds which of our phrases a rendered line is, and the values in its slots."""
        for english, pattern in _patterns("phrases", self.language):
            if found := pattern.fullmatch(line):
                return Phrase(english, found.groupdict())
        return None

    def label_of(self, words: str) -> str | None:
        """The English of a heading in this language. One that names an outcome keeps its slot."""
        exact = (english for english in _table("labels") if self.label(english) == words)
        patterns = _patterns("labels", self.language)
        with_slot = (english for english, p in patterns if p.groups and p.fullmatch(words))
        return next(chain(exact, with_slot), None)


def is_standard(text: str) -> bool:
    """Whether it is one of our fixed texts, such as a standard key question, and not a model's."""
    return text in _table("notes") or text in terms()


@cache
def _table(name: str) -> dict[str, str]:
    return dict(tomllib.loads(CATALOGUE.read_text(encoding="utf-8"))[name])


@cache
def _patterns(table: str, language: Language) -> list[tuple[str, re.Pattern[str]]]:
    """A regular expression for each of a table's texts, longest first: a slot matches anything."""

    def pattern(text: str) -> re.Pattern[str]:
        fixed_and_slots = enumerate(_SLOT.split(re.sub(r"[*`]", "", text)))
        parts = [
            (f"(?P<{part}>{_FORMS.get(part, '.+?')})" if part else "(.+?)")
            if place % 2
            else re.escape(part)
            for place, part in fixed_and_slots
        ]
        return re.compile("".join(parts).replace(r"\ ", " ?" if language == "zh" else " "))

    fullest_first = sorted(_table(table).items(), key=lambda pair: -len(_SLOT.sub("", pair[0])))
    return [(en, pattern(zh if language == "zh" else en)) for en, zh in fullest_first]
