"""The report warns when only one or two sources bear on the question."""

from dataclasses import replace

import pytest

from assets.publication.layout.assembly import layouts_of
from assets.publication.layout.inputs import ReportInputs
from resources.storage.pack_files import PackFiles


@pytest.mark.parametrize(
    ("sources", "warnings"),
    [(1, ["only one source was"]), (2, ["only two sources were"]), (3, [])],
)
def test_thin_evidence_is_flagged(pack, sources, warnings):
    inputs = ReportInputs.read(PackFiles.opened(pack))
    inputs = replace(inputs, counts=replace(inputs.counts, sources=sources))
    lines = layouts_of(inputs)["en"].markdown.split("\n")
    assert [line for line in lines if "evidence is thin" in line] == [
        f"**The evidence is thin: {words} found to bear on the question.**" for words in warnings
    ]
