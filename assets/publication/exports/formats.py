"""Makes an export in any format. Each is laid out from only what a client may see."""

import io
import zipfile
from dataclasses import dataclass, replace

from assets.publication.client.files import client_files, seal_for_client
from assets.publication.client.redaction import client_inputs
from assets.publication.client.restrictions import Restrictions
from assets.publication.exports.destination import Content
from assets.publication.exports.pdf import page_count, pdf_of
from assets.publication.exports.table import csv_of
from assets.publication.exports.text import as_plain_text, with_numbered_sources
from assets.publication.layout.assembly import ReportLayout, layouts_of
from assets.publication.layout.extracts import (
    AGAINST,
    ARGUMENT,
    COMPARED,
    FOR,
    GAPS,
    OPENING,
    RECORD,
    SERIES,
    UNSEEN,
    Extract,
)
from assets.publication.layout.inputs import ReportInputs
from resources.storage.pack_files import PackFiles
from schemas.analyst import Analyst
from schemas.intake import LANGUAGES, Language
from schemas.publication import FreezeReceipt
from schemas.stops import BadInput

BRIEF_PAGES = 2
ANSWER = (OPENING, "The market", "Since the last forecast", "Compared with the base")
CAVEATS = ("How it resolves", GAPS, "Open contradictions")
BRIEF = Extract((*ANSWER, *SERIES, *ARGUMENT, *CAVEATS), points=4, rows=12, is_brief=True)
_PLAIN = replace(BRIEF, has_charts=False, keeps_fan=True)
_CORE = (*ANSWER, COMPARED, RECORD, FOR, AGAINST, "Signposts", UNSEEN, *CAVEATS)
BRIEFS_LONGEST_FIRST = (
    BRIEF,
    _PLAIN,
    replace(_PLAIN, points=3, rows=10),
    replace(_PLAIN, points=2, rows=8),
    replace(_PLAIN, points=2, rows=8, sections=_CORE),
    replace(_PLAIN, points=1, rows=6, sections=_CORE),
    replace(_PLAIN, points=1, rows=4, sections=(*ANSWER, *CAVEATS)),
)
WORD_BRIEF = _PLAIN  # it has no limit on its pages
# Short enough for an e-mail: the answer, the table, and one point on each side.
DIGEST = Extract((OPENING, COMPARED, FOR, AGAINST), points=1, rows=6, has_charts=False)


@dataclass(frozen=True)
class Export:
    content: Content
    inputs: ReportInputs
    shown: tuple[ReportLayout, ...] = ()  # all of the report that is in it
    files: tuple[str, ...] = ()  # of a client's pack


def make_export(
    whole: PackFiles,
    restrictions: Restrictions,
    analyst: Analyst,
    receipt: FreezeReceipt,
    form: str,
    suffix: str,
    language: Language | None,
) -> Export:
    inputs = replace(client_inputs(whole, restrictions), analyst=analyst)
    layouts = layouts_of(inputs)
    if language and language not in layouts:
        raise BadInput(
            f"This pack has no report in {LANGUAGES[language]}.",
            f"Use `run({receipt.key}, translate=true)`.",
        )
    if form == "client":
        sealed = seal_for_client(client_files(whole, restrictions, analyst), receipt)
        content = _zipped(sealed) if suffix == ".zip" else sealed
        return Export(content, inputs, tuple(layouts.values()), tuple(sealed))
    if form == "csv":
        return Export(csv_of(inputs.forecast, receipt.key), inputs)
    return _document(form, suffix, layouts[language or inputs.proses[0].language], receipt.seal)


def _document(form: str, suffix: str, whole: ReportLayout, seal: str) -> Export:
    if form == "docx" or suffix == ".docx":
        from assets.publication.exports.word import docx_of  # slow to import

        layout = replace(whole, extract=WORD_BRIEF)
        return Export(docx_of(layout, seal), layout.inputs, (layout,))
    if form == "brief" and suffix not in (".md", ".txt"):
        return _longest_brief(whole, seal)
    extracts = {"pdf": Extract(), "brief": replace(BRIEF, has_charts=False), "digest": DIGEST}
    layout = replace(whole, extract=extracts[form])
    if form == "pdf" or suffix == ".pdf":
        return Export(pdf_of(layout, seal), layout.inputs, (layout,))
    text = with_numbered_sources(layout, seal)
    return Export(
        (as_plain_text(text) if suffix == ".txt" else text).encode(), layout.inputs, (layout,)
    )


def _longest_brief(whole: ReportLayout, seal: str) -> Export:
    for extract in BRIEFS_LONGEST_FIRST:
        layout = replace(whole, extract=extract)
        if page_count(pdf := pdf_of(layout, seal)) <= BRIEF_PAGES:
            return Export(pdf, layout.inputs, (layout,))
    if whole.inputs.analyst.view or whole.inputs.analyst.disclaimer:
        raise BadInput(
            "The question's terms, your note and your disclaimer do not fit two pages.",
            "Shorten the note or the disclaimer, or export it with `format=pdf`.",
        )
    raise BadInput("The question's own terms do not fit two pages.", "Export it with `format=pdf`.")


def _zipped(files: dict[str, bytes]) -> bytes:
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for path, content in files.items():
            archive.writestr(path, content)
    return data.getvalue()
