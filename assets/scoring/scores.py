"""Scores a ledger's settled forecasts, beside the base rate, the market and the user's odds."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from assets.scoring.ensembles import audit_ensemble
from assets.scoring.metrics import Graded, crps_of, each_score, track_record
from resources.storage.journal import Journal
from resources.storage.ledger import Ledger, Settled
from schemas.keys import id_of
from schemas.quantities import Distribution, as_number
from schemas.record import Entry, LedgerScores, ScoredForecast
from schemas.wording import count

PUBLISHED = "forecast"


def score_ledger(ledger: Ledger, journal: Journal[Entry]) -> LedgerScores:
    rows = sorted(ledger.settled(journal), key=lambda found: found.entry.key)
    published = [graded(s, PUBLISHED, _odds(s, "probability"), s.entry.distribution) for s in rows]
    record = track_record([*published, *(row for found in rows for row in _other_arms(found))])
    votes: dict[str, list[Graded]] = defaultdict(list)
    for found in rows:
        votes[found.entry.model] += [graded(found, *vote) for vote in found.entry.members.items()]
    forecasts = [
        ScoredForecast(
            key=found.entry.key,
            revision=found.entry.revision,
            outcome=found.scenario,
            brier=brier,
            log=log,
            crps=row.crps,
        )
        for found, row, (brier, log) in zip(rows, published, each_score(published), strict=True)
    ]
    return LedgerScores(
        **record.model_dump(exclude={"ensembles", "warnings"}),
        ensembles=[audit_ensemble(model, cast) for model, cast in votes.items()],
        warnings=(*record.warnings, *_unscored(ledger, journal, len(rows))),
        forecasts=forecasts,
    )


def graded(
    found: Settled, arm: str, odds: Sequence[float], spread: Distribution | None = None
) -> Graded:
    entry, value = found.entry, found.outcome.value
    crps = round(crps_of(spread, as_number(value)), 6) if spread and value is not None else None
    unit = "days" if entry.question.kind == "date" else entry.unit or "no unit"
    happened = entry.names.index(found.scenario)
    return Graded(id_of(entry.key), entry.key, arm, odds, happened, crps, unit)


def _other_arms(found: Settled) -> Iterator[Graded]:
    own = found.own
    if own and own.distribution:  # the bands may have changed since
        yield graded(found, "you", own.distribution.bands(found.entry.edges), own.distribution)
    elif own and own.probabilities.keys() == set(found.entry.names):
        odds = [own.probabilities[name] for name in found.entry.names]
        yield graded(found, "you", odds, own.distribution)
    stages = {"outside view": "outside_view"}
    if found.entry.matches:
        stages |= {"without the market": "without_market", "market": "market"}
    for arm, stage in stages.items():
        if None not in (odds := _odds(found, stage)):
            yield graded(found, arm, odds)


def _odds(found: Settled, name: str) -> list[float]:
    return [getattr(scenario, name) for scenario in found.entry.scenarios]


def _unscored(ledger: Ledger, journal: Journal[Entry], scored: int) -> list[str]:
    keys = {entry.key for entry in journal.rows()}
    resolved = sum(k in keys and bool(o.scenario) for k, o in ledger.standing_outcomes().items())
    if resolved <= scored:
        return []
    return [
        f"Not scored: {count(resolved - scored, 'key')} with no revision on that outcome that was "
        "sealed before it was known."
    ]
