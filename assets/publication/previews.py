"""What the publication assets show in Dagster's UI."""

from assets.common.markdown import CITATION
from assets.engine.previews import Markdown, Preview, spending_table, table
from resources.storage.key_folder import KeyFolder
from schemas.intake import LANGUAGES
from schemas.prose import Prose, Translation
from schemas.publication import Report
from schemas.synthesis import FINAL_REPORT


def report_prose(prose: Prose) -> Preview:
    rows = [
        (s.title or s.role, len(s.statements), sum(said.is_claim for said in s.statements))
        for s in prose.sections
    ]
    return {
        "language": LANGUAGES[prose.language],
        "sections": table(["Section", "Statements", "Of them quotations"], rows),
        "signposts": len(prose.signposts),
    }


def report_translation(translation: Translation) -> Preview:
    return report_prose(translation.prose) if translation.prose else {"language": "none"}


def report(written: Report) -> Preview:
    return {
        "words": len(written.markdown.split()),
        "claims_cited": len(set(CITATION.findall(written.markdown))),
        "report": Markdown(written.markdown),
    }


def pack_links(key_folder: KeyFolder) -> Preview:
    pack = key_folder.pack(key_folder.latest_revision())
    return {
        "pack": str(pack),
        "report": str(pack / "report.html"),
        "spent_on_key": spending_table(key_folder.spending()),
    }


def research_links(key_folder: KeyFolder) -> Preview:
    pack = key_folder.pack(key_folder.latest_revision("research"), "research")
    return {"pack": str(pack), "report": str(pack / FINAL_REPORT)}
