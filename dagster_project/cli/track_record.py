"""A track record as lines of text."""

from collections.abc import Iterator

from dagster_project.cli.console import table
from schemas.record import TrackRecord
from schemas.wording import count


def record_lines(title: str, record: TrackRecord) -> Iterator[str]:
    """A table of each arm's scores. It has only the first arm's differences; the JSON has all."""
    first = record.arms[0]
    gaps = {d.against: str(d.brier) for d in record.differences if d.arm == first.arm}
    yield f"{title}: {count(first.forecasts, 'forecast')} on {count(first.questions, 'question')}"
    difference = f"Brier of {first.arm}, less this" if gaps else ""
    yield from table(
        ["", "Forecasts", "Brier (95%)", "Log (95%)", difference],
        [
            [a.arm, f"{a.forecasts:,}", str(a.brier), str(a.log), gaps.get(a.arm, "")]
            for a in record.arms
        ],
        indent=2,
    )
    for arm in record.arms:
        yield from (f"  CRPS of {arm.arm}, in {unit}: {crps}" for unit, crps in arm.crps.items())
    for audit in (each for each in record.ensembles if len(each.members) > 1):
        worth = (
            f"errors correlate at {audit.error_correlation}, so they are worth "
            f"{audit.effective_votes} votes"
            if audit.effective_votes
            else "too few outcomes to compare their errors"
        )
        yield f"  {audit.model} has {count(len(audit.members), 'member')}: {worth}"
        yield from (
            f"    {m.member}: Brier {m.brier:.3f}, right {m.accuracy:.0%} of the time"
            for m in audit.members
        )
    yield from (f"  Warning: {warning}" for warning in record.warnings)
    yield ""
