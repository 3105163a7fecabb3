"""The sources that the user has excluded: struck from this key, or withdrawn from every key."""

from collections.abc import Sequence
from dataclasses import dataclass

from resources.web.addresses import canonical_address
from schemas.base import content_id
from schemas.intake import Document
from schemas.ledgers import Decision
from schemas.research import Source, Strike, Withdrawal


@dataclass(frozen=True)
class Exclusions:
    decisions: Sequence[Decision] = ()
    withdrawals: Sequence[Withdrawal] = ()

    def strike_of(self, source: Source) -> Strike | None:
        about = source.model_dump(include={"source_id", "title", "url"})
        for decision in {decision.subject: decision for decision in self.decisions}.values():
            is_about_it = decision.subject == source.source_id or decision.text in source.texts
            if decision.status == "struck" and is_about_it:
                return Strike(**about | {"source_id": decision.subject}, reason=decision.reason)
        for withdrawal in self.withdrawals:
            if withdrawal.covers(source):
                return Strike(**about, reason=withdrawal.reason, withdrawal=withdrawal.digest)
        return None

    def cover(self, document: Document) -> bool:
        """Whether the source that the document would be is excluded."""
        source_id = source_id_of(document)
        described = document.model_dump(include=set(Source.model_fields))
        source = Source(source_id=source_id, text_path=f"sources/{source_id}.txt", **described)
        return self.strike_of(source) is not None


def address_of(document: Document) -> str:
    return canonical_address(document.url) if document.url else document.name


def source_id_of(document: Document) -> str:
    """An id follows the address, so that it survives an edit to the text."""
    return content_id("src", address_of(document))
