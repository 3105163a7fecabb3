"""Takes out of the source ledger what the user has struck, in this key or everywhere."""

from collections.abc import Sequence

from resources.workbench import Workbench
from schemas.base import gap
from schemas.ledgers import Decisions
from schemas.research import Source, SourceLedger, Strike, Withdrawal


def without_struck(
    ledger: SourceLedger,
    decisions: Decisions,
    withdrawals: Sequence[Withdrawal],
    names: dict[str, str],
) -> SourceLedger:
    """A copy of a struck story stays out with it. `names` are the documents', by their text."""
    struck = {s: found for s in ledger.sources if (found := _strike(s, decisions, withdrawals))}
    copies = {f"is a copy of {names[source.sha256]}" for source in struck}
    notes = [
        gap(f"The analyst struck the source {one.source_id}: {one.reason.rstrip('.')}.")
        for one in struck.values()
    ]
    return SourceLedger(
        sources=tuple(source for source in ledger.sources if source not in struck),
        later=ledger.later,
        left_out=tuple(file for file in ledger.left_out if file.cause not in copies),
        struck=tuple(struck.values()),
        disclosures=(*ledger.disclosures, *notes),
    )


def agrees_with_withdrawals(ledger: SourceLedger, bench: Workbench) -> bool:
    """They are in no fingerprint, or one would make every key of the home stale."""
    standing = bench.slot.home.ledger.standing_withdrawals()
    applied = {strike.withdrawal for strike in ledger.struck if strike.withdrawal}
    is_clear = not any(row.covers(source) for row in standing for source in ledger.sources)
    return is_clear and applied <= {row.digest for row in standing}


def _strike(
    source: Source, decisions: Decisions, withdrawals: Sequence[Withdrawal]
) -> Strike | None:
    about = source.model_dump(include={"source_id", "title", "url"})
    if (made := decisions.latest.get(source.source_id)) and made.status == "struck":
        return Strike(**about, reason=made.reason)
    for withdrawal in withdrawals:
        if withdrawal.covers(source):
            return Strike(**about, reason=withdrawal.reason, withdrawal=withdrawal.digest)
    return None
