"""Detects markings such as "Confidential" that say a document must not be passed on."""

import re
from collections.abc import Iterable
from pathlib import PurePosixPath

MAX_LINE_CHARS = 120
_DO_NOT = r"(please )?do not (share|distribute|forward|circulate|copy)\b"
_IN_A_LINE = re.compile(
    r"\b(confidential|internal (use|only)|not for (distribution|publication|circulation))\b"
    r"|^\W*(private|internal|off the record)( (memo|note)\b|\W*($|:))"
    rf"|(^\W*|[.,:;|–—-] *){_DO_NOT}"
    r"|^(?=.{0,20}$).*(机密|绝密|保密|内部(资料|文件)|勿外传)",
    re.IGNORECASE,
)
_IN_A_NAME = re.compile(rf"(?i:\b{_DO_NOT}|\bprivate\W*(v?\d+\W*)?$)|\bPRIVATE\b")


def is_marked_private(name: str, lines: Iterable[str]) -> bool:
    """Looks in the file's name and in `lines`: its title, first lines and margins."""
    stem = re.sub(r"[-_.]+", " ", PurePosixPath(name).stem)
    in_a_line = any(_IN_A_LINE.search(line[:MAX_LINE_CHARS]) for line in (stem, *lines))
    return in_a_line or bool(_IN_A_NAME.search(stem))
