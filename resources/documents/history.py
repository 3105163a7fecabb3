"""What a home remembers of a file: the texts that were taken from it, and when it first saw it.

A strike, a withdrawal and a first sighting all name a text, and must outlast a change of reader.
"""

from collections.abc import Sequence
from datetime import date

from resources.documents.extraction import Hints
from resources.storage.store import Store
from schemas.base import sha256

# Format 1 kept a file's text only in the cache, under this digest of its readers.
FORMAT_1_READERS = "34689990e6ee38ca6f05c50c3f32d653acad97cbabb5d2265ad8608f86a31f27"


def other_texts(data: bytes, hints: Hints, text: str, store: Store) -> tuple[str, ...]:
    """The digests of what earlier readers took from the same bytes, the oldest last."""
    file = sha256(data)
    known = store.recall("texts", file)
    if known is None:
        cached = store.recall(
            "extractions", [FORMAT_1_READERS, file, vars(hints) | {"charset": None}]
        )
        known = [cached["text"]] if cached and "text" in cached else []
    if text not in known:
        store.remember("texts", file, [text, *known], durable=False)
    return tuple(digest for digest in known if digest != text)


def first_seen(texts: Sequence[str], store: Store) -> date:
    today = date.today().isoformat()
    days = store.recall_or_compute("sightings", "first", texts, lambda new: [today] * len(new))
    return date.fromisoformat(min(days))
