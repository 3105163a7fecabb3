"""Keeps a stored source ledger in step with the home's withdrawals."""

from assets.engine.run_context import RunContext
from schemas.research import SourceLedger


def agrees_with_withdrawals(ledger: SourceLedger, run_context: RunContext) -> bool:
    """Whether a stored ledger reflects the current withdrawals.

    They are checked here because, in a fingerprint, one would make every key stale.
    """
    standing = run_context.key_folder.home.ledger.standing_withdrawals()
    applied = {strike.withdrawal for strike in ledger.struck if strike.withdrawal}
    is_clear = not any(row.covers(source) for row in standing for source in ledger.sources)
    return is_clear and applied <= {row.digest for row in standing}
