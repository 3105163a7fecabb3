"""Makes a pack's run_manifest.json: what was asked, when, and through which services."""

from datetime import datetime

from resources.storage.pack_files import PackFiles
from schemas.intake import Depth, Question
from schemas.lanes import Lanes, Search
from schemas.publication import ArtifactPaths, ProviderConfig, RunManifest
from schemas.research import ResearchPlan
from schemas.synthesis import FINAL_REPORT

SCHOLARLY = ("openalex", "semanticscholar")


def run_manifest(
    files: PackFiles, depth: Depth, started_at: datetime, finished_at: datetime
) -> RunManifest:
    services = Lanes(searches=tuple(files.rows("searches.jsonl", Search))).services
    return RunManifest(
        query=files.one("question.json", Question).text,
        mode=depth,
        started_at=started_at,
        finished_at=finished_at,
        assumptions=files.one("research-plan.json", ResearchPlan).assumptions,
        provider_config=ProviderConfig(
            primary=next((name for name in services if name not in SCHOLARLY), "documents"),
            scholarly=next((name for name in services if name in SCHOLARLY), None),
        ),
        artifact_paths=ArtifactPaths(
            report="report.md" if "report.md" in files.contents else FINAL_REPORT
        ),
    )
