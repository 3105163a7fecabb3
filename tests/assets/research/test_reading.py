"""A capable model reads the sources, and picks the evidence by number."""

import json
import re
from datetime import date

import pytest

from schemas import intake
from tests.assets.publication.writing import asked, replying
from tests.standin.answers import completion, task_of
from tests.standin.server import Response, error

QUESTION = "Will the Orwell bridge reopen by 31 December 2023?"
FILLER = (
    "The parish fete raised money for the library roof, and the weather stayed fine all day {}."
)


@pytest.fixture
def notes(tmp_path):
    (folder := tmp_path / "bridge").mkdir()

    def write(name, day, *paragraphs):
        (folder / f"{name}.md").write_text("\n\n".join([f"# {name}", f"Date: {day}", *paragraphs]))

    write("June", "2023-06-01", "Repairs to the Orwell bridge are 40 percent complete.")
    write("August", "2023-08-20", "Repairs to the Orwell bridge were 85 percent complete in July.")
    write.folder = folder
    return write


def reading_with(choose):
    """Answers each reading call with what `choose` makes of its numbered passages."""

    def fault(request):
        if task_of(request) == "Reading":
            passages = re.findall(r"^\[(\d+)\] (.*)", request["messages"][-1]["content"], re.M)
            reply = choose({text: int(number) for number, text in passages})
            return Response(completion(request, json.dumps(reply)))
        return None

    return fault


def test_a_figure_has_its_latest_value_period_and_quote_or_is_not_found(user, standin, notes):
    def choose(passages):
        def measured(figure, words, value, when):
            number = next(n for text, n in passages.items() if words in text)
            return {"figure": figure, "passage": number, "value": value, "when": when}

        invented = measured(2, "85", "12 October", None)
        figures = [
            measured(1, "85", "85 percent", "2023-07"),
            measured(1, "40", "40 percent", None),
        ]
        return {"picks": [], "figures": [*figures, invented]}

    standin.fault = reading_with(choose)
    built = user.research("claims", notes.folder, QUESTION)
    found, missing = built.evidence.figures
    (claim,) = [c for c in built.claims.claims if c.evidence_ids == (found.evidence_id,)]
    assert (found.value, found.period, missing.value) == ("85 percent", "2023-07", None)
    assert (claim.event_date, claim.published) == (date(2023, 7, 1), date(2023, 8, 20))


@pytest.mark.parametrize(("old", "new", "superseded"), [(1, 2, 1), (2, 1, 0)])
def test_only_a_newer_passage_supersedes(user, standin, notes, old, new, superseded):
    reply = {"unanswered": [], "superseded": [{"passage": old, "by": new}]}
    standin.fault = replying("Coverage", reply)
    passages = user.research("evidence", notes.folder, QUESTION).evidence.passages
    outdated = [passage.quote for passage in passages if passage.superseded_by]
    assert len(outdated) == superseded and all("40 percent" in quote for quote in outdated)


@pytest.mark.parametrize(("superseded", "value"), [([], "40 percent"), ([(1, 2)], None)])
def test_a_figure_from_a_superseded_passage_is_not_found(user, standin, notes, superseded, value):
    def choose(passages):
        old, new = (next(n for text, n in passages.items() if f"{p} " in text) for p in (40, 85))
        picks = [{"passage": number, "key_question": 1} for number in (old, new)]
        return {"picks": picks, "figures": [{"figure": 1, "passage": old, "value": "40 percent"}]}

    pairs = [{"passage": old, "by": new} for old, new in superseded]
    coverage = replying("Coverage", {"unanswered": [], "superseded": pairs})
    standin.fault = lambda request: reading_with(choose)(request) or coverage(request)
    figure = user.research("evidence", notes.folder, QUESTION).evidence.figures[0]
    assert (figure.value, bool(figure.evidence_id)) == (value, bool(value))


def test_with_no_key_question_to_answer_the_report_asks_only_for_a_thesis(user, standin, notes):
    notes("May", "2023-05-01", "The council says that the Orwell bridge will reopen this year.")

    def choose(passages):
        numbers = [n for text, n in passages.items() if "Orwell" in text]
        return {"picks": [{"passage": n, "key_question": k} for k, n in enumerate(numbers, 1)]}

    standin.fault = reading_with(choose)
    built = user.research("research_report", notes.folder, QUESTION)
    (prompt,) = [
        str(e.request["messages"]) for e in standin.exchanges if task_of(e.request) == "Writing"
    ]
    assert not built.research_gate.eligible
    assert "thesis" in prompt and "key question" not in prompt.lower()


def test_what_the_budget_leaves_is_searched_and_named(user, standin, notes, monkeypatch):
    sizes = intake.SIZES["quick"]._replace(reading_tokens=200)
    monkeypatch.setitem(intake.SIZES, "quick", sizes)
    buried = ["The inspector came in May.", "A crack was found in the northern pier of the bridge."]
    notes("Annual", "2023-01-05", *map(FILLER.format, range(60)), *buried)
    open_question = {"key_question": 2, "query": "A crack in a pier"}
    standin.fault = replying("Coverage", {"unanswered": [open_question]})
    evidence = user.research("evidence", notes.folder, QUESTION).evidence
    read = "".join(asked(standin, "Reading"))
    assert all(words in read for words in ("85 percent", *buried))
    assert read.count("parish fete") < 40
    assert any("A crack" in passage.quote for passage in evidence.passages)
    assert [note.code for note in evidence.disclosures] == ["read_in_part"]


def test_a_key_question_with_no_answer_is_a_gap_that_the_forecaster_is_told_of(
    user, standin, notes
):
    notes("May", "2023-05-01", "The council says that the Orwell bridge will reopen this year.")
    built = user.research("forecast", notes.folder, QUESTION)
    last = built.research_plan.every_question[-1]
    assert built.evidence.unanswered == (last.key_question_id,)
    assert all(f"no answer to: {last.text}" in prompt for prompt in asked(standin, "Estimate"))


def test_private_and_public_text_are_read_in_separate_calls(user, standin, notes):
    notes("Memo", "2023-08-25", "CONFIDENTIAL", "The Orwell bridge contractor is insolvent.")
    user.research("evidence", notes.folder, QUESTION)
    calls = [("insolvent" in prompt, "percent" in prompt) for prompt in asked(standin, "Reading")]
    assert sorted(calls) == [(False, True), (True, False)]


def test_a_batch_that_is_too_long_for_the_model_is_read_in_halves(user, standin, notes):
    def fault(request):
        has_both = all(f"{n} percent" in str(request) for n in (40, 85))
        too_long = error(400, "This model's maximum context length is 8192 tokens.")
        return too_long if task_of(request) == "Reading" and has_both else None

    standin.fault = fault
    assert len(user.research("evidence", notes.folder, QUESTION).evidence.passages) == 2


def test_a_few_passages_are_quoted_without_a_call_for_notes(user, standin, notes):
    claims = user.research("claims", notes.folder, QUESTION).claims.claims
    assert claims and all(claim.verbatim for claim in claims)
    assert not asked(standin, "Notes")
