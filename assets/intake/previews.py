"""What the intake assets show in Dagster's UI."""

from assets.engine.previews import Preview, table
from schemas.intake import Documents
from schemas.ledgers import Decisions
from schemas.series import Series


def documents(found: Documents) -> Preview:
    rows = [(d.name, d.published or "undated", d.title) for d in found.documents]
    return {
        "documents": len(found.documents),
        "links": len(found.links),
        "skipped": len(found.skipped),
        "preview": table(["File", "Date", "Title"], rows),
        "skipped_files": table(["File", "Cause"], [(f.name, f.cause) for f in found.skipped]),
    }


def series(found: Series) -> Preview:
    if not (history := found.history):
        return {"rows": 0}
    latest = list(zip(history.days, history.values, strict=True))[:-11:-1]
    shown = history.model_dump(include={"name", "source", "unit", "frequency"}, exclude_none=True)
    return shown | {"rows": len(history.days), "preview": table(["Period's end", "Value"], latest)}


def decisions(ledger: Decisions) -> Preview:
    rows = [(d.subject, d.status, d.reason) for d in ledger.decisions]
    return {"decisions": len(rows), "preview": table(["Subject", "Status", "Reason"], rows)}
