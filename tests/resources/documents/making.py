"""Small documents in real formats, and what the product takes from them."""

import io
import zipfile
from datetime import date
from pathlib import Path

import docx
import openpyxl

from assets.intake.documents import store_documents
from assets.research.passages import cut_passages
from assets.research.sources import admit_sources
from resources.documents.extraction import Hints, extract
from schemas.intake import YES_NO, Question, Registration, Settings
from schemas.lanes import Lanes

AS_OF = date(2024, 3, 14)
# One memo, workbook and deck with hidden, struck-out and raised text, as LibreOffice saves them.
FILES = Path(__file__).with_name("files")


def text_of(data, suffix):
    return extract(data.encode() if isinstance(data, str) else data, Hints(suffix)).text


def passages_of(text):
    return [text[start:end] for start, end in cut_passages(text)]


def ledger_of(folder, store, assume_date=None, as_of=AS_OF):
    asked = Registration(
        question=Question(text="Will it?", options=YES_NO, as_of=as_of),
        settings=Settings(
            model="local", depth="quick", docs=[str(folder)], assume_date=assume_date
        ),
    )
    return admit_sources(store_documents(asked, store), Lanes(), as_of, store)


def workbook(*rows, edit=lambda sheet: None):
    book, data = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    edit(book.active)
    book.save(data)
    return data.getvalue()


def zipped(name, data):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as opened:
        opened.writestr(name, data)
    return archive.getvalue()


def pdf(*pages, info=""):
    """Each page is a list of (x, y from the top, text), or with a font size as well."""
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        None,
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
        f"<<{info}>>",
    ]
    for page in pages:
        drawn = "".join(
            f"BT /F {(*size, 10)[0]} Tf {x} {792 - y} Td ({text}) Tj ET\n"
            for x, y, text, *size in page
        )
        drawn = drawn or "100 100 400 600 re f\n"
        objects.append(f"<</Length {len(drawn)}>>\nstream\n{drawn}endstream")
        objects.append(
            "<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Resources<</Font<</F 3 0 R>>>>"
            f"/Contents {len(objects)} 0 R>>"
        )
    kids = " ".join(f"{number} 0 R" for number in range(6, len(objects) + 1, 2))
    objects[1] = f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>"
    text, table = "%PDF-1.4\n", "0000000000 65535 f \n"
    for number, body in enumerate(objects, start=1):
        table += f"{len(text):010} 00000 n \n"
        text += f"{number} 0 obj\n{body}\nendobj\n"
    size = len(objects) + 1
    trailer = f"trailer<</Size {size}/Root 1 0 R/Info 4 0 R>>\nstartxref\n{len(text)}\n%%EOF\n"
    return f"{text}xref\n0 {size}\n{table}{trailer}".encode("latin-1")


def column(lines, x=72, top=100):
    return [(x, top + 12 * number, line) for number, line in enumerate(lines)]


def word(build):
    document, data = docx.Document(), io.BytesIO()
    build(document)
    document.save(data)
    return data.getvalue()


def page(title, *paragraphs, head=""):
    body = "".join(f"<p>{paragraph}</p>" for paragraph in paragraphs)
    return (
        f"<!doctype html><html><head><title>{title}</title>{head}</head><body>"
        f"<nav><a href='/'>Home</a></nav><article><h1>{title}</h1>{body}</article></body></html>"
    )


def published(day, field="published"):
    return f'<meta property="article:{field}_time" content="{day}T09:00:00Z">'
