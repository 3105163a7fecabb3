"""Frames a question as scenarios that cover every outcome and do not overlap."""

from collections.abc import Sequence
from datetime import date, timedelta

from assets.common.deadlines import deadline_in
from assets.forecast import bands
from assets.forecast.frame import MOST_FURTHER, RESIDUAL, Frame, ask_for_frame, is_on_topic
from resources.llm.chat import Chat
from schemas.disclosures import disclosure
from schemas.forecast import Proposition, Scenario, Scenarios
from schemas.intake import Question
from schemas.research import Passage
from schemas.wording import long_date

USUAL_SOURCE = "An official announcement by those concerned, or else two independent reports"
USUAL_HORIZON = timedelta(days=365)
ASSUMED_DATE = disclosure("resolution_date_assumed")
FIRST_COUNTS = " It does not count if a scenario listed before it holds."


def frame_scenarios(
    question: Question, passages: Sequence[Passage], chat: Chat | None
) -> Scenarios:
    """With no capable model, the question must have options or a range of its own.

    Intake saves the deadline with the key. Only older keys have theirs in the wording alone.
    """
    named = question.resolves or deadline_in(question.text, question.as_of)
    is_whole = question.is_yes_no and named and question.settled_by
    asks = chat and not chat.is_small and not is_whole
    frame = ask_for_frame(question, passages, chat) if chat and asks else Frame()
    span = question.span or (
        (frame.low, frame.high) if question.kind in ("number", "date") else None
    )
    last_day = span[1] if span and isinstance(span[1], date) else None
    proposed = frame.resolves if frame.resolves and frame.resolves >= question.as_of else None
    resolves = question.resolves or last_day or named or proposed or question.as_of + USUAL_HORIZON
    terms = f", as known on {long_date(resolves)}."
    terms += f" Terms: {question.criteria}" if question.criteria else ""
    unit = (question.unit or frame.unit or None) if question.kind == "number" else None
    edges = bands.edges_over(span, question) if span else []  # type: ignore[arg-type]
    if edges:
        scenarios, propositions = bands.framed_by(edges, bands.is_a_count(question), unit, terms)
    else:
        scenarios = _of_options(question, terms) or _of_frame(frame, terms)
        propositions = _propositions(question, frame, scenarios, terms)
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


def _of_options(question: Question, terms: str) -> list[Scenario]:
    return [
        Scenario(
            name=name, resolution_criteria=f"The answer to “{question.text}” is “{name}”{terms}"
        )
        for name in question.options
    ]


def _of_frame(frame: Frame, terms: str) -> list[Scenario]:
    """The order and the residual make them exclusive and complete, whatever the model wrote."""
    named = [
        Scenario(
            name=scenario.name,
            resolution_criteria=scenario.criteria.rstrip(".") + terms + FIRST_COUNTS * bool(place),
        )
        for place, scenario in enumerate(frame.scenarios)
    ]
    otherwise = f"No other scenario holds{terms}"
    return [*named, Scenario(name=RESIDUAL, resolution_criteria=otherwise, is_residual=True)]


def _propositions(
    question: Question, frame: Frame, scenarios: list[Scenario], terms: str
) -> list[Proposition]:
    """One is kept only if it groups the scenarios in a way that nothing before it does."""
    if question.is_yes_no:
        yes = next(scenario for scenario in scenarios if scenario.name.casefold() == "yes")
        criteria = yes.resolution_criteria
        return [
            Proposition(
                statement=question.text, scenarios=(yes.name,), resolution_criteria=criteria
            )
        ]
    names = [scenario.name for scenario in scenarios]
    kept: dict[tuple[str, ...], Proposition] = {}
    for further in frame.further:
        true_in = tuple(name for n, name in enumerate(names, start=1) if n in further.true_in)
        opposite = tuple(name for name in names if name not in true_in)
        is_new = len(true_in) > 1 and opposite and not kept.keys() & {true_in, opposite}
        is_sound = len(true_in) == len(set(further.true_in))
        if is_new and is_sound and is_on_topic(further.question, question, names):
            criteria = f"Yes if the outcome is “{'” or “'.join(true_in)}”{terms}"
            kept[true_in] = Proposition(
                statement=further.question, scenarios=true_in, resolution_criteria=criteria
            )
    return list(kept.values())[:MOST_FURTHER]
