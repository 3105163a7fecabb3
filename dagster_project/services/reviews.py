"""The analyst's decisions and approvals, which the next run applies."""

from assets.engine import approvals
from assets.operations.decisions import decide
from dagster_project.services.defaults import home_of
from resources.config import Config
from resources.storage.key_folder import KeyFolder
from schemas.approvals import Gate
from schemas.base import Record
from schemas.ledgers import Decision
from schemas.requests import ReviewRequest


class Review(Record):
    key: str
    decisions: tuple[Decision, ...]


class Approved(Record):
    key: str
    gate: Gate


def review(request: ReviewRequest, config: Config | None = None) -> Review:
    """Records decisions on sources, claims, actors and checks. Gives all that the key has."""
    key_folder = decide(request, home_of(config))
    return Review(key=key_folder.key, decisions=key_folder.decisions())


def approve(
    key: str, gate: str | None = None, note: str | None = None, config: Config | None = None
) -> Approved:
    """Approves the gate at which a guided run is waiting, if it is the one named."""
    key_folder = KeyFolder.find(home_of(config), key)
    return Approved(key=key_folder.key, gate=approvals.approve(key_folder, gate, note).gate)
