"""E-mail, scans and other languages, from the file to the report."""

import io
from difflib import SequenceMatcher
from email.message import EmailMessage
from pathlib import Path

import pypdfium2
import pytest
import typst
from PIL import Image

from resources import encoders
from resources.documents.decoding import Unreadable
from resources.documents.extraction import Hints, extract
from resources.documents.folders import read_documents
from resources.documents.formats import ocr, pdf
from tests.resources.documents.making import ledger_of, passages_of, word
from tests.support import KEY, read_jsonl

SCANNED = (
    "Microsoft expects to complete its acquisition of Activision Blizzard by 18 October 2023, "
    "and will pay a fee of 4.5 billion dollars if it does not."
)
GERMAN = (
    "Die britische Behörde wird die Übernahme von Activision Blizzard durch Microsoft "
    "voraussichtlich vor dem 18. Oktober genehmigen, sagte ein Sprecher am Dienstag."
)


def scan(source, kind):
    page = pypdfium2.PdfDocument(typst.compile(f"#set page(height: 8cm)\n{source}".encode()))[0]
    page.render(scale=2).to_pil().rotate(0.3, fillcolor="white").save(data := io.BytesIO(), kind)
    return data.getvalue()


def message(subtype="plain", body="The board meets on Friday. Café at 9."):
    mail = EmailMessage()
    mail["From"], mail["Subject"] = "Ann Lée <ann@example.org>", "Board papers"
    mail["Date"] = "Mon, 4 Mar 2024 23:30:00 -0800"
    mail.set_content(body, subtype=subtype, charset="latin-1")
    return mail


@pytest.mark.parametrize(
    "mail", [message(), message("html", "<p>The board meets on <s>Monday</s> Friday. Café at 9.")]
)
def test_a_message_has_its_sender_and_date_and_is_private(tmp_path, mail):
    (tmp_path / "a.eml").write_bytes(bytes(mail))
    ((document, text),) = read_documents([str(tmp_path)])
    assert (document.title, document.author) == ("Board papers", "Ann Lée")
    assert (str(document.published), document.is_private) == ("2024-03-04", True)
    assert text == "The board meets on Friday. Café at 9."


def test_each_attachment_is_a_document_or_has_a_cause(tmp_path, user):
    mail, memo = message(), word(lambda document: document.add_paragraph("We will sell."))
    for name, data in (("memo.docx", memo), ("tool.exe", b"MZ")):
        mail.add_attachment(data, "application", "octet-stream", filename=name)
    mail.add_attachment(message(body="An earlier message."))
    (tmp_path / "a.eml").write_bytes(bytes(mail))
    memo, tool, earlier = user.json("read", tmp_path / "a.eml")["attachments"]
    assert (memo["text"], memo["published"], memo["is_private"]) == (
        "We will sell.\n",
        "2024-03-04",
        True,
    )
    assert (tool["name"], tool["cause"][:12]) == ("a.eml/tool.exe", "is not a PDF")
    assert earlier["text"] == "An earlier message."


def test_an_attachment_is_private_even_if_it_has_an_address(tmp_path):
    mail = message()
    mail.add_attachment("URL: https://wiki.example.org/deal\n\nWe will sell.", filename="a.txt")
    (tmp_path / "a.eml").write_bytes(bytes(mail))
    assert [found.document.is_private for found in read_documents([str(tmp_path)])] == [True, True]


@pytest.mark.parametrize(("label", "encoding"), [("", "utf-8"), ("; charset=iso-8859-1", "cp1252")])
def test_a_messages_signs_survive_a_missing_or_loose_label(label, encoding):
    data = f"Content-Type: text/plain{label}\n\n€40m, –3%".encode(encoding)
    assert extract(data, Hints(".eml")).text == "€40m, –3%"


def test_a_picture_of_two_columns_is_read_column_by_column():
    left, right = (
        "The council met on Monday to discuss the bridge. " * 4,
        "A ferry will run for six weeks. " * 6,
    )
    found = extract(
        scan(f"#columns(2, gutter: 1cm)[{left}#colbreak(){right}]", "PNG"), Hints(".png")
    )
    assert SequenceMatcher(None, found.text.split(), (left + right).split()).ratio() > 0.9
    assert found.ocr_pages == (1,)


@pytest.mark.parametrize(("kind", "suffix"), [("PDF", ".pdf"), ("PNG", ".png")])
def test_without_the_extra_a_scan_says_how_to_install_it(monkeypatch, store, kind, suffix):
    data = scan(SCANNED, kind)
    with monkeypatch.context() as patched:
        patched.setattr(ocr, "is_installed", lambda: False)
        with pytest.raises(Unreadable, match=r"pip install '\.\[ocr\]'"):
            extract(data, Hints(suffix), store)
    assert passages_of(extract(data, Hints(suffix), store).text) == [SCANNED]


def test_too_many_scanned_pages_are_refused_before_any_is_read(monkeypatch):
    monkeypatch.setattr(pdf, "MAX_SCANNED_PAGES", 2)
    monkeypatch.setattr(ocr, "recognise", None)
    page = Image.new("L", (50, 50))
    page.save(data := io.BytesIO(), "PDF", save_all=True, append_images=[page] * 2)
    with pytest.raises(Unreadable, match="limit of 2 scanned pages"):
        extract(data.getvalue(), Hints(".pdf"))


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Zarząd ogłosił, że sprzedaż zakończy się w czerwcu. Załoga jest przeciw.", "cp1250"),
        ("Совет объявил, что продажа завершится в июне. Рабочие против.", "koi8-r"),
        ("Yönetim satışın haziranda tamamlanacağını açıkladı. İşçiler karşı çıkıyor.", "cp1254"),
        ("公司宣布六月完成出售。", "gbk"),
    ],
)
def test_a_short_note_in_a_legacy_encoding_is_read_and_disclosed(tmp_path, store, text, encoding):
    (folder := tmp_path / "docs").mkdir()
    (folder / "2024-03-01.txt").write_bytes(text.encode(encoding))
    ledger = ledger_of(folder, store)
    assert store.text(ledger.sources[0].sha256) == text
    assert any("not UTF-8" in note.text for note in ledger.disclosures)


@pytest.mark.slow
def test_scans_and_german_reach_the_report_marked_and_as_they_are(user, monkeypatch):
    (user.notes / "scan-2023-08-30.pdf").write_bytes(scan(SCANNED, "PDF"))
    (user.notes / "german.md").write_text(f"Datum: 29. August 2023\n\n{GERMAN}")
    (user.notes / "later.md").write_text("Date: 2023-10-13\n\nThe deal has closed.")
    (user.notes / "undated.md").write_text("The deal is likely.")
    used, read_each = set(), encoders.Encoders._cached_batches
    monkeypatch.setattr(
        encoders.Encoders,
        "_cached_batches",
        lambda self, model, *rest: used.add(model) or read_each(self, model, *rest),
    )
    pack = Path(user.ask("--no-simulation")["pack"])
    evidence = {row["quote"]: row for row in read_jsonl(pack / "evidence.jsonl")}
    assert [quote for quote, row in evidence.items() if row.get("is_ocr")] == [SCANNED]
    assert GERMAN in evidence
    assert {
        encoders.MULTILINGUAL[encoders.EMBEDDER],
        encoders.MULTILINGUAL[encoders.RERANKER],
    } <= used
    assert "Multilingual models" in (pack / "report.md").read_text()
    client = Path(user.json("export", KEY, "--format", "client")["out"])
    assert all("Read by OCR" in (folder / "report.html").read_text() for folder in (pack, client))
    assert "read by OCR" in user.cli("why", KEY).stdout

    listed = {row["name"]: row for row in user.json("show", KEY, "sources")}
    assert set(listed) == {path.name for path in user.notes.iterdir()}
    assert (listed["german.md"]["published"], listed["german.md"]["used"]) == ("2023-08-29", True)
    assert listed["scan-2023-08-30.pdf"]["dated_by"] == "file name"
    assert "after the as-of date" in listed["later.md"]["cause"]
    assert "Not used:  it has no date" in user.cli("show", KEY, "sources").stdout
