"""Ledger rows, made without a run."""

import random
from datetime import UTC, date, datetime, timedelta

from schemas.forecast import ScenarioForecast
from schemas.intake import YES_NO, Question
from schemas.record import Entry, Outcome

DAY = date(2025, 1, 1)


def noon(day):
    return datetime(day.year, day.month, day.day, 12, tzinfo=UTC)


def entry(name="q", yes=0.7, as_of=DAY, revision=1, sealed=None, **fields):
    same = ("probability", "lowest_draw", "highest_draw", "from_evidence", "without_market")
    scenarios = [
        ScenarioForecast(
            name=option,
            resolution_criteria="-",
            outside_view=None,
            market=None,
            **dict.fromkeys(same, p),
        )
        for option, p in zip(YES_NO, (yes, round(1 - yes, 2)), strict=True)
    ]
    usual = {"resolves": as_of + timedelta(10), "model": "standin", "members": {}, "matches": ()}
    return Entry(
        key=f"{name}@{as_of}",
        revision=revision,
        sealed_at=noon(sealed or as_of),
        seal="0" * 64,
        question=Question(text="Will the motion pass?", options=YES_NO, as_of=as_of),
        scenarios=scenarios,
        distribution=None,
        edges=(),
        unit=None,
        **usual | fields,
    )


def outcome(row, scenario):
    moment = noon(row.resolves)
    return Outcome(key=row.key, scenario=scenario, known_at=moment, recorded_at=moment, by="user")


def fill(ledger, number, said, happens, journal=None, start=DAY):
    """A question a day, on which the model says `said` of the answer that `happens` that often."""
    chance, rows, outcomes = random.Random(1), [], []
    for n in range(number):
        favoured, other = chance.sample(YES_NO, 2)
        yes = said if favoured == "yes" else round(1 - said, 2)
        rows.append(entry(f"q{n}", yes, start + timedelta(n)))
        is_right = int((n + 1) * happens) > int(n * happens)
        outcomes.append(outcome(rows[-1], favoured if is_right else other))
    (journal or ledger.live).append(*rows)
    ledger.outcomes.append(*outcomes)
