"""Withdraws a source from every key of the home, now and later."""

from pathlib import Path

from assets.operations.decisions import checked_reason, source_ids_named, sources_of
from resources.documents.folders import ReadDocument, read_documents
from resources.storage.home import Home
from resources.storage.key_folder import KeyFolder
from resources.web.addresses import canonical_address, web_address
from schemas.research import Source, SourceLedger, Withdrawal
from schemas.stops import BadInput


def plan_withdrawal(name: str, reason: str, home: Home) -> tuple[Withdrawal, list[str]]:
    """The withdrawal of the source with this id, address or file, and the keys that have it."""
    held = {key: sources_of(KeyFolder(home, key)) for key in home.key_names()}
    digests, url = _texts_of_file(name, home), web_address(name)
    named = {key: source_ids_named(name, KeyFolder(home, key)) for key in held}
    found = {
        (source.texts[-1], source.url): source
        for key, sources in held.items()
        for source in sources
        if source.source_id in named[key] or digests & {*source.texts} or _is_at(source, url)
    }
    if not found:
        raise BadInput(f"No key has the source {name!r}.", "Give its id, address or file.")
    if len({address or text for text, address in found}) > 1 and not digests:
        raise BadInput(f"Different documents go by {name}.", "Give the file's path.")
    withdrawal = Withdrawal(
        source_ids=tuple(sorted({source.source_id for source in found.values()})),
        texts=tuple(sorted({text for source in found.values() for text in source.texts})),
        reason=checked_reason(reason),
    )
    return withdrawal, [key for key, own in held.items() if any(map(withdrawal.covers, own))]


def plan_restoration(source_id: str, reason: str, home: Home) -> tuple[Withdrawal, list[str]]:
    """The row that takes a withdrawal back, and the keys from which it struck a source."""
    standing = (row for row in home.ledger.standing_withdrawals() if source_id in row.source_ids)
    if not (withdrawal := next(standing, None)):
        raise BadInput(f"No source {source_id!r} is withdrawn.", "Give its id, src_….")
    ledgers = {
        key: KeyFolder(home, key).artifact("source_ledger", SourceLedger)
        for key in home.key_names()
    }
    keys = [
        key
        for key, ledger in ledgers.items()
        if ledger and any(strike.withdrawal == withdrawal.digest for strike in ledger.struck)
    ]
    undone = {"reason": checked_reason(reason), "is_active": False}
    return withdrawal.model_copy(update=undone), keys


def _is_at(source: Source, url: str | None) -> bool:
    return bool(url and source.url and canonical_address(source.url) == canonical_address(url))


def _texts_of_file(name: str, home: Home) -> set[str]:
    is_file = len(name) < 4096 and Path(name).is_file()
    found = read_documents([name], store=home.store) if is_file else ()
    return {text for one in found if isinstance(one, ReadDocument) for text in one.document.texts}
