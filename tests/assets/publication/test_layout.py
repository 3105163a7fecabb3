import re
from dataclasses import replace
from datetime import date
from typing import get_args
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from assets.common.markdown import escape
from assets.publication.layout import markup
from assets.publication.layout.assembly import write_report
from assets.publication.layout.editions import editions_of
from assets.publication.layout.extracts import AGAINST, FOR, POSTS
from assets.publication.writing.selection import sides
from assets.research.actors.relationships import StatedRelation, relationships_from
from resources.storage.pack_files import PackFiles
from schemas.actors import RelationKind
from schemas.forecast import Lean
from schemas.priors import Waypoint
from schemas.prose import Prose, Section, Signpost, quoting
from schemas.world import WorldState
from tests.assets.publication.spoiling import failed_checks
from tests.assets.publication.writing import inputs_of, write_prose


def drafted(findings, store):
    return PackFiles.drafted(write_report(findings, store), store)


def charts_in(files):
    return set(re.findall(r"\(charts/(\w+)-", files.text("report.md")))


def test_the_answer_comes_first_in_two_sentences_and_simulated_posts_last(good):
    parts = editions_of(good[0])["en"].parts
    headings = [part.label for part in parts if part.level == 2]
    assert headings[:4] == ["The forecast", "Where things stand", FOR, AGAINST]
    assert headings[-3:] == [
        "Appendix: the evidence in detail",
        "Appendix: method and limits",
        POSTS,
    ]
    assert len(parts[1].markdown.split("\n\n")[1].split("\n")) == 2


def test_an_extractive_report_quotes_no_passage_twice(publication, first_run, encoders, chat_with):
    findings, store = publication
    prose = write_prose(inputs_of(first_run), None, encoders, chat_with("local"))
    files = drafted(replace(findings, report_prose=prose), store)
    quoted = re.findall(r"^> “(.*)”", files.text("report.md"), re.M)
    assert len(quoted) == len(set(quoted)) > 3
    assert "made of quotations" in files.text("report.md")
    assert failed_checks(files, store) == set()


def test_a_forecast_that_is_only_the_prior_says_so_first(publication):
    findings, store = publication
    forecast = findings.forecast.model_copy(update={"is_prior": True})
    files = drafted(replace(findings, forecast=forecast), store)
    first, second, third = editions_of(files)["en"].parts[1].markdown.split("\n")[2:5]
    assert "could not tell the outcomes apart" in first and "only a starting point" in second
    assert "would help" in third and "more likely answer" not in files.text("report.md")
    assert failed_checks(files, store) == set()


def test_a_chart_is_drawn_only_with_data(publication):
    findings, store = publication
    files = drafted(findings, store)
    assert {"scenarios", "timeline", "coverage"} <= charts_in(files)
    assert "history" not in charts_in(files)
    for path in (path for path in files.contents if path.endswith(".svg")):
        assert ElementTree.fromstring(files.text(path)).get("aria-label") in files.text(
            "report.html"
        )
    bare = replace(
        findings,
        world_state=WorldState(not_run="It was switched off."),
        simulation_run=findings.simulation_run.model_copy(
            update={"not_run": "It was switched off."}
        ),
        actor_dossier=findings.actor_dossier.model_copy(update={"relationships": ()}),
    )
    assert charts_in(drafted(bare, store)) == {"scenarios", "timeline", "coverage"}


def test_what_changed_since_the_last_forecast_is_told_and_drawn(publication):
    findings, store = publication
    then = Waypoint(
        as_of=date(2023, 8, 1), probabilities={"yes": 0.07, "no": 0.93}, prices={"yes": 0.2}
    )
    forecast = findings.forecast.model_copy(update={"earlier": (then,)})
    files = drafted(replace(findings, forecast=forecast), store)
    yes = round(100 * forecast.scenarios[0].probability)
    assert f"| yes | 7% | {yes}% | {yes - 7:+} |" in files.text("report.md")
    news = re.search(r"(?s)newer than that forecast:(.*?)\| Outcome", files.text("report.md"))[1]
    assert all(findings.accepted[c].published > then.as_of for c in re.findall(r"clm_\w+", news))
    assert "history" in charts_in(files)
    assert failed_checks(files, store) == set()


def test_a_quoted_signpost_passes_whatever_its_source_is_called(publication):
    findings, store = publication
    claim = findings.on_the_question[0].model_copy(update={"origin": "ÖBB: a note on “delays”"})
    claims = [claim if c.claim_id == claim.claim_id else c for c in findings.claims.claims]
    sign = f"“{findings.passage_of(claim).quote[:60].strip()}”"
    post = Signpost(
        by=date(2023, 9, 9),
        sign=sign,
        is_quote=True,
        claim_id=claim.claim_id,
        favours=("yes",),
        over=("no",),
    )
    sources = [
        s.model_copy(update={"url": "https://例子.example/x"}) for s in findings.sources.values()
    ]
    findings = replace(
        findings,
        claims=findings.claims.model_copy(update={"claims": tuple(claims)}),
        source_ledger=findings.source_ledger.model_copy(update={"sources": tuple(sources)}),
        report_prose=Prose(
            language="zh",
            sections=tuple(Section(role=role, statements=()) for role in ("drivers", "against")),
            signposts=(post,),
        ),
    )
    assert failed_checks(drafted(findings, store), store) == set()


def test_the_case_for_the_runner_up_has_no_passage_that_favours_only_a_third(first_run):
    evidence = inputs_of(first_run).public_evidence
    ids = [claim.claim_id for claim in evidence.on_the_question[:4]]
    scenarios = [
        evidence.forecast.scenarios[0].model_copy(update={"name": name, "probability": odds})
        for name, odds in {"Kim": 0.2, "Lee": 0.5, "Roy": 0.3}.items()
    ]
    towards = [("Lee", "Roy"), ("Roy",), ("Kim",), ("Kim", "Roy")]
    leans = [Lean(claim_id=c, towards=names) for c, names in zip(ids, towards, strict=True)]
    passages = {
        c: replace(p, claim=p.claim.model_copy(update={"key_question_id": None}))
        for c, p in evidence.passages.items()
    }  # so that none is preferred for looking ahead
    forecast = evidence.forecast.model_copy(update={"scenarios": scenarios, "leans": leans})
    argued = sides(replace(evidence, forecast=forecast, passages=passages))
    assert (argued["drivers"], set(argued["against"])) == ([ids[0]], {ids[1], ids[3]})


def test_evidence_for_both_leaders_is_not_called_missing_for_the_runner_up(publication):
    findings, store = publication
    leader, runner_up = (scenario.name for scenario in findings.forecast.ranked[:2])
    shared = findings.on_the_question[0].claim_id
    drivers = Section(role="drivers", title="", statements=(quoting(shared),))

    def report(*towards):
        leans = (Lean(claim_id=shared, towards=towards),)
        changed = replace(
            findings,
            forecast=findings.forecast.model_copy(update={"leans": leans}),
            report_prose=Prose(language="en", sections=(drivers,), signposts=()),
        )
        files = drafted(changed, store)
        assert failed_checks(files, store) == set()
        return files.text("report.md")

    as_well = f"points to “{runner_up}” as well"
    assert as_well in report(leader, runner_up)
    assert as_well not in report(leader)


@pytest.mark.parametrize("kind", get_args(RelationKind))
def test_the_actor_chart_shows_a_side_only_for_a_relation_that_takes_one(publication, kind):
    findings, store = publication
    one, other, *_ = findings.actor_dossier.actors
    stated = StatedRelation(
        one.actor_id, kind, other.actor_id, findings.on_the_question[0].claim_id
    )
    (tie,) = relationships_from([stated], findings)
    dossier = findings.actor_dossier.model_copy(update={"relationships": (tie,)})
    svg = drafted(replace(findings, actor_dossier=dossier), store).text("charts/network-en.svg")
    assert (">Allied<" in svg, ">Opposed<" in svg) == (tie.sign > 0, tie.sign < 0)
    assert ("stance unknown" in svg) == (kind == "decides_on")


def test_a_citation_that_opens_another_passage_fails_the_audit(good):
    files, store = good
    first, second = editions_of(files)["en"].cited_ids[:2]
    page = files.text("report.html").replace(f'commandfor="{first}"', f'commandfor="{second}"', 1)
    assert failed_checks(PackFiles(files.contents | {"report.html": page.encode()}), store) == {
        "page"
    }


def test_outside_text_stays_text(hostile):
    files, store = hostile
    page = files.text("report.html")
    assert not re.search(r"<script|<img|href=\"(?!#)", page)
    assert page.count("Limits</h") == 1
    assert page.count("<svg") == len(charts_in(files))
    assert "{{ 7*7 }}" in page
    assert failed_checks(files, store) == set()


@given(st.text(st.sampled_from("ab1 .)\\`*_[]<>|~&#;!+=-(:\n"), min_size=1).filter(str.strip))
def test_escaped_text_reads_as_itself(text):
    opener, inline, _ = markup.parser().parse(escape(text))
    assert opener.tag == "p"
    assert markup.words_of(inline.children) == " ".join(text.split())
