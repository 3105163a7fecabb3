"""A client's pack: all but the documents, of which it keeps only the quoted passages.

The rest of each is blanked rather than cut, so that every offset holds. It has a seal of its own,
which names the seal of the whole pack.
"""

from collections.abc import Iterable

from assets.publication.layout.editions import editions_of
from assets.publication.layout.page import render_page
from assets.publication.receipts import seal_files
from resources.pack_files import PackFiles
from schemas.base import json_lines, sha256
from schemas.publication import FreezeReceipt
from schemas.research import Passage, Source


def client_files(whole: PackFiles, receipt: FreezeReceipt) -> dict[str, bytes]:
    files, passages = dict(whole.contents), whole.rows("evidence.jsonl", Passage)
    sources = []
    for source in whole.rows("sources.jsonl", Source):
        text = _only(p for p in passages if p.source_id == source.source_id).encode()
        files[source.text_path] = text
        sources.append(source.model_copy(update={"sha256": sha256(text)}))
    files["sources.jsonl"] = json_lines(sources)
    for edition in editions_of(PackFiles(files)).values():  # a page has the text around each quote
        files[f"{edition.name}.html"] = render_page(edition).encode()
    return seal_files(
        files,
        receipt.key,
        receipt.revision,
        receipt.content_digest,
        receipt.sealed_at,
        excerpt_of=receipt.excerpt_of or receipt.seal,
    )


def _only(passages: Iterable[Passage]) -> str:
    text = ""
    for passage in sorted(passages, key=lambda passage: passage.start):
        text = text.ljust(passage.start, "\n")
        text += passage.quote[len(text) - passage.start :]
    return text
