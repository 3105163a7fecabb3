"""The chat calls that the report makes, with sizes from the benchmarks."""

from assets.publication.writing import actor_interviews, writer_tools
from resources.llm.names import is_small
from schemas.builds import Calls
from schemas.intake import Registration

FOR_A_SECTION = 2  # a draft and a critique; a revision adds one


def report_prose(asked: Registration) -> Calls:
    settings = asked.settings
    sections = settings.sizes.sections * (writer_tools.TURNS + FOR_A_SECTION) + 2 * FOR_A_SECTION
    calls = 2 + sections + 2 * actor_interviews.MOST * settings.simulate
    return Calls(calls * (not is_small(settings.model_for("report"))), 1_000, 200)


def report_translation(asked: Registration) -> Calls:
    return Calls((2 + asked.settings.sizes.sections // 2) * asked.settings.translate, 700, 700)
