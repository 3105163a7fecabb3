"""Estimates each research asset's chat calls, with sizes from benchmarks/hosted_run.py."""

import math

from assets.research.actors.dossier import ACTORS_PER_CALL
from assets.research.reading.sections import BATCH_TOKENS
from schemas.builds import Calls
from schemas.intake import Registration
from schemas.lanes import LANES


def with_capable_model(registration: Registration) -> dict[str, Calls]:
    """By asset, assuming that the sources fill the reading budget and nothing is redrafted."""
    sizes = registration.settings.sizes
    batches = sizes.reading_tokens // BATCH_TOKENS * 3 // 2 + 3  # and those of the searches
    profiles = math.ceil(sizes.actors / ACTORS_PER_CALL)
    return {
        "research_plan": Calls(1, 600, 90 * sizes.key_questions),
        "lanes": Calls(len(LANES) * sizes.passes, 450, 50),
        "evidence": Calls(batches + 1, (sizes.reading_tokens * 4 // 3 + 3_000) // batches, 400),
        "actor_lane": Calls(1, 400 * sizes.actors, 70 * sizes.actors),
        "claims": Calls(sizes.key_questions, 1_100, 350),
        "claim_reviews": Calls(1, 600, 80),
        "contradictions": Calls(1, 500, 80),
        "actor_dossier": Calls(profiles + 1, 1_200 * sizes.actors // (profiles + 1), 350),
        "research_report": Calls(2, 2_200 + 300 * sizes.key_questions, 500),
    }
