"""Chooses how the actors are played: by a capable chat model, or by rules for the small model."""

from collections.abc import Callable
from dataclasses import dataclass

from assets.simulation import commitments
from assets.simulation.policies import SeededPolicy, ToolCaller
from resources.llm.names import is_small
from schemas.base import Disclosure
from schemas.builds import Calls
from schemas.disclosures import disclosure
from schemas.intake import Registration


@dataclass(frozen=True)
class Methods:
    """`likely_calls` estimates the chat calls from the numbers of turns and rounds."""

    policy: type[ToolCaller | SeededPolicy]
    reader: type[commitments.CommitmentReader]
    likely_calls: Callable[[int, int], Calls]
    disclosures: tuple[Disclosure, ...] = ()


CAPABLE = Methods(
    policy=ToolCaller,
    reader=commitments.ModelReader,
    likely_calls=lambda turns, rounds: Calls(turns + rounds, 1_000, 100),
)
SMALL = Methods(
    policy=SeededPolicy,
    reader=commitments.NliReader,
    likely_calls=lambda turns, rounds: Calls(turns // 2, 140, 40),  # only to word some posts
    disclosures=(disclosure("actions_by_chance"), disclosure("commitments_by_wording")),
)


def methods_for(model: str) -> Methods:
    return SMALL if is_small(model) else CAPABLE


def likely_calls(registration: Registration) -> Calls:
    settings = registration.settings
    rounds = settings.sizes.rounds * settings.seeds if settings.simulates else 0
    turns = max(settings.sizes.actors, 2) * rounds
    return methods_for(settings.model_for("simulation")).likely_calls(turns, rounds)
