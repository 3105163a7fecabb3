"""Scores an ensemble's members, and how alike they err: those who err alike are one vote."""

from collections.abc import Sequence

from assets.scoring.metrics import Graded, loaded
from schemas.record import EnsembleAudit, MemberScore

FEWEST_FORECASTS = 3

# A tie for the likeliest scenario earns its share of a hit.
MEMBERS = """
SELECT arm, count(*), round(avg(brier), 6), round(avg(
    (odds[happened + 1] = list_max(odds))::INTEGER
    / len(list_filter(odds, lambda stated: stated = list_max(odds)))), 6)
FROM graded GROUP BY arm ORDER BY arm
"""
CORRELATION = f"""
WITH errors AS (
    SELECT arm, item, place, stated - (place = happened + 1)::INTEGER AS error
    FROM (SELECT *, unnest(odds) AS stated, generate_subscripts(odds, 1) AS place FROM graded))
SELECT avg(likeness) FROM (
    SELECT corr(a.error, b.error) AS likeness
    FROM errors a JOIN errors b ON a.item = b.item AND a.place = b.place AND a.arm < b.arm
    GROUP BY a.arm, b.arm HAVING count(DISTINCT a.item) >= {FEWEST_FORECASTS})
WHERE isfinite(likeness)
"""


def audit_ensemble(model: str, votes: Sequence[Graded]) -> EnsembleAudit:
    """Audits one model's votes. Each vote's `arm` is the member that cast it."""
    with loaded(votes) as database:
        scores = database.sql(MEMBERS).fetchall()
        ((correlation,),) = database.sql(CORRELATION).fetchall()
    voters, effective = len(scores), None
    if correlation is not None:
        effective = round(voters / (1 + (voters - 1) * max(correlation, 0)), 2)
    return EnsembleAudit(
        model=model,
        members=[
            MemberScore(member=member, forecasts=forecasts, brier=brier, accuracy=accuracy)
            for member, forecasts, brier, accuracy in scores
        ],
        error_correlation=None if correlation is None else round(correlation, 3),
        effective_votes=effective,
    )
