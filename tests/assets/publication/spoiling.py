"""Edits a good report, and gives the checks that it then fails."""

import re

from assets.publication.auditing.audit import audit_publication
from assets.publication.layout.editions import editions_of
from assets.publication.layout.page import render_page
from resources.encoders import Encoders
from resources.storage.pack_files import PackFiles


def failed_checks(files, store):
    failures = audit_publication(files, Encoders(store)).failures
    assert all(check.next_action for check in failures)
    return {check.name for check in failures}


def spoilt(files, pattern, replacement, language=None):
    """The page is made again, so that it agrees with the Markdown."""
    contents = dict(files.contents)
    editions = editions_of(PackFiles(contents))
    edition = editions[language or next(iter(editions))]
    markdown, edits = re.subn(pattern, replacement, edition.markdown, count=1)
    assert edits
    contents[f"{edition.name}.md"] = markdown.encode()
    contents[f"{edition.name}.html"] = render_page(edition).encode()
    return PackFiles(contents)
