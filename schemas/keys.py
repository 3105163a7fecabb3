"""A key is ID@AS-OF, or ID@AS-OF~NAME. It names a partition and a folder, so its form is strict."""

import re
from datetime import date

from schemas.stops import BadInput

_ID = re.compile(r"[A-Za-z0-9][A-Za-z0-9._-]{0,79}")


def make_key(question_id: str, as_of: date) -> str:
    return f"{_checked(question_id, 'an id')}@{as_of.isoformat()}"


def fork_key(base: str, name: str) -> str:
    return f"{base}~{_checked(name, 'a name')}"


def is_fork(key: str) -> bool:
    return "~" in key


def _checked(name: str, role: str) -> str:
    if not _ID.fullmatch(name) or ".." in name:
        raise BadInput(
            f"{name!r} cannot be {role}.",
            "Use up to 80 letters, digits, dots, dashes and underscores, starting with a letter "
            "or digit.",
        )
    return name


def id_of(key: str) -> str:
    return key.partition("@")[0]


def as_of_in(key: str) -> date:
    return date.fromisoformat(key.partition("@")[2][:10])


def check_key(key: str) -> str:
    base, _, name = key.partition("~")
    question_id, _, as_of = base.partition("@")
    try:
        made = make_key(question_id, date.fromisoformat(as_of))
        if (fork_key(made, name) if name else made) == key:
            return key
    except (ValueError, BadInput):
        pass
    raise BadInput(
        f"{key!r} is not a key: one looks like my-question@2025-01-31.",
        "Use `status()` to list the keys.",
    )
