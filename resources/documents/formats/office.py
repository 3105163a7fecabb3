"""Reads Word, Excel, PowerPoint, OpenDocument, RTF and EPUB files with anydoc."""

import re
from collections.abc import Iterator, Sequence

import anydoc

from resources.documents.decoding import Unreadable
from resources.documents.formats.extract import SUPERSCRIPT_DIGITS, Extract, paragraphs
from resources.documents.formats.visible_office import visible_content
from resources.text.sentences import sentences_of
from resources.text.tables import Cells, table_lines
from schemas.ledgers import SPEAKERS_NOTE


class OfficeFile:
    def __init__(self, data: bytes) -> None:
        self._kind = anydoc.format_from_bytes(data) or ""
        if self._kind == "ppt":  # hidden slides and struck-out words cannot be detected
            raise Unreadable("is in PowerPoint's old format; save it as PPTX")
        self._visible = visible_content(data, self._kind)
        try:
            self._document = anydoc.to_document(self._visible.data)
        except anydoc.EncryptedError:
            raise Unreadable("has a password; save a copy without it") from None
        except anydoc.ResourceLimitError:
            raise Unreadable("has too many cells or parts to be read; split it") from None

    def extract(self) -> Extract:
        """Returns the text. The file's author and dates are ignored: often a template's."""
        is_workbook, shown = self._kind in ("xlsx", "ods"), self._visible
        text = paragraphs(self._workbook_lines() if is_workbook else self._body_lines())
        stamps = tuple(margin for margin in shown.margins if margin not in text)
        return Extract(
            text=text, title=shown.title, headers=shown.headers, stamps=stamps, is_table=is_workbook
        )

    def sheets(self) -> dict[str, list[Cells]]:
        sheets, name = {}, ""
        for block in self._document.blocks:
            if table := block.table:
                sheets[name] = self._grid(table)
            name = self._inline_text(block.content or ())
        return {name: rows for name, rows in sheets.items() if any(map(any, rows))}

    def _workbook_lines(self) -> Iterator[str]:
        for name, rows in (sheets := self.sheets()).items():
            for line in table_lines(rows):
                yield f"{line}; sheet = {name}" if len(sheets) > 1 and " = " in line else line

    def _body_lines(self) -> Iterator[str]:
        yield from self._lines(self._document.blocks)
        for number, note in enumerate(self._document.notes, start=1):
            yield f"[^{number}]: {self._one_line(note.blocks)}"

    def _lines(self, blocks: Sequence[anydoc.Block], mark: str = "") -> Iterator[str]:
        for block in blocks:
            if table := block.table:
                yield from table_lines(self._grid(table))
            elif listed := block.list:
                for item in listed.items:
                    yield from self._lines(item.blocks, "- ")
            elif quoted := block.blocks:
                yield from self._quoted(quoted)
            elif words := (block.text or self._inline_text(block.content or ())).strip():
                yield f"{'#' * block.level} {words}" if block.level else mark + words

    def _quoted(self, blocks: Sequence[anydoc.Block]) -> Iterator[str]:
        """Yields a block quote. In slides it is a speaker's note, marked on each sentence."""
        if self._kind in ("pptx", "odp"):
            return (SPEAKERS_NOTE + s for s in sentences_of(self._one_line(blocks)) if s)
        return self._lines(blocks, "> ")

    def _grid(self, table: anydoc.Table) -> list[Cells]:
        rows: list[list[str]] = []
        for slots in table.grid:
            rows.append([])
            for slot in slots:  # a slot without a cell is covered by a merged one
                merged = "" if slot.cell else rows[slot.origin_row or 0][slot.origin_col or 0]
                rows[-1].append(self._one_line(slot.cell.blocks) if slot.cell else merged)
        return list(rows)

    def _one_line(self, blocks: Sequence[anydoc.Block]) -> str:
        return " ".join(re.sub(r"^#+ ", "", line) for line in self._lines(blocks))

    def _inline_text(self, inlines: Sequence[anydoc.Inline]) -> str:
        return "".join(map(self._inline, inlines))

    def _inline(self, part: anydoc.Inline) -> str:
        style, text = part.style, part.text or self._inline_text(part.content or ())
        if style and style.strike:
            return ""
        if style and style.italic and self._visible.italic_is_superscript:
            return text.translate(SUPERSCRIPT_DIGITS)
        return "\n" if part.kind == "line_break" else text
