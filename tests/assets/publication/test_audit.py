import re

import pytest

from resources.storage.pack_files import PackFiles
from tests.assets.publication.spoiling import failed_checks, spoilt

CITED = r"(?m)^.* wrote: .* (\[claim:\w+\])$"


def test_a_good_report_passes(good):
    assert failed_checks(*good) == set()


@pytest.mark.parametrize(
    ("pattern", "replacement", "check"),
    [
        (r"\[claim:clm_", "[claim:clm_f", "accepted citations"),
        (r"(?m)^(> “.*?) the ", r"\1 no ", "quotations"),
        (r"(?m)^(> .*) \[claim:\w+\]", r"\1", "quotations"),
        (r"(?m)^> — ", "> — **Sony** · ", "quotations"),
        (r"(?m)^(> — .*) 2023", r"\1 2022", "quotations"),
        (r"(?m)^(.* wrote: .*) \[claim:\w+\]$", r"\1", "citations"),
        (r"## Limits\n", "## Limits\n\nThe deal is as good as done.\n", "citations"),
        (CITED, r"The parties have agreed to abandon the deal. \1", "support"),
        (r"(### Timeline\n)", r"\1\nIt was approved, though Sony and Sega differ.\n", "citations"),
        (CITED, r"The deal is worth $12 billion. \1", "support"),
        (r"(?m)^.*( wrote: .* \[claim:\w+\])$", r"Nintendo\1", "support"),
        (r"(?m)^(.* wrote: “)", r"\1Nobody thinks that ", "support"),
        (r"(A further report) bears", r"\1 from Sega bears", "support"),
        (r"(A further report) bears", r"\1 [insert date] bears", "wording"),
        (r"(A further report) bears", r"\1 <tool_call> bears", "wording"),
        (r"That seems to weigh most", "Regulators have agreed, which weighs", "support"),
        (r"(on the outcome) \\\[J\\\]", r"\1", "support"),
        (r"Such matters often take longer", "The deal has closed earlier", "citations"),
        (r"### What is known of the .*", "### 目前的进展", "wording"),
        (r"(The news comes early \|) 50%", r"\1 90%", "probabilities"),
        (r"adds up to \d+%", "adds up to 100%", "probabilities"),
        (r"(## Sources\n\n)- ([^·]*)·", r"\1- \2· [x](https://example.org/never-read) ·", "links"),
        (r"\| yes \| \d+%", "| yes | 100%", "probabilities"),
        (r"% to \d+%", "% to 100%", "probabilities"),
        (r", at \d+%", ", at 100%", "probabilities"),
        (r"## The case for “\w+”", "## The case for “maybe”", "probabilities"),
        (r"That leaves \d+%", "That leaves 100%", "probabilities"),
        (r"(put “\w+” at) \d+%", r"\1 100%", "probabilities"),
        (r"(?s)(## Sources\n).*?(## Appendix)", r"\1\2", "sections"),
        (r"(?s)## Signposts\n.*?(## Wh)", r"\1", "sections"),
        (r"(?m)^- The dossier is thin.*", "- No prediction market was read.", "disclosures"),
    ],
)
def test_the_audit_catches_a_planted_fault(good, pattern, replacement, check):
    files, store = good
    failed = failed_checks(spoilt(files, pattern, replacement), store)
    assert check in failed
    assert failed <= {check, "support", "quotations", "wording"}


def test_simulated_speech_may_be_neither_unmarked_nor_moved(good):
    files, store = good
    line, post = re.search(
        r"(?m)^- \*\*Simulated .* posted: (.{60,})", files.text("report.md")
    ).group(0, 1)
    for stray in (line, f"The terms are: {post}"):
        moved = spoilt(files, r"## Signposts\n", lambda m, said=stray: f"{m[0]}\n{said}\n")
        assert failed_checks(moved, store) == {"simulation"}


@pytest.mark.parametrize("edit", [(b"Microsoft", b"Sony"), (b"<main>", b'<main><img src="x">')])
def test_the_audit_catches_a_page_that_is_not_the_report(good, edit):
    files, store = good
    edited = {**files.contents, "report.html": files.contents["report.html"].replace(*edit)}
    assert failed_checks(PackFiles(edited), store) == {"page"}
