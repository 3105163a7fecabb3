"""Compares each sealed forecast with the one before it, and sends the alerts that follow."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path

from assets.common.comparison import compare
from assets.common.series_summary import SeriesSummary
from resources.config import Config
from resources.storage.home import Home
from resources.storage.key_folder import KeyFolder, find_revision
from resources.storage.pack_files import PackFiles
from resources.web import transport
from resources.web.transport import Failure, Request
from schemas.forecast import percent
from schemas.keys import id_of, is_fork
from schemas.ledgers import is_private
from schemas.record import Entry
from schemas.research import Passage, Source
from schemas.stops import Refusal, Stop
from schemas.watching import Comparison, Delivery, Drift
from schemas.wording import count

WEBHOOK_SECONDS = 10
SENT_AT_ONCE = 20


def uncompared(home: Home) -> list[tuple[Entry, Entry]]:
    """Pairs each forecast not yet compared with the latest one of its question sealed before it."""
    done, pairs = {comparison.after for comparison in home.ledger.comparisons.rows()}, []
    for series in _series(home).values():
        for place, new in enumerate(series):
            earlier = (old for old in reversed(series[:place]) if old.sealed_at <= new.sealed_at)
            if new.name not in done and (old := next(earlier, None)):
                pairs.append((old, new))
    return [pair for pair in pairs if all(_pack_of(entry, home).is_dir() for entry in pair)]


def measure_drift(home: Home) -> Drift:
    with home.single_flight("drift"):
        home.ledger.comparisons.append(*_comparisons(home))
    rows, newest = home.ledger.comparisons.rows(), [s[-1] for s in _series(home).values()]
    # An alert on a deleted pack would put its text back into Dagster's history.
    latest = {entry.name for entry in newest if _pack_of(entry, home).is_dir()}
    return Drift(compared=len(rows), alerts=tuple(r for r in rows if r.moves and r.after in latest))


def headline(alert: Comparison) -> str:
    move, claims = alert.moves[0], count(len(alert.claims_came), "new claim")
    cause = "new data" if alert.series_change and not alert.claims_came else claims
    return (
        f"{alert.question} “{move.scenario}” moved from {percent(move.before or 0)} to "
        f"{percent(move.after or 0)}, with {cause}."
    )


def send_alerts(config: Config) -> str | None:
    """Posts unsent alerts to the webhook in order. Gives the cause if one must be retried."""
    if not config.webhook_url:
        return None
    home, url = Home(config.home), config.webhook_url.get_secret_value()
    with home.single_flight("alerts"):
        sent = {delivery.alert_id for delivery in home.ledger.deliveries.rows()}
        waiting = [r for r in home.ledger.comparisons.rows() if r.moves and r.alert_id not in sent]
        for alert in waiting[:SENT_AT_ONCE]:
            headers = {"User-Agent": config.user_agent, "Idempotency-Key": alert.alert_id}
            body = {"alert_id": alert.alert_id, "text": headline(alert)}
            body |= _fit_to_send(alert, home).model_dump(mode="json")
            try:
                status = transport.send(Request(url, headers, body=body), WEBHOOK_SECONDS).status
            except Failure as failure:
                return f"The webhook {failure}."
            if not 200 <= status < 300:
                return f"The webhook answered {status}."
            delivery = Delivery(alert_id=alert.alert_id, delivered_at=datetime.now(UTC))
            home.ledger.deliveries.append(delivery)
    return None


def _fit_to_send(alert: Comparison, home: Home) -> Comparison:
    """Strips an alert down to what moved if any evidence is private, since a webhook is outside."""
    if not any(_may_have_private(name, home) for name in (alert.before, alert.after)):
        return alert
    names = dict.fromkeys(("claims_came", "claims_went", "actors_came", "actors_went"), ())
    others: dict[str, object] = {"sources_came": {}, "sources_went": {}, "series_change": None}
    return alert.model_copy(update=names | others)


def _may_have_private(name: str, home: Home) -> bool:
    try:
        key_folder, revision = find_revision(home, name)
        files = PackFiles.opened(key_folder.pack(revision))
        sources = {source.source_id: source for source in files.rows("sources.jsonl", Source)}
        passages = files.rows("evidence.jsonl", Passage)
        summary = SeriesSummary.read(files)
    except Stop:  # its pack is gone or damaged
        return True
    if summary and summary.history.is_private:
        return True
    has_passage = any(is_private(p.quote, sources[p.source_id]) for p in passages)
    return has_passage or any(source.is_private for source in sources.values())


def _pack_of(entry: Entry, home: Home) -> Path:
    return KeyFolder(home, entry.key).pack(entry.revision)


def _series(home: Home) -> dict[str, list[Entry]]:
    by_question = defaultdict(list)
    rows = [*home.ledger.live.rows(), *home.ledger.evaluation.rows()]
    for entry in sorted(rows, key=lambda entry: (entry.key, entry.revision)):
        if not is_fork(entry.key):
            by_question[id_of(entry.key)].append(entry)
    return by_question


def _comparisons(home: Home) -> Iterator[Comparison]:
    for pair in uncompared(home):
        packs = [PackFiles.opened(_pack_of(entry, home)) for entry in pair]
        try:
            yield compare(packs[0], packs[1], (pair[0].name, pair[1].name))
        except Refusal:  # a damaged pack must not silence the other questions
            continue
