"""Reads the words in a picture of a page, on this machine, with RapidOCR's own models."""

import ctypes
import io
from functools import cache
from importlib.util import find_spec
from statistics import median
from typing import Any

from liteparse import TextItem

ADVICE = "to read it, install Forecastle's extra for OCR: `pip install '.[ocr]'`"
PAGE_WIDTH = 612


def is_installed() -> bool:
    return all(map(find_spec, ("rapidocr", "onnxruntime")))


def recognise(image: Any) -> tuple[list[TextItem], bytes]:
    """Its lines, and a PDF page with a line of text in the place of each, to be laid out."""
    import pypdfium2
    from pypdfium2 import raw

    found, scale = _engine()(image.convert("RGB")), PAGE_WIDTH / image.width
    boxes = [(b.min(0) * scale, b.max(0) * scale) for b in found.boxes] if found.txts else []
    usual = median([float(high[1] - low[1]) for low, high in boxes] or [0])
    lines = []
    document, saved = pypdfium2.PdfDocument.new(), io.BytesIO()
    page = document.new_page(PAGE_WIDTH, image.height * scale)
    for text, (low, high) in zip(found.txts or (), boxes, strict=True):
        size = 0.8 * (usual if high[1] - low[1] < 1.5 * usual else float(high[1] - low[1]))
        left, top, width = (
            float(low[0]),
            float(low[1] + high[1] - size) / 2,
            float(high[0] - low[0]),
        )
        lines.append(TextItem(text, left, top, width, size))
        drawn = pypdfium2.PdfObject(raw.FPDFPageObj_NewTextObj(document, b"Helvetica", size))
        letters = [ord(letter) if letter.isascii() else ord("x") for letter in text]
        raw.FPDFText_SetText(drawn, (ctypes.c_ushort * (len(letters) + 1))(*letters))
        page.insert_obj(drawn)
        stretch = pypdfium2.PdfMatrix().scale(width / max(1, drawn.get_bounds()[2]), 1)
        drawn.transform(stretch.translate(left, page.get_height() - top - 0.8 * size))
    page.gen_content()
    document.save(saved)
    return lines, saved.getvalue()


@cache
def _engine() -> Any:
    from rapidocr import RapidOCR

    return RapidOCR(params={"Global.log_level": "critical"})
