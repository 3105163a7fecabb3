"""The publication assets: write, audit without changing a byte, then seal or refuse."""

from assets.declare import artifact
from assets.publication import previews
from assets.publication.auditing.audit import audit_publication
from assets.publication.entering import enter_revisions, is_entered
from assets.publication.findings import Findings, ResearchFindings
from assets.publication.layout import reporting
from assets.publication.layout.wording import CATALOGUE
from assets.publication.sealing import is_latest_pack, seal_forecast, seal_research
from assets.publication.writing import likely_calls, translating
from assets.publication.writing.prose import PROMPTS, write_prose
from assets.publication.writing.subject import Subject
from resources.graph.servers import Graphs
from resources.models.hub import ChatModels
from resources.models.readers import Readers
from resources.pack_files import PackFiles
from resources.slot import Slot
from resources.store import Store
from resources.workbench import Tally
from schemas import pack
from schemas.gates import Verdict
from schemas.prose import Prose, Translation
from schemas.publication import Report, Sealed
from schemas.record import Entered


@artifact(
    files=[pack.schema_path(contract) for contract in pack.RESEARCH.values()],
    still_holds=is_latest_pack,
    links=previews.research_links,
    after_gate="evidence",
)
def research_receipt(findings: ResearchFindings, slot: Slot, store: Store, tally: Tally) -> Sealed:
    """Seals the research as a pack of its own, if it meets the eight freeze conditions."""
    return seal_research(findings.draft(store), slot, tally.started_at)


@artifact(
    previews.report_prose,
    files=[*PROMPTS, CATALOGUE],
    likely_calls=likely_calls.report_prose,
    after_gate="design",
)
def report_prose(subject: Subject, graphs: Graphs, readers: Readers, models: ChatModels) -> Prose:
    """The report's sections and signposts, with each sentence checked against its passages."""
    return write_prose(subject, graphs, readers, models[subject.report_settings.model])


@artifact(
    previews.report_translation,
    files=[translating.PROMPT.path, CATALOGUE],
    likely_calls=likely_calls.report_translation,
)
def report_translation(
    report_prose: Prose, subject: Subject, readers: Readers, models: ChatModels
) -> Translation:
    """The same in the other language, if that was asked for."""
    chat = models[subject.report_settings.model]
    return translating.translate_prose(report_prose, subject, readers, chat)


@artifact(previews.report, files=reporting.TEMPLATES, after_gate="design")
def report(findings: Findings, store: Store) -> Report:
    """The report, in Markdown and as one HTML page, with its charts and records."""
    return reporting.write_report(findings, store)


@artifact(files=[CATALOGUE, *map(pack.schema_path, pack.CONTENT.values())])
def publication_audit(report: Report, store: Store, readers: Readers) -> Verdict:
    """A read-only check of the exact bytes that would be sealed."""
    return audit_publication(PackFiles.drafted(report, store), readers)


@artifact(still_holds=is_latest_pack, links=previews.pack_links, after_gate="clearance")
def freeze_receipt(report: Report, publication_audit: Verdict, slot: Slot, tally: Tally) -> Sealed:
    """Seals the audited files as the key's next revision, unless they are its latest already."""
    return seal_forecast(report, publication_audit, slot, tally.started_at)


@artifact(still_holds=is_entered)
def ledger_entry(freeze_receipt: Sealed, slot: Slot) -> Entered:
    """One row in the ledger for each sealed revision, from which it is later scored."""
    enter_revisions(slot)
    return Entered(content_digest=freeze_receipt.content_digest)
