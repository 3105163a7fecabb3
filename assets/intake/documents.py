"""Takes the user's documents into the store."""

from assets.common.as_of.cuts import as_it_stood
from resources.documents.folders import ReadDocument, check_count, read_documents
from resources.encoders import Encoders
from resources.storage.store import Store
from schemas.intake import Documents, Link, Registration


def store_documents(registration: Registration, store: Store) -> Documents:
    settings = registration.settings
    documents, links, skipped = [], {}, []
    for found in read_documents(settings.docs, settings.assume_date, store):
        if isinstance(found, ReadDocument):
            documents.append(
                as_it_stood(registration.question.as_of, found.document, Encoders(store))
            )
        elif isinstance(found, Link):
            links[found.url] = found
        else:
            skipped.append(found)
    check_count(len(documents) + len(links))
    return Documents(
        documents=tuple(documents), links=tuple(links.values()), skipped=tuple(skipped)
    )
