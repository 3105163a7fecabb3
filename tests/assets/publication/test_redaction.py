"""What a client is shown of packs that a plain run on the example would not give."""

from dataclasses import replace

import pytest

from assets.publication.client.files import client_files
from assets.publication.client.notes import client_notes
from assets.publication.client.restrictions import Restrictions
from assets.publication.layout.assembly import write_report
from assets.publication.layout.inputs import ReportInputs
from resources.storage.pack_files import PackFiles
from schemas.base import Disclosure, json_lines, sha256
from schemas.disclosures import catalogue, disclosure, joined
from schemas.intake import SkippedFile
from schemas.publication import Provenance
from schemas.research import Assumption
from schemas.stops import Refusal
from tests.assets.publication.spoiling import failed_checks
from tests.assets.publication.test_disclosures import sample


@pytest.fixture
def findings(publication):
    return publication[0]


@pytest.fixture
def shown(publication, first_run):
    """All the text of the client's pack of these findings."""
    store, sealed = publication[1], PackFiles.opened(first_run.packs()[0]).contents

    def text_of(findings, files=None, **restrictions):
        drafted = PackFiles.drafted(write_report(findings, store), store).contents
        whole = PackFiles({**sealed, **drafted, **(files or {})})
        client = client_files(whole, Restrictions(**restrictions))
        return " ".join(data.decode() for data in client.contents.values())

    return text_of


def changed(findings, artifact, **changes):
    return replace(findings, **{artifact: getattr(findings, artifact).model_copy(update=changes)})


def with_first_source(findings, **changes):
    first = findings.source_of(findings.on_the_question[0])
    sources = [s.model_copy(update=changes) if s == first else s for s in findings.sources.values()]
    return changed(findings, "source_ledger", sources=tuple(sources))


def test_prose_that_was_written_beside_private_text_gives_way_to_quotations(findings, shown):
    """As in a pack of the first release, whose writer read all the claims together."""
    old = changed(findings, "report_prose", keeps_private_apart=False)
    assert " wrote: " in shown(old)
    old = with_first_source(old, is_private=True, title="Markertitle")
    text = shown(old)
    assert "This copy is made of quotations" in text and "\n> “" in text
    assert not any(words in text for words in (" wrote: ", "A further report", "As I see it"))
    assert "Markertitle" not in text
    assert "Markertitle" in shown(old, include_private=True)


def test_no_judgment_that_was_written_beside_a_since_rejected_claim_is_shown(findings, shown):
    judgment, fact = (findings.report_prose.sections[n].statements[-1] for n in (0, 1))
    assert judgment.text[:-1] in shown(findings) and fact.claim_ids != judgment.claim_ids
    assert judgment.text[:-1] not in shown(findings, rejected_claims=frozenset(fact.claim_ids))


def test_outcomes_that_may_echo_private_text_stop_the_export(findings, shown):
    private = with_first_source(changed(findings, "question", options=()), is_private=True)
    source_id = findings.source_of(findings.on_the_question[0]).source_id
    for read in (None, (source_id,)):
        with pytest.raises(Refusal, match="worded this forecast's outcomes"):
            shown(changed(private, "forecast", framed_from=read))
    public = changed(
        changed(findings, "question", options=()), "forecast", framed_from=(source_id,)
    )
    with pytest.raises(Refusal, match="set aside"):
        shown(public, struck_sources=frozenset([source_id]))
    assert source_id not in shown(changed(private, "forecast", framed_from=()))


def test_a_report_with_only_private_sources_gives_the_odds_and_says_no_more(findings, shown):
    sources = [s.model_copy(update={"is_private": True}) for s in findings.sources.values()]
    text = shown(changed(findings, "source_ledger", sources=tuple(sources)))
    assert "private sources were also weighed" in text and "No source can be shown" in text
    assert "clm_" not in text and "src_" not in text


def test_a_note_passes_only_in_our_own_words_and_none_vanishes(findings, shown):
    notes = [
        "Pages that are blank or only images were not read in marker.pdf (2 pages).",
        "The analyst dropped the actor Marker: marker.",
        "The evidence is too thin to answer “marker”",
        "The support check failed marker that the model wrote.",
        "A new kind of note about marker.",
        "There is no date for 2 sources.",
        "The evidence is narrow for deep research: 2 sources, short of 8; 1 publisher, short of 4.",
    ]
    left_out = (SkippedFile(name="marker.doc", cause="is empty"),)
    noted = changed(
        findings,
        "source_ledger",
        disclosures=tuple(Disclosure(kind="gap", text=note) for note in notes),
        left_out=left_out,
    )
    text = shown(noted)
    assert "marker" not in text.casefold()
    told = ("Some pages were blank", "changed the list", "2 further notes", "left out 1 file")
    assert all(words in text for words in (*told, *notes[-2:]))


def test_no_free_text_of_any_disclosure_reaches_a_client(findings, publication):
    notes = [sample(code) for code in catalogue()]
    extra = {"text": "marker", "parameters": {"sources": 2, "file": "marker"}}
    notes.append(sample("date_missing").model_copy(update=extra))
    notes.append(joined(sample("one_publisher"), notes[-1]))
    notes.append(disclosure("not_judged", subject="marker"))
    notes.append(Disclosure(kind="gap", text="marker", code="from_a_later_release"))
    store, noted = publication[1], changed(findings, "source_ledger", disclosures=tuple(notes))
    whole = PackFiles.drafted(write_report(noted, store), store)
    told = client_notes(whole, ReportInputs.read(whole, []), Restrictions(), allowed=())
    assert b"marker" not in json_lines(told)
    assert {sample("read_by_ocr"), disclosure("some_search_failed")} <= set(told)
    assert disclosure("notes_withheld", notes=7) in told


def test_a_share_link_is_not_passed_on(findings, shown):
    text = shown(with_first_source(findings, url="https://files.example/s/x7marker/memo"))
    assert "x7marker" not in text and "(https://files.example/)" in text


def test_what_a_planner_wrote_after_reading_an_exemplar_stays_home(findings, shown, first_run):
    own = Assumption(
        assumption_id="asm_00000000", text="As marker did.", materiality="low", status="implicit"
    )
    planned = changed(findings, "research_plan", assumptions=(own,))
    builds = PackFiles.opened(first_run.packs()[0]).one("provenance.json", Provenance).builds
    lent = builds | {"exemplar": builds["exemplar"].model_copy(update={"output": sha256(b"x")})}
    assert "As marker did." in shown(planned)
    assert "marker" not in shown(planned, {"provenance.json": Provenance(builds=lent).to_bytes()})


def test_draws_under_one_percent_are_not_shown_as_one_percent(findings, publication):
    yes, no = findings.forecast.scenarios
    steps = ("probability", "from_evidence", "without_market")

    def at(scenario, published, drawn):
        ends = {"lowest_draw": drawn, "highest_draw": drawn}
        return scenario.model_copy(update=dict.fromkeys(steps, published) | ends)

    draws = [
        d.model_copy(update={"probabilities": (0.001, 0.999)}) for d in findings.forecast.draws
    ]
    scenarios = (at(yes, 0.01, 0.001), at(no, 0.99, 0.999))
    sure = changed(
        findings, "forecast", scenarios=scenarios, draws=tuple(draws), binary_forecasts=()
    )
    for language, rows in (("en", ("| 1% | Under 1% |", "at over 99%.")), ("zh", ("| 低于 1% |",))):
        store, written = publication[1], changed(sure, "report_prose", language=language)
        files = PackFiles.drafted(write_report(written, store), store)
        assert all(row in files.text("report.md") for row in rows)
        assert "probabilities" not in failed_checks(files, store)
