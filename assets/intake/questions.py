"""Checks a question as the user typed or saved it, before any work is done on it."""

import re
import unicodedata
from collections import Counter
from dataclasses import asdict, dataclass, fields, replace
from datetime import date, timedelta
from difflib import SequenceMatcher
from pathlib import Path
from typing import Any

from assets.intake.kinds import kind_of, with_scale
from resources.documents.addresses import web_address
from resources.documents.tables import Row, read_rows
from resources.text.dates import parse_date
from schemas.intake import MAX_OPTIONS, YES_NO, Language, Question
from schemas.stops import BadInput

MAX_QUESTION_CHARACTERS = 2_000
MAX_OPTION_CHARACTERS = 200
_LANGUAGE_NAMES: dict[str, Language] = {
    **dict.fromkeys(("en", "english", "英文", "英语"), "en"),
    **dict.fromkeys(("zh", "cn", "chinese", "中文", "简体中文", "汉语"), "zh"),
}


@dataclass(frozen=True)
class Asked:
    """One question's fields, unchecked."""

    question: str
    id: str | None = None
    options: tuple[str, ...] = ()
    as_of: str | None = None
    resolves: str | None = None
    criteria: str | None = None
    docs: tuple[str, ...] = ()
    type: str | None = None
    range: str | None = None
    thresholds: tuple[str, ...] = ()
    unit: str | None = None
    settled_by: str | None = None
    every: str | None = None
    until: str | None = None
    outcome: str | None = None  # only a back-test reads it


def gather_questions(typed: Asked, file: Path | None) -> list[Asked]:
    """The typed question, or the file's. A field that was typed beats the file's."""
    if file is None:
        return [typed]
    if typed.question:
        raise BadInput("Both a question and a file were given.", "Give only one of them.")
    given = {name: value for name, value in asdict(typed).items() if value not in (None, (), "")}
    return [replace(asked, **given) for asked in _read_file(file)]


def _read_file(path: Path) -> list[Asked]:
    rows = read_rows(path, "question")
    if not rows:
        raise BadInput(f"{path} holds no question.", "Give it one in a field named question.")
    return [_from_row(row, path) for row in rows]


def check_question(asked: Asked, today: date) -> Question:
    text = one_line(asked.question)
    if not re.search(r"[^\W\d]", text):
        raise BadInput("The question is empty.", 'Ask one, as in `forecastle ask "Will …?"`.')
    if len(text) > MAX_QUESTION_CHARACTERS:
        raise BadInput(
            f"The question is longer than {MAX_QUESTION_CHARACTERS:,} characters.",
            "Shorten it, and move the detail to --criteria.",
        )
    as_of = check_date("as-of", asked.as_of) or today
    if as_of > today + timedelta(days=1):  # it may already be tomorrow for a colleague
        raise BadInput(f"The as-of date {as_of} is in the future.", "Give today or a past date.")
    resolves = check_date("resolution", asked.resolves)
    if resolves and resolves < as_of:
        raise BadInput(
            f"The question resolves on {resolves}, before its as-of date {as_of}.",
            "Correct --resolves, or give an earlier --as-of.",
        )
    kind = kind_of(text, asked.type, bool(asked.options), [*_ends(asked.range), *asked.thresholds])
    question = Question(
        text=text,
        kind=kind,
        options=_check_options(asked.options or YES_NO) if kind == "options" else (),
        as_of=as_of,
        resolves=resolves,
        criteria=one_line(asked.criteria or "") or None,
        settled_by=one_line(asked.settled_by or "") or None,
        unit=one_line(asked.unit or "")[:MAX_OPTION_CHARACTERS] or None,
    )
    return with_scale(question, _ends(asked.range), asked.thresholds)


def _ends(span: str | None) -> list[str]:
    if span and (dashed := re.fullmatch(r"([\d.,]+%?)-([\d.,]+%?)", span)):
        return list(dashed.groups())
    return re.split(r"\s*(?:\.{2,3}|…|\||\bto\b|–|(?<=\s)-(?=\s))\s*", span) if span else []


def check_date(role: str, text: str | None) -> date | None:
    try:
        return None if text is None else parse_date(text)
    except ValueError as error:
        raise BadInput(f"The {role} date {text!r} {error}.", "Write it as YYYY-MM-DD.") from None


def check_language(name: str | None) -> Language | None:
    if name is None:
        return None
    if language := _LANGUAGE_NAMES.get(re.split("[-_]", name.strip().casefold())[0]):
        return language
    raise BadInput(f"There are no reports in {name!r}.", "Give --language en or --language zh.")


def _check_options(given: tuple[str, ...]) -> tuple[str, ...]:
    options = tuple(map(one_line, given))
    if not 2 <= len(options) <= MAX_OPTIONS:
        raise BadInput(
            f"A question needs from 2 to {MAX_OPTIONS} options, and this has {len(options)}.",
            "Give one --option for each possible outcome.",
        )
    if not all(0 < len(option) <= MAX_OPTION_CHARACTERS for option in options):
        raise BadInput(
            f"An option is empty, or longer than {MAX_OPTION_CHARACTERS} characters.",
            "Give each outcome a short name.",
        )
    option, times = Counter(option.casefold() for option in options).most_common(1)[0]
    if times > 1:
        raise BadInput(f"The option {option!r} is repeated.", "Give each option once.")
    return options


def _from_row(row: Row, path: Path) -> Asked:
    if unknown := _misspelt(row):
        raise BadInput(
            f"{path} has a field named {unknown[0]!r}.", f"If you mean {unknown[1]}, rename it."
        )
    row = {"every": row["schedule"]} | row if "schedule" in row else row
    names = ("question", "id", "as_of", "resolves", "criteria", "type", "unit", "settled_by")
    texts = {
        name: _as_typed(row[name]) for name in (*names, "every", "until", "outcome") if name in row
    }
    lists = {name: _listed(row.get(name)) for name in ("options", "thresholds")}
    docs = tuple(
        web_address(doc) or str(path.parent / Path(doc).expanduser())
        for doc in _listed(row.get("docs"))
    )
    given: dict[str, Any] = texts | lists
    return Asked(**given, range="|".join(_listed(row.get("range"))) or None, docs=docs)


def _as_typed(value: object) -> str:
    return YES_NO[not value] if isinstance(value, bool) else str(value)


def _misspelt(row: Row) -> tuple[str, str] | None:
    """Extra columns are welcome, but ignoring a misspelt as_of would let later documents in."""
    known = [field.name for field in fields(Asked)]
    for name in sorted(row.keys() - set(known)):
        for field in sorted(set(known) - row.keys() - {"type", "unit", "range", "every", "until"}):
            likeness = SequenceMatcher(a=name, b=field).ratio()
            if likeness >= 0.8 or name.replace("_", "") == f"{field.replace('_', '')}date":
                return name, field
    return None


def _listed(value: Any) -> tuple[str, ...]:
    if value is None:
        return ()
    return tuple(
        str(item).strip() for item in (value if isinstance(value, list) else str(value).split("|"))
    )


def one_line(text: str) -> str:
    printable = re.sub(r"[\x00-\x1f\ud800-\udfff]", " ", text)
    return " ".join(unicodedata.normalize("NFC", printable).split())
