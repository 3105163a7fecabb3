"""The four gates of a guided run."""

from datetime import datetime
from typing import Literal

from pydantic import Field

from schemas.base import Digest, Stored

Gate = Literal["plan", "evidence", "design", "clearance"]

# In order, each with the assets whose bytes it approves.
GATES: dict[Gate, tuple[str, ...]] = {
    "plan": ("research_plan",),
    "evidence": ("research_gate",),
    "design": ("scenarios", "simulation_config"),
    "clearance": ("publication_audit",),
}


class Approval(Stored):
    gate: Gate
    by: Literal["person", "policy"]
    bound_to: dict[str, Digest] = Field(description="Its own assets, and those of the gates before")
    at: datetime | None = None
    note: str | None = None


class Approvals(Stored):
    gates: tuple[Approval, ...]
