"""Time and memory to read a long PDF and long tables, and how they grow at ten times the size."""

import json
import sys
import tempfile
from collections.abc import Callable
from datetime import date, timedelta
from pathlib import Path

import openpyxl
import pypdfium2

from benchmarks.measure import FORECASTLE, SHARED, measured


def write_pdf(path: Path, pages: int) -> None:
    """Of the Federal Register's pages of three columns, over and over."""
    source = pypdfium2.PdfDocument(SHARED / "documents" / "federal-register-2020-17221.pdf")
    document = pypdfium2.PdfDocument.new()
    document.import_pages(source, [number % 6 for number in range(pages)])
    document.save(path)


def rows_of(count: int) -> list[list[object]]:
    days = (date(1990, 1, 1) + timedelta(days=number // 20) for number in range(count))
    rows = ([day, f"Port {n % 20}", n % 977, n / 8] for n, day in enumerate(days))
    return [["day", "port", "ships", "tonnes"], *rows]


def write_csv(path: Path, rows: int) -> None:
    path.write_text("".join(",".join(map(str, row)) + "\n" for row in rows_of(rows)))


def write_xlsx(path: Path, rows: int) -> None:
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    for row in rows_of(rows):
        sheet.append(row)
    book.save(path)


CASES: dict[str, tuple[Callable[[Path, int], None], int]] = {
    "pdf": (write_pdf, 50),
    "csv": (write_csv, 20_000),
    "xlsx": (write_xlsx, 10_000),
}


def measure(command: list[str | Path]) -> dict[str, dict[str, float]]:
    figures = {}
    with tempfile.TemporaryDirectory() as folder:
        for suffix, (write, small) in CASES.items():
            for size in (small, 10 * small):
                write(path := Path(folder, f"{size}.{suffix}"), size)
                run = measured([*command, "read", path, "--json"], {})
                figures[path.name] = {"seconds": round(run.seconds, 1), "gb": round(run.peak_gb, 2)}
    return figures


if __name__ == "__main__":
    print(json.dumps(measure([*sys.argv[1:]] or [FORECASTLE]), indent=2))
