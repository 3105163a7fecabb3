"""The home's ledgers of forecasts and outcomes, and the queries on them."""

from bisect import bisect_right
from collections import defaultdict
from dataclasses import dataclass
from datetime import UTC, date, datetime, time
from pathlib import Path

from resources.storage.journal import Journal, S
from schemas.backtest import Backtest
from schemas.keys import id_of, is_fork
from schemas.priors import Calibration, Case
from schemas.publication import ExportRecord
from schemas.quantities import as_number
from schemas.record import Due, Entry, Outcome, OwnForecast
from schemas.research import Withdrawal
from schemas.watching import Comparison, Delivery, FailedDelivery


@dataclass(frozen=True)
class Settled:
    """The revision that is scored, with its outcome and the user's own number."""

    entry: Entry
    outcome: Outcome
    scenario: str
    own: OwnForecast | None


@dataclass(frozen=True)
class Ledger:
    root: Path

    def journal(self, name: str, contract: type[S]) -> Journal[S]:
        return Journal(self.root / name, contract, home=self.root.parent)

    @property
    def live(self) -> Journal[Entry]:
        return self.journal("forecasts.jsonl", Entry)

    @property
    def evaluation(self) -> Journal[Entry]:
        return self.journal("evaluation/forecasts.jsonl", Entry)

    @property
    def backtests(self) -> Journal[Backtest]:
        return self.journal("evaluation/backtests.jsonl", Backtest)

    @property
    def outcomes(self) -> Journal[Outcome]:
        return self.journal("outcomes.jsonl", Outcome)

    @property
    def own(self) -> Journal[OwnForecast]:
        return self.journal("own-forecasts.jsonl", OwnForecast)

    @property
    def imported(self) -> Journal[Case]:
        return self.journal("history.jsonl", Case)

    @property
    def calibrations(self) -> Journal[Calibration]:
        return self.journal("calibrations.jsonl", Calibration)

    @property
    def comparisons(self) -> Journal[Comparison]:
        return self.journal("drift.jsonl", Comparison)

    @property
    def deliveries(self) -> Journal[Delivery]:
        return self.journal("deliveries.jsonl", Delivery)

    @property
    def failed_deliveries(self) -> Journal[FailedDelivery]:
        return self.journal("failed-deliveries.jsonl", FailedDelivery)

    @property
    def dismissals(self) -> Journal[Delivery]:
        """The alerts that the analyst has seen in the app."""
        return self.journal("dismissals.jsonl", Delivery)

    @property
    def withdrawals(self) -> Journal[Withdrawal]:
        return self.journal("withdrawals.jsonl", Withdrawal)

    @property
    def exports(self) -> Journal[ExportRecord]:
        return self.journal("exports.jsonl", ExportRecord)

    def standing_withdrawals(self) -> list[Withdrawal]:
        latest = {row.texts: row for row in self.withdrawals.rows()}
        return [row for row in latest.values() if row.is_active]

    def entries(self) -> list[Entry]:
        """Every forecast, live or back-dated, by key and then by revision."""
        rows = (*self.live.rows(), *self.evaluation.rows())
        return sorted(rows, key=lambda entry: (entry.key, entry.revision))

    def revisions_of(self, key: str) -> set[int]:
        rows = (*self.live.rows(), *self.evaluation.rows())
        return {entry.revision for entry in rows if entry.key == key}

    def latest_entries(self) -> dict[str, Entry]:
        rows = sorted([*self.live.rows(), *self.evaluation.rows()], key=lambda row: row.revision)
        return {entry.key: entry for entry in rows}

    def standing_outcomes(self) -> dict[str, Outcome]:
        """Each key's latest outcome, unless it was reopened."""
        return {key: rows[-1] for key, rows in self._outcomes_by_key().items()}

    def alike(self, entry: Entry) -> list[Entry]:
        """The latest entry of every key with the same question and terms."""
        return [other for other in self.latest_entries().values() if other.terms == entry.terms]

    def unresolved(self) -> list[Entry]:
        """The keys with no outcome, bar forks, whose suppositions may never come about."""
        resolved, entries = self.standing_outcomes(), self.latest_entries().values()
        return [entry for entry in entries if entry.key not in resolved and not is_fork(entry.key)]

    def due(self, today: date) -> list[Due]:
        waiting = [entry for entry in self.unresolved() if entry.resolves <= today]
        return [
            Due(
                key=entry.key,
                question=entry.question.text,
                resolves=entry.resolves,
                scenarios=entry.names,
                has_market=bool(entry.matches),
            )
            for entry in sorted(waiting, key=lambda entry: (entry.resolves, entry.key))
        ]

    def settled(self, journal: Journal[Entry]) -> list[Settled]:
        """Each key's last revision before its outcome was known or, if back-dated, recorded."""
        revisions: dict[str, list[Entry]] = defaultdict(list)
        for entry in sorted(journal.rows(), key=lambda entry: entry.revision):
            revisions[entry.key].append(entry)
        first_recorded = {key: rows[0].recorded_at for key, rows in self._outcomes_by_key().items()}
        found = []
        for key, outcome in self.standing_outcomes().items():
            cutoff = first_recorded[key]
            if journal == self.live:
                cutoff = min(cutoff, outcome.known_at)
            in_time = [entry for entry in revisions[key] if entry.sealed_at <= cutoff]
            if in_time and (scenario := _scenario_of(outcome, in_time[-1])):
                found.append(Settled(in_time[-1], outcome, scenario, self._own_by(key, cutoff)))
        return found

    def cases(self) -> list[Case]:
        """What was imported, and the user's own questions that were forecast ahead of time."""
        own = [
            Case(
                question_id=id_of(settled.entry.key),
                text=settled.entry.question.text,
                options=settled.entry.names,
                as_of=settled.entry.question.as_of,
                due=settled.entry.resolves,
                known_on=settled.outcome.known_at.date(),
                outcome=settled.scenario,
                origin="the ledger",
            )
            for settled in self.settled(self.live)
        ]
        every = [*self.imported.rows(), *own]
        return list({(case.question_id, case.as_of, case.due): case for case in every}.values())

    def _outcomes_by_key(self) -> dict[str, list[Outcome]]:
        by_key: dict[str, list[Outcome]] = {}
        for row in self.outcomes.rows():
            by_key[row.key] = [] if row.reopens else [*by_key.get(row.key, []), row]
        return {key: rows for key, rows in by_key.items() if rows}

    def _own_by(self, key: str, cutoff: datetime) -> OwnForecast | None:
        logged = [row for row in self.own.rows() if row.key == key and row.logged_at <= cutoff]
        return logged[-1] if logged else None


def end_of(day: date) -> datetime:
    return datetime.combine(day, time.max, UTC)


def band_of(value: float, entry: Entry) -> str:
    return entry.names[bisect_right([as_number(edge) for edge in entry.edges], value)]


def _scenario_of(outcome: Outcome, entry: Entry) -> str | None:
    """The outcome among this revision's scenarios, which may differ from a later one's."""
    if outcome.value is not None and entry.edges:
        return band_of(as_number(outcome.value), entry)
    return outcome.scenario if outcome.scenario in entry.names else None
