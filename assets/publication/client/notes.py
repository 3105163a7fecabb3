"""The disclosures that a client is given, with no file name, reason or rejected words in them.

The catalogue says for each code whether it is passed on, summarised or only counted.
"""

from collections.abc import Container, Iterator

from assets.publication.client.restrictions import Restrictions
from assets.publication.layout.inputs import ReportInputs
from assets.publication.layout.wording import is_standard
from resources.storage.pack_files import PackFiles
from schemas.base import Disclosure
from schemas.disclosures import catalogue, disclosure, formats_in
from schemas.research import Strike


def client_notes(
    whole: PackFiles, inputs: ReportInputs, restrictions: Restrictions, allowed: Container[str]
) -> list[Disclosure]:
    """Filters the disclosures. `allowed` are texts, such as key questions, that one may repeat."""
    notes, withheld = list(_decisions(whole, restrictions)), 0
    for note in inputs.disclosures:
        entry = catalogue().get(note.code or "")
        if entry and entry.client == "ledger":
            continue
        if told := _shareable(note, allowed) or _summary(note):
            notes.append(told)
        else:
            withheld += 1
    if files := len(inputs.left_out.files):
        notes.append(disclosure("files_left_out", files=files))
    if withheld:
        notes.append(disclosure("notes_withheld", notes=withheld))
    return list(dict.fromkeys(notes))


def _shareable(note: Disclosure, allowed: Container[str]) -> Disclosure | None:
    """The note made anew from its template, if the client may see every parameter of it."""
    entry = catalogue().get(note.code or "")
    if not (note.code and entry and entry.client == "same"):
        return None
    values = {name: note.parameters[name] for name in formats_in(entry.en)}
    for name, value in values.items():
        if isinstance(value, tuple):
            values[name] = parts = tuple(filter(None, (_shareable(v, allowed) for v in value)))
            if len(parts) < len(value):
                return None
        if isinstance(value, str) and value not in allowed and not is_standard(value):
            return None
    return disclosure(note.code, **values)


def _summary(note: Disclosure) -> Disclosure | None:
    """The catalogue's fixed summary. Several sentences have that of the first."""
    if isinstance(parts := note.parameters.get("parts"), tuple):
        return _summary(parts[0])
    entry = catalogue().get(note.code or "")
    return disclosure(entry.summary) if entry and entry.summary else None


def _decisions(whole: PackFiles, restrictions: Restrictions) -> Iterator[Disclosure]:
    """The analyst's decisions, counted from the ledgers and given without their reasons."""
    closures = whole.closures()
    claims = {row.claim_id: row.status for row in closures.dispositions if row.by == "user"}
    rejected = sum(status == "rejected" for status in claims.values())
    settled = {row.contradiction_id for row in closures.resolutions if row.by == "user"}
    for waiver in closures.active_waivers.values():
        yield disclosure("waiver_listed", check=waiver.check, waiver_id=waiver.waiver_id)
    if struck := len(whole.rows("struck-sources.jsonl", Strike)):
        yield disclosure("sources_set_aside", sources=struck)
    if rejected:
        yield disclosure("claims_set_aside", claims=rejected)
    if accepted := len(claims) - rejected:
        yield disclosure("claims_kept", claims=accepted)
    if settled:
        yield disclosure("contradictions_ruled_on", contradictions=len(settled))
    if restrictions.struck_sources or restrictions.rejected_claims:
        yield disclosure("set_aside_since_sealing")
