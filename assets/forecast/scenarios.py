"""Frames a question as scenarios that cover every outcome and do not overlap."""

from collections.abc import Sequence
from datetime import date, timedelta

from assets.common.deadlines import deadline_in
from assets.common.series_summary import SeriesSummary
from assets.forecast import bands
from assets.forecast.frame import MAX_FURTHER, RESIDUAL, Frame, is_on_topic
from assets.forecast.methods import methods_for
from resources.llm.chat import Chat
from schemas.disclosures import disclosure
from schemas.forecast import Proposition, Scenario, Scenarios
from schemas.intake import Question
from schemas.research import Passage
from schemas.wording import long_date

USUAL_SOURCE = "An official announcement by those concerned, or else two independent reports"
SERIES_SOURCE = "The series on which the forecast rests"  # unnamed, since it may be private
USUAL_HORIZON = timedelta(days=365)
ASSUMED_DATE = disclosure("resolution_date_assumed")
FIRST_COUNTS = " It does not count if a scenario listed before it holds."


def frame_scenarios(
    question: Question, passages: Sequence[Passage], chat: Chat | None
) -> Scenarios:
    """Builds the scenarios. With no capable model, the question must give options or a range.

    Intake saves the deadline with the key. Only older keys have theirs in the wording alone.
    """
    named = question.resolves or deadline_in(question.text, question.as_of)
    frame, span = Frame(), question.span
    if chat and not (question.is_yes_no and named and question.settled_by):
        frame = methods_for(chat.route.model).frame(question, passages, chat)
    if not span and question.kind in ("number", "date"):
        span = (frame.low, frame.high)  # type: ignore[assignment]
    last_day = span[1] if span and isinstance(span[1], date) else None
    proposed = frame.resolves if frame.resolves and frame.resolves >= question.as_of else None
    resolves = question.resolves or last_day or named or proposed or question.as_of + USUAL_HORIZON
    suffix = f", as known on {long_date(resolves)}."
    suffix += f" Terms: {question.criteria}" if question.criteria else ""
    unit = (question.unit or frame.unit or None) if question.kind == "number" else None
    edges = bands.band_edges(span, question) if span else []
    if edges:
        is_count = bands.is_a_count(question)
        scenarios, propositions = bands.band_scenarios(edges, is_count, unit, suffix)
    else:
        scenarios = _from_options(question, suffix) or _from_frame(frame, suffix)
        propositions = _propositions(question, frame, scenarios, suffix)
    return Scenarios(
        scenarios=tuple(scenarios),
        propositions=tuple(propositions),
        resolves=resolves,
        resolution_source=question.settled_by or frame.source.rstrip(".") or USUAL_SOURCE,
        edges=tuple(edges),
        span=span,
        unit=unit,
        disclosures=() if named or last_day else (ASSUMED_DATE,),
    )


def frame_from_series(question: Question, series: SeriesSummary) -> Scenarios:
    """Builds the scenarios with no model: the series gives their range, unit, date and source."""
    resolves = question.resolves or series.target.last
    suffix = f", by the series up to {long_date(series.target.last)}."
    suffix += f" Terms: {question.criteria}" if question.criteria else ""
    unit, span, edges = None, None, []
    if question.kind == "number":
        unit, span = question.unit or series.history.unit, question.span or bands.span_of(series)
        edges = bands.band_edges(span, question, series)
        is_count = bands.is_a_count(question, series)
        scenarios, propositions = bands.band_scenarios(
            edges, is_count, unit, suffix, repeats_unit=False
        )
    else:
        scenarios = _from_options(question, suffix)
        propositions = _propositions(question, Frame(), scenarios, suffix)
    return Scenarios(
        scenarios=tuple(scenarios),
        propositions=tuple(propositions),
        resolves=resolves,
        resolution_source=question.settled_by or SERIES_SOURCE,
        edges=tuple(edges),
        span=span,
        unit=unit,
        framed_from=(),
    )


def _from_options(question: Question, suffix: str) -> list[Scenario]:
    rules = {o: f"The answer to “{question.text}” is “{o}”{suffix}" for o in question.options}
    return [Scenario(name=name, resolution_criteria=rule) for name, rule in rules.items()]


def _from_frame(frame: Frame, suffix: str) -> list[Scenario]:
    """The model's scenarios, made exclusive by their order and complete by a residual one."""
    named: list[Scenario] = []
    for scenario in frame.scenarios:
        rule = scenario.criteria.rstrip(".") + suffix + (FIRST_COUNTS if named else "")
        named.append(Scenario(name=scenario.name, resolution_criteria=rule))
    otherwise = f"No other scenario holds{suffix}"
    return [*named, Scenario(name=RESIDUAL, resolution_criteria=otherwise, is_residual=True)]


def _propositions(
    question: Question, frame: Frame, scenarios: list[Scenario], suffix: str
) -> list[Proposition]:
    """The yes/no questions that the scenarios settle. Each must group them in a new way."""
    if question.is_yes_no:
        yes = next(scenario for scenario in scenarios if scenario.name.casefold() == "yes")
        text, rule = question.text, yes.resolution_criteria
        return [Proposition(statement=text, scenarios=(yes.name,), resolution_criteria=rule)]
    names = [scenario.name for scenario in scenarios]
    kept: dict[tuple[str, ...], Proposition] = {}
    for further in frame.further:
        true_in = tuple(name for n, name in enumerate(names, start=1) if n in further.true_in)
        opposite = tuple(name for name in names if name not in true_in)
        is_new = len(true_in) > 1 and opposite and not kept.keys() & {true_in, opposite}
        is_sound = len(true_in) == len(set(further.true_in))
        if is_new and is_sound and is_on_topic(further.question, question, names):
            text = further.question
            rule = f"Yes if the outcome is “{'” or “'.join(true_in)}”{suffix}"
            kept[true_in] = Proposition(statement=text, scenarios=true_in, resolution_criteria=rule)
    return list(kept.values())[:MAX_FURTHER]
