"""The chat calls that the knowledge assets make, with sizes from the benchmarks."""

from resources.llm.names import is_small
from schemas.builds import Calls
from schemas.intake import Registration


def ontology(asked: Registration) -> Calls:
    return Calls(int(not is_small(asked.settings.model_for("knowledge"))), 450, 250)


def knowledge_graph(asked: Registration) -> Calls:
    is_capable = not is_small(asked.settings.model_for("knowledge"))
    return Calls((2 + asked.settings.sizes.key_questions // 3) * is_capable, 1_200, 400)
