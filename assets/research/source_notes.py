"""What a report's reader must know of how its sources were dated and read."""

from collections.abc import Iterator, Sequence

from schemas.base import Disclosure, gap, substitute
from schemas.intake import DatedBy, Document
from schemas.wording import count

MOST_NAMED = 10
WEAK_DATES: dict[DatedBy | None, str] = {
    "assumption": "The date of {} was assumed by the analyst.",
    "file name": "The date of {} was read from the file name or address.",
    "e-mail": "The date of {} is that of the e-mail that it came with.",
    "last row": "The date of {} is that of its last row or entry by the as-of date. "
    "Earlier ones may have been revised since.",
    "file properties": "The date of {} is only the day on which the file was saved.",
    "guess": "The date of {} is a guess from the dates on the page.",
    None: "There is no date for {}.",
}


def reading_notes(documents: Sequence[Document]) -> Iterator[Disclosure]:
    for dated_by, phrase in WEAK_DATES.items():
        if weak := sum(document.dated_by == dated_by for document in documents):
            yield gap(phrase.format(count(weak, "source")))
    if cut := [document.later_parts for document in documents if document.later_parts]:
        yield gap(
            f"Rows, columns, entries and updates from after the as-of date were left out of "
            f"{count(len(cut), 'source')}: {sum(cut):,} in all."
        )
    unread = [
        f"{d.name} ({count(len(d.unread_pages), 'page')})" for d in documents if d.unread_pages
    ]
    if unread:
        yield gap(f"Pages that are blank or only images were not read in {_listed(unread)}.")
    if scanned := sum(bool(document.ocr_pages) for document in documents):
        yield substitute(
            f"OCR was used to read {count(scanned, 'source')}. It can mistake a letter or a "
            "figure, so such quotes are marked."
        )
    if guessed := [f"{d.name} ({d.encoding})" for d in documents if d.encoding]:
        yield gap(f"The text is not UTF-8, so its encoding was detected, in {_listed(guessed)}.")
    if foreign := sum(document.language not in ("en", "zh") for document in documents):
        yield substitute(
            f"Multilingual models ranked and checked the evidence, since the language of "
            f"{count(foreign, 'source')} is not English. Quotes are not translated."
        )


def _listed(names: list[str]) -> str:
    return ", ".join(names[:MOST_NAMED])
