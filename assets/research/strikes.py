"""What the user has struck, in this key or everywhere."""

from collections.abc import Sequence
from dataclasses import dataclass

from assets.engine.run_context import RunContext
from schemas.ledgers import Decision
from schemas.research import Source, SourceLedger, Strike, Withdrawal


@dataclass(frozen=True)
class Bans:
    decisions: Sequence[Decision] = ()
    withdrawals: Sequence[Withdrawal] = ()

    def strike_of(self, source: Source) -> Strike | None:
        about = source.model_dump(include={"source_id", "title", "url"})
        for made in {made.subject: made for made in self.decisions}.values():
            if made.status == "struck" and (
                made.subject == source.source_id or made.text in source.texts
            ):
                return Strike(**about | {"source_id": made.subject}, reason=made.reason)
        for withdrawal in self.withdrawals:
            if withdrawal.covers(source):
                return Strike(**about, reason=withdrawal.reason, withdrawal=withdrawal.digest)
        return None


def agrees_with_withdrawals(ledger: SourceLedger, run_context: RunContext) -> bool:
    """They are in no fingerprint, or one would make every key of the home stale."""
    standing = run_context.key_folder.home.ledger.standing_withdrawals()
    applied = {strike.withdrawal for strike in ledger.struck if strike.withdrawal}
    is_clear = not any(row.covers(source) for row in standing for source in ledger.sources)
    return is_clear and applied <= {row.digest for row in standing}
