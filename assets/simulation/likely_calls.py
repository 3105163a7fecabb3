"""The chat calls that the simulation makes, with sizes from the benchmarks."""

from resources.llm.names import is_small
from schemas.builds import Calls
from schemas.intake import Registration


def simulation_run(asked: Registration) -> Calls:
    settings = asked.settings
    rounds = settings.sizes.rounds * settings.seeds * settings.simulate
    turns = max(settings.sizes.actors, 2) * rounds
    if is_small(settings.model_for("simulation")):  # it is called only to write
        return Calls(turns * 2 // 3, input_tokens=140, output_tokens=40)
    return Calls(turns + rounds, input_tokens=1_200, output_tokens=100)
