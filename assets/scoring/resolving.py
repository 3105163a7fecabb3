"""Records outcomes, from the user and from matched markets."""

from datetime import UTC, date, datetime, time
from typing import Any

from resources.ledger import Ledger, band_of
from resources.markets.client import Markets
from resources.text.amounts import parse_quantity
from resources.web.transport import Failure
from schemas.intake import option_named
from schemas.keys import id_of
from schemas.markets import Match
from schemas.quantities import Quantity, as_number
from schemas.record import Entry, Outcome
from schemas.stops import BadInput


def entry_of(key: str, ledger: Ledger) -> Entry:
    if entry := ledger.latest_entries().get(key):
        return entry
    raise BadInput(
        f"The ledger has no sealed forecast with the key {key}.",
        "See `forecastle status` for the keys, and seal it with `forecastle run`.",
    )


def resolve(
    key: str, answer: str | None, known_on: date | None, reason: str | None, ledger: Ledger
) -> list[Outcome]:
    """No answer annuls. The question's other dates, on the same terms, are settled with it."""
    entry, now = entry_of(key, ledger), datetime.now(UTC)
    scenario, value = (None, None) if answer is None else read_answer(answer, entry)
    if known_on and not entry.question.as_of <= known_on <= date.today():
        raise BadInput(
            f"The outcome cannot have been known on {known_on}.",
            f"Give --on a date from {entry.question.as_of} to today.",
        )
    standing = ledger.standing_outcomes()
    by_then = min(now, datetime.combine(known_on or entry.resolves, time.max, UTC))
    known_at = standing[key].known_at if key in standing and not known_on else by_then
    told: dict[str, Any] = {"scenario": scenario, "value": value, "known_at": known_at}
    rows = [
        Outcome(key=other.key, recorded_at=now, by="user", reason=reason, **told)
        for other in ledger.latest_entries().values()
        if _terms(other) == _terms(entry)
    ]
    ledger.outcomes.append(
        *(
            r
            for r in rows
            if r.key not in standing or standing[r.key].model_dump(include=set(told)) != told
        )
    )
    return rows


def read_answer(answer: str, entry: Entry) -> tuple[str, Quantity | None]:
    if not entry.edges or option_named(answer, entry.names):
        return scenario_named(answer, entry), None
    if entry.question.kind == "date" and answer.casefold() == "never":
        return entry.names[-1], None
    value = parse_quantity(answer, is_date=entry.question.kind == "date")
    return band_of(as_number(value), entry), value


def scenario_named(text: str, entry: Entry) -> str:
    if name := option_named(text, entry.names):
        return name
    raise BadInput(
        f"{text!r} is not an outcome of {entry.key}.",
        f"Give one of: {', '.join(map(repr, entry.names))}.",
    )


def poll_markets(ledger: Ledger, markets: Markets) -> tuple[list[Outcome], list[str]]:
    """The outcomes that it recorded, and the failures. A key with any outcome is left alone."""
    recorded, failures = [], []
    for entry in ledger.unresolved():
        for match in entry.matches:
            try:
                outcome = _outcome_by(match, entry, markets)
            except Failure as failure:
                failures.append(f"{match.market.exchange.title()} {failure}.")
                continue
            if outcome and entry.key not in ledger.standing_outcomes():
                ledger.outcomes.append(outcome)
                recorded.append(outcome)
                break
    return recorded, list(dict.fromkeys(failures))


def _outcome_by(match: Match, entry: Entry, markets: Markets) -> Outcome | None:
    """A "no" settles the question only if it leaves one scenario."""
    if not (settlement := markets.settlement(match.market)):
        return None
    left = [name for name in entry.names if (name == match.scenario) == settlement.is_yes]
    if len(left) != 1:
        return None
    now = datetime.now(UTC)
    return Outcome(
        key=entry.key,
        scenario=left[0],
        known_at=min(now, settlement.at or now, datetime.combine(entry.resolves, time.max, UTC)),
        recorded_at=now,
        by=match.market.exchange,
        reason=match.market.url,
    )


def _terms(entry: Entry) -> object:
    return id_of(entry.key), entry.resolves, None if entry.edges else entry.names
