"""The chat calls that the research assets make, with sizes from benchmarks/hosted_run.py.

They allow for no second draft.
"""

from resources.llm.names import is_small
from schemas.builds import Calls
from schemas.intake import SIZES, Registration
from schemas.lanes import LANES


def research_plan(asked: Registration) -> Calls:
    return _calls(asked, 1, 600, 90 * asked.settings.sizes.key_questions)


def lanes(asked: Registration) -> Calls:
    return _calls(asked, len(LANES) * max(asked.settings.sizes.passes + 1, 3), 450, 50)


def claims(asked: Registration) -> Calls:
    return _calls(asked, asked.settings.sizes.key_questions, 850, 350)


def contradictions(asked: Registration) -> Calls:
    return _calls(asked, 1, 700, 80)


def actor_dossier(asked: Registration) -> Calls:
    return _calls(asked, SIZES[asked.settings.depth].actors + 1, 1_900, 150)


def research_report(asked: Registration) -> Calls:
    return _calls(asked, 2, 2_200 + 300 * asked.settings.sizes.key_questions, 500)


def _calls(asked: Registration, number: int, input_tokens: int, output_tokens: int) -> Calls:
    is_capable = not is_small(asked.settings.model_for("research"))
    return Calls(number * is_capable, input_tokens, output_tokens)
