"""The sources that the user has excluded: struck from this key, or withdrawn from every key."""

from collections.abc import Sequence
from dataclasses import dataclass

from assets.engine.run_context import RunContext
from schemas.ledgers import Decision
from schemas.research import Source, SourceLedger, Strike, Withdrawal


@dataclass(frozen=True)
class Exclusions:
    decisions: Sequence[Decision] = ()
    withdrawals: Sequence[Withdrawal] = ()

    def strike_of(self, source: Source) -> Strike | None:
        about = source.model_dump(include={"source_id", "title", "url"})
        for decision in {decision.subject: decision for decision in self.decisions}.values():
            is_about_it = decision.subject == source.source_id or decision.text in source.texts
            if decision.status == "struck" and is_about_it:
                return Strike(**about | {"source_id": decision.subject}, reason=decision.reason)
        for withdrawal in self.withdrawals:
            if withdrawal.covers(source):
                return Strike(**about, reason=withdrawal.reason, withdrawal=withdrawal.digest)
        return None


def agrees_with_withdrawals(ledger: SourceLedger, run_context: RunContext) -> bool:
    """Whether a stored ledger reflects the current withdrawals.

    They are checked here because, in a fingerprint, one would make every key stale.
    """
    standing = run_context.key_folder.home.ledger.standing_withdrawals()
    applied = {strike.withdrawal for strike in ledger.struck if strike.withdrawal}
    is_clear = not any(row.covers(source) for row in standing for source in ledger.sources)
    return is_clear and applied <= {row.digest for row in standing}
