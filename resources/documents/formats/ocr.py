"""Optical character recognition (OCR) of scanned pages, run locally with RapidOCR."""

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
    """Returns the lines of text, and a placeholder PDF of them for liteparse to lay out."""
    import pypdfium2
    from pypdfium2 import raw

    result, scale = _engine()(image.convert("RGB")), PAGE_WIDTH / image.width
    boxes = [(b.min(0) * scale, b.max(0) * scale) for b in result.boxes] if result.txts else []
    median_height = median([float(high[1] - low[1]) for low, high in boxes] or [0])
    lines = []
    document, pdf = pypdfium2.PdfDocument.new(), io.BytesIO()
    page = document.new_page(PAGE_WIDTH, image.height * scale)
    for text, (low, high) in zip(result.txts or (), boxes, strict=True):
        height = float(high[1] - low[1])
        size = 0.8 * (median_height if height < 1.5 * median_height else height)
        left, width = float(low[0]), float(high[0] - low[0])
        top = float(low[1] + high[1] - size) / 2
        lines.append(TextItem(text, left, top, width, size))
        text_object = pypdfium2.PdfObject(raw.FPDFPageObj_NewTextObj(document, b"Helvetica", size))
        letters = [ord(letter) if letter.isascii() else ord("x") for letter in text]
        raw.FPDFText_SetText(text_object, (ctypes.c_ushort * (len(letters) + 1))(*letters))
        page.insert_obj(text_object)
        stretch = pypdfium2.PdfMatrix().scale(width / max(1, text_object.get_bounds()[2]), 1)
        text_object.transform(stretch.translate(left, page.get_height() - top - 0.8 * size))
    page.gen_content()
    document.save(pdf)
    return lines, pdf.getvalue()


@cache
def _engine() -> Any:
    from rapidocr import RapidOCR

    return RapidOCR(params={"Global.log_level": "critical"})
