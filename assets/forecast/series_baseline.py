"""Makes a question's baseline: what it asks of its series, and the statistical forecast of that."""

from assets.common.targets import read_target
from resources.storage.store import Store
from schemas.intake import Question
from schemas.series import Baseline, History


def make_baseline(question: Question, history: History, store: Store) -> Baseline:
    from assets.forecast.baseline.projection import project  # numpy is slow to import

    target = read_target(question, history)
    return Baseline(target=target, projection=project(history, target, question.as_of, store))
