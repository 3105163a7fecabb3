"""The limits that a client is told of, with no file, reason or rejected words in them.

A disclosure passes as it is only if it is wholly in our own words. Others give way to a fixed
summary, or are only counted.
"""

import re
from collections.abc import Container, Iterator

from assets.publication.client.restrictions import Restrictions
from assets.publication.layout.inputs import ReportInputs
from assets.publication.layout.wording import Wording
from resources.storage.pack_files import PackFiles
from schemas.base import Disclosure, gap
from schemas.research import Strike
from schemas.wording import count

# By a pattern that opens the analyst's disclosure.
SUMMARIES = {
    r"The dossier is thin on ": gap("The dossier is thin on some of the actors."),
    r"The analyst (added|dropped) the actor ": gap("The analyst changed the list of actors."),
    r"Pages that are blank ": gap("Some pages were blank or only images, and were not read."),
    r"The text is not UTF-8": gap("The encoding of some text had to be detected."),
    r"The service \S+ failed ": gap("A search service failed, so some pages may be missing."),
    r"Prices from \S+ may be ": gap("An exchange failed, so some prices may be missing."),
    r"The judge did not pass ": gap("A judge did not pass some of the research."),
    r"A request in the \w+ was ": gap("A request was too long, so a model did not see all of it."),
    r"The evidence is too thin ": gap("The evidence is too thin to answer some key questions."),
}
_TOLD_FROM_THE_LEDGERS = re.compile(r"Waiver wvr_|The analyst (marked|struck) ")


def client_notes(
    whole: PackFiles, inputs: ReportInputs, restrictions: Restrictions, allowed: Container[str]
) -> list[Disclosure]:
    """`allowed` are texts, such as key questions, that a disclosure may repeat."""
    notes, untold = list(_decisions(whole, restrictions)), 0
    for note in inputs.disclosures:
        if _TOLD_FROM_THE_LEDGERS.match(note.text):
            continue
        if Wording("en").is_own_words(note.text, allowed):
            notes.append(note)
        elif summary := next((s for at, s in SUMMARIES.items() if re.match(at, note.text)), None):
            notes.append(summary)
        else:
            untold += 1
    if files := len(inputs.left_out.files):
        notes.append(gap(f"The research left out {count(files, 'file')}."))
    if untold:
        notes.append(gap(f"The analyst's own copy has {count(untold, 'further note')} on limits."))
    return list(dict.fromkeys(notes))


def _decisions(whole: PackFiles, restrictions: Restrictions) -> Iterator[Disclosure]:
    closures = whole.closures()
    claims = {row.claim_id: row.status for row in closures.dispositions if row.by == "user"}
    rejected = sum(status == "rejected" for status in claims.values())
    settled = {row.contradiction_id for row in closures.resolutions if row.by == "user"}
    for waiver in closures.active_waivers.values():
        yield gap(f"The analyst waived the check {waiver.check} ({waiver.waiver_id}).")
    if struck := len(whole.rows("struck-sources.jsonl", Strike)):
        yield gap(f"The analyst set aside {count(struck, 'source')}.")
    if rejected:
        yield gap(f"The analyst set aside {count(rejected, 'claim')}.")
    if accepted := len(claims) - rejected:
        yield gap(f"The analyst chose to keep {count(accepted, 'claim')}.")
    if settled:
        yield gap(f"The analyst ruled on {count(len(settled), 'contradiction')}.")
    if restrictions.struck_sources or restrictions.rejected_claims:
        yield gap(
            "The analyst set some evidence aside after this forecast was made. It is not shown, "
            "but the probabilities still reflect it."
        )
