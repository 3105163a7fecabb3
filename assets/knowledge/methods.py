"""Chooses how the graph is made: by a capable chat model, or without one for the small model."""

from collections.abc import Callable
from dataclasses import dataclass

from assets.knowledge import extraction, ontology
from resources.llm.chat import Chat
from resources.llm.names import is_small
from schemas.builds import Calls
from schemas.intake import Question, Registration
from schemas.knowledge import Ontology


@dataclass(frozen=True)
class Methods:
    """The steps that depend on the model. The small model's never use the chat they are given."""

    ontology: Callable[[Question, Chat], Ontology]
    extract: extraction.Extractor
    likely_calls: Callable[[Registration], dict[str, Calls]]


def _capable_calls(registration: Registration) -> dict[str, Calls]:
    """Estimates each asset's chat calls, with sizes from the benchmarks."""
    batches = extraction.MAX_PASSAGES // extraction.BATCH_SIZE
    return {"ontology": Calls(1, 450, 250), "knowledge_graph": Calls(batches, 1_200, 400)}


CAPABLE = Methods(ontology.design_ontology, extraction.extract_facts, _capable_calls)
SMALL = Methods(ontology.standard_ontology, extraction.extract_names, lambda registration: {})


def methods_for(model: str) -> Methods:
    return SMALL if is_small(model) else CAPABLE


def calls_of(asset: str, registration: Registration) -> Calls:
    methods = methods_for(registration.settings.model_for("knowledge"))
    return methods.likely_calls(registration).get(asset, Calls(0, 0, 0))
