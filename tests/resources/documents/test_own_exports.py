"""A Word export is known by its seal, even after an analyst has edited it."""

import docx
import pytest

from resources.documents import own_exports
from resources.documents.folders import read_documents
from tests.assets.publication.test_exports import exported


@pytest.mark.parametrize("kept", ["body", "footer", "neither"])
def test_an_edited_word_export_is_skipped_while_it_has_either_seal(returning_user, tmp_path, kept):
    document = docx.Document(exported(returning_user, "docx", "brief.docx"))
    for place, part in {"body": document, "footer": document.sections[0].footer}.items():
        (seal,) = [paragraph for paragraph in part.paragraphs if "Seal" in paragraph.text]
        if place != kept:
            seal.clear()
    (folder := tmp_path / "edited").mkdir()
    document.save(folder / "notes.docx")
    (found,) = read_documents([str(folder)])
    assert getattr(found, "cause", None) == (None if kept == "neither" else own_exports.CAUSE)
