"""Estimates each research asset's chat calls, with sizes from benchmarks/hosted_run.py."""

from schemas.builds import Calls
from schemas.intake import SIZES, Registration
from schemas.lanes import LANES


def with_capable_model(registration: Registration) -> dict[str, Calls]:
    """By asset, assuming that no judge asks for a second draft."""
    sizes = registration.settings.sizes
    return {
        "research_plan": Calls(1, 600, 90 * sizes.key_questions),
        "lanes": Calls(len(LANES) * max(sizes.passes + 1, 3), 450, 50),
        "claims": Calls(sizes.key_questions, 850, 350),
        "contradictions": Calls(1, 700, 80),
        "actor_dossier": Calls(SIZES[registration.settings.depth].actors + 1, 1_900, 150),
        "research_report": Calls(2, 2_200 + 300 * sizes.key_questions, 500),
    }
