import re
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from assets.publication import markup
from assets.publication.audit import audit_publication
from assets.publication.page import render_page
from assets.publication.reporting import write_report
from resources.markdown import escape
from resources.pack_files import PackFiles

HOSTILE = "<script>alert(1)</script> [x](javascript:alert(1)) | "
HOSTILE += "![y](//example.org/y) [claim:clm_0] `z` {{ 7*7 }}"


def failed_checks(report, store):
    failures = audit_publication(PackFiles.drafted(report, store)).failures
    assert all(check.next_action for check in failures)
    return {check.name for check in failures}


def test_the_forecast_comes_first_and_the_simulation_last(publication):
    headings = re.findall(r"^## (\w+(?: for| against)?)", write_report(*publication).markdown, re.M)
    assert [heading for heading in headings if heading not in ("Further", "Disputed")] == [
        *("Forecast", "How", "Evidence for", "Evidence against", "Actors"),
        *("How", "Limits", "Sources", "Appendix"),
    ]


def test_no_claim_is_quoted_twice(publication):
    quoted = re.findall(r"^> .*\[claim:(\w+)\]$", write_report(*publication).markdown, re.M)
    assert len(quoted) == len(set(quoted)) > 3


@pytest.mark.parametrize(
    ("pattern", "replacement", "check"),
    [
        (r"\[claim:clm_", "[claim:clm_f", "accepted citations"),
        (r"(?m)^(> .*)Microsoft(.*\[claim)", r"\1Sony\2", "citations"),
        (r"(?m)^(> .*) \[claim:\w+\]", r"\1", "citations"),
        (r"## Limits\n", "## Limits\n\nSee [this](https://example.org/never-read).\n", "links"),
        (r"\| yes \| \d+%", "| yes | 100%", "probabilities"),
        (r", at \d+%", ", at 100%", "probabilities"),
        (r"(?s)(## Sources\n).*?(## Appendix)", r"\1\2", "sections"),
        (r"(?s)(## Limits\n).*?(- The range[^\n]*\n).*?(## Sources)", r"\1\2\3", "disclosures"),
        (r"\*\*Simulated ", "**", "simulation"),
    ],
)
def test_the_audit_catches_a_planted_fault(publication, pattern, replacement, check):
    findings, store = publication
    report = write_report(findings, store)
    markdown = re.sub(pattern, replacement, report.markdown, count=1)
    report = report.model_copy(
        update={"markdown": markdown, "html": render_page(markdown, findings, store)}
    )
    assert failed_checks(report, store) == {check}


@pytest.mark.parametrize("edit", [("Microsoft", "Sony"), ("<main>", '<main><img src="x">')])
def test_the_audit_catches_a_page_that_is_not_the_report(publication, edit):
    findings, store = publication
    report = write_report(findings, store)
    report = report.model_copy(update={"html": report.html.replace(*edit)})
    assert failed_checks(report, store) == {"page"}


def test_outside_text_stays_text(publication):
    findings, store = publication

    def spoil(artifact, name, /, **changes):
        items = tuple(item.model_copy(update=changes) for item in getattr(artifact, name))
        return artifact.model_copy(update={name: items})

    findings = replace(
        findings,
        question=findings.question.model_copy(update={"text": HOSTILE, "criteria": HOSTILE}),
        source_ledger=spoil(
            findings.source_ledger, "sources", title=HOSTILE, url="javascript:alert(1)"
        ),
        actor_dossier=spoil(findings.actor_dossier, "actors", name=HOSTILE),
        simulation_run=spoil(
            findings.simulation_run, "actions", text=f"Post\n## Forecast\n{HOSTILE}!"
        ),
    )
    report = write_report(findings, store)
    assert not re.search(r"<script|<img|href=\"(?!#)", report.html)
    assert report.html.count("<h2>Forecast</h2>") == 1
    assert "{{ 7*7 }}" in report.html
    assert failed_checks(report, store) == set()


@given(st.text(st.sampled_from("ab1 .)\\`*_[]<>|~&#;!+=-(:\n"), min_size=1).filter(str.strip))
def test_escaped_text_reads_as_itself(text):
    opener, inline, _ = markup.parser().parse(escape(text))
    assert opener.tag == "p"
    assert markup.words_of(inline) == " ".join(text.split())
