"""Records each text that was extracted from a file, and the day that it was first seen.

Strikes, withdrawals and first sightings name a text by digest, and must survive a new extractor.
"""

from collections.abc import Sequence
from datetime import date

from resources.documents.extraction import Hints
from resources.storage.store import Store
from schemas.base import sha256

# Format 1 kept a file's text only in the cache, under this digest of its readers.
FORMAT_1_READERS = "34689990e6ee38ca6f05c50c3f32d653acad97cbabb5d2265ad8608f86a31f27"


def other_texts(data: bytes, hints: Hints, text: str, store: Store) -> tuple[str, ...]:
    """Returns the digests of earlier extractions of the same bytes, the oldest last."""
    file = sha256(data)
    known = store.recall("texts", file)
    if known is None:
        cache_key = [FORMAT_1_READERS, file, vars(hints) | {"charset": None}]
        cached = store.recall("extractions", cache_key)
        known = [cached["text"]] if cached and "text" in cached else []
    if text not in known:
        store.remember("texts", file, [text, *known], durable=False)
    return tuple(digest for digest in known if digest != text)


def first_seen(texts: Sequence[str], store: Store) -> date:
    today = date.today().isoformat()
    days = store.recall_or_compute("sightings", "first", texts, lambda new: [today] * len(new))
    return date.fromisoformat(min(days))
