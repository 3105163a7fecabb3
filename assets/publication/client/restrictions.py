"""What the analyst has asked to keep from a client, beyond what the sealed pack itself says."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Restrictions:
    """The sets hold the ids of what was set aside or marked after the pack was sealed."""

    include_private: bool = False
    is_series_private: bool = False
    private_sources: frozenset[str] = frozenset()
    struck_sources: frozenset[str] = frozenset()
    rejected_claims: frozenset[str] = frozenset()
    dropped_actors: frozenset[str] = frozenset()
