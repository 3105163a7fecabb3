"""A key is ID@AS-OF. It names a Dagster partition and a folder, so its form is strict."""

import re
from datetime import date

from schemas.stops import BadInput

_ID = re.compile(r"[A-Za-z0-9][A-Za-z0-9._-]{0,79}")


def make_key(question_id: str, as_of: date) -> str:
    if not _ID.fullmatch(question_id) or ".." in question_id:
        raise BadInput(
            f"{question_id!r} cannot be an id.",
            "Use up to 80 letters, digits, dots, dashes and underscores, starting with a letter "
            "or digit.",
        )
    return f"{question_id}@{as_of.isoformat()}"


def id_of(key: str) -> str:
    return key.partition("@")[0]


def check_key(key: str) -> str:
    question_id, _, as_of = key.partition("@")
    try:
        if make_key(question_id, date.fromisoformat(as_of)) == key:
            return key
    except (ValueError, BadInput):
        pass
    raise BadInput(
        f"{key!r} is not a key: one looks like my-question@2025-01-31.",
        "Run `forecastle status` to list the keys.",
    )
