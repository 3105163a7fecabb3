"""Reads the user's documents into the store, cut to what was known on the as-of date."""

from assets.common.as_of.cuts import cut_to_as_of
from resources.documents.folders import ReadDocument, check_count, read_documents
from resources.encoders import Encoders
from resources.storage.store import Store
from schemas.intake import Documents, Link, Registration


def store_documents(registration: Registration, store: Store) -> Documents:
    settings, as_of = registration.settings, registration.question.as_of
    documents, links, skipped = [], {}, []
    for found in read_documents(settings.docs, settings.assume_date, store):
        if isinstance(found, ReadDocument):
            documents.append(cut_to_as_of(as_of, found.document, Encoders(store)))
        elif isinstance(found, Link):
            links[found.url] = found
        else:
            skipped.append(found)
    check_count(len(documents) + len(links))
    return Documents(documents=documents, links=tuple(links.values()), skipped=skipped)
