from dataclasses import replace

import pytest

from assets.publication.layout.assembly import write_report
from resources.storage.pack_files import PackFiles
from schemas.prose import quoting

HOSTILE = "=1+1 <script>alert(1)</script> [x](javascript:alert(1)) | ![y](charts/scenarios-en.svg) "
HOSTILE += '[claim:clm_0] `z` {{ 7*7 }} #panic("typst") $x^2$ @nowhere'


def with_quotations(findings):
    """The stand-in's sentences all pass, so its report would have few of them."""
    prose = findings.report_prose
    last = prose.sections[-1]
    quoted = last.model_copy(
        update={"statements": tuple(quoting(s.claim_ids[0]) for s in last.statements)}
    )
    return replace(
        findings, report_prose=prose.model_copy(update={"sections": (*prose.sections[:-1], quoted)})
    )


@pytest.fixture
def good(publication):
    findings, store = publication
    return PackFiles.drafted(write_report(with_quotations(findings), store), store), store


@pytest.fixture
def hostile(publication):
    findings, store = publication

    def spoil(artifact, name, /, **changes):
        items = tuple(item.model_copy(update=changes) for item in getattr(artifact, name))
        return artifact.model_copy(update={name: items})

    findings = replace(
        with_quotations(findings),
        question=findings.question.model_copy(update={"text": HOSTILE, "criteria": HOSTILE}),
        forecast=findings.forecast.model_copy(update={"question": HOSTILE}),
        source_ledger=spoil(
            findings.source_ledger, "sources", title=HOSTILE, url="javascript:alert(1)"
        ),
        actor_dossier=spoil(findings.actor_dossier, "actors", name=HOSTILE),
        simulation_run=spoil(
            findings.simulation_run, "actions", text=f"Post\n## Limits\n{HOSTILE}!"
        ),
    )
    return PackFiles.drafted(write_report(findings, store), store), store
