"""Recognises Forecastle's own reports among a user's documents.

Read as evidence, one would count its conclusions twice and bring back struck sources.
"""

import re

from resources.documents.formats.extract import Extract

CAUSE = "is a Forecastle report or export, which is never evidence"
# Each survives a change of name, of format or of other lines. They are, in order: the footer of a
# PDF, brief or digest; a citation in a pack's Markdown; the report's own advice; a saved
# preview; the CSV's columns.
_MARKS = re.compile(
    r"(Seal|封存摘要)\W{0,3}[0-9a-f]{64}"
    r"|\[claim:clm_[0-9a-f]{12}\\?\]"
    r"|forecastle verify\b[^\n]{1,60}sha256sum -c SHA256SUMS"
    r"|:r\d+ would disclose the question|\bprivate_sources_withheld\b"
    r"|lowest_draw\b[^\n]{1,40}\bhighest_draw\b"
)


def is_own_export(found: Extract) -> bool:
    return any(_MARKS.search(text) for text in (found.text, *found.headers, *found.stamps))
