"""The one support checker, for claims, the research report, the published report and `audit`.

Code checks a sentence's quotations, figures, dates and names. The NLI model rules next. A capable
model, if there is one, rules on what they doubt, and on every sentence that is not a plain fact.
"""

import re
from collections.abc import Iterable, Sequence
from datetime import date, timedelta
from typing import NamedTuple

from assets.common import second_opinion
from assets.common.assertions import Assertion, Fault
from assets.common.details import QUOTATION, added_detail, without_quotations
from assets.common.entailment import (
    drops_a_condition,
    is_contradicted,
    is_entailed,
    read_ahead,
    reports_news,
)
from assets.common.numbers import unmatched_figures
from assets.common.phrasing import universals
from resources.encoders import Encoders
from resources.llm.chat import Chat
from resources.runtime.progress import track
from schemas.actors import ActorDossier
from schemas.intake import Question
from schemas.wording import long_date

SUPPORT_PROMPTS = [second_opinion.PROMPT.path]
NOT_ENTAILED = Fault("A separate model did not find it in its passages.")
CONTRADICTED = Fault("A separate model found that its passages say otherwise.")
NEW_FACT = Fault("It tells of something as having happened, which its passages do not report.")
DROPS_A_CONDITION = Fault("It drops a condition that its passage has.")
NOT_RULED_ON = Fault("No model could say whether it is general knowledge.")

_NAME_INSIDE = re.compile(r"(?<=[\w,;] )[A-Z][^\W\d]+")


class Verdict(NamedTuple):
    fault: Fault | None
    is_confirmed: bool = False  # whether it stands by a capable model's ruling


def review(
    assertions: Sequence[Assertion],
    encoders: Encoders,
    chat: Chat | None = None,
    topic: second_opinion.Topic | None = None,
) -> list[Verdict]:
    """Checks each sentence by every means at hand. With no ruling, a doubt counts as a fault."""
    faults = local_faults(assertions, encoders)
    unsettled = [(a, fault) for a, fault in faults.items() if _needs_a_ruling(a, fault)]
    rulings: second_opinion.Rulings = {}
    if chat and not chat.is_small:
        rulings = second_opinion.second_opinions(unsettled, topic, chat)

    def verdict(assertion: Assertion) -> Verdict:
        if assertion in rulings:
            return Verdict(rulings[assertion], is_confirmed=rulings[assertion] is None)
        if assertion.kind == "background":
            return Verdict(faults[assertion] or NOT_RULED_ON)
        return Verdict(faults[assertion])

    return [verdict(assertion) for assertion in assertions]


def local_faults(
    assertions: Sequence[Assertion], encoders: Encoders
) -> dict[Assertion, Fault | None]:
    """`local_fault` for many sentences, which is faster than one at a time."""
    read_ahead((a for a in assertions if not _code_fault(a, encoders)), encoders)
    checking = track(assertions, "Checking sentences", len(assertions))
    return {assertion: local_fault(assertion, encoders) for assertion in checking}


def local_fault(assertion: Assertion, encoders: Encoders) -> Fault | None:
    """What code or the NLI model finds wrong with a sentence, by the rules for its kind."""
    if fault := _code_fault(assertion, encoders):
        return fault
    text, excerpts = assertion.text, assertion.excerpts
    if assertion.kind == "fact":
        if fault := overreach(Case(text, " ".join(excerpt.quote for excerpt in excerpts))):
            return fault
        if drops_a_condition(text, excerpts, encoders):
            return DROPS_A_CONDITION
        return None if is_entailed(text, excerpts, encoders) else NOT_ENTAILED
    if assertion.kind == "judgment":
        if is_contradicted(text, excerpts, encoders):
            return CONTRADICTED
        return NEW_FACT if reports_news(text, excerpts, encoders) else None
    return None


def final_fault(assertion: Assertion, encoders: Encoders) -> Fault | None:
    """What code finds wrong with a sentence that no model's ruling could excuse."""
    fault = _code_fault(assertion, encoders)
    return fault if fault and fault.is_final else None


def wording_of(question: Question) -> str:
    """The question with its options, terms and dates, all of which a judgment may repeat."""
    days = [long_date(day) for day in (question.as_of, question.resolves) if day]
    if question.resolves:  # a judgment may say that the event will slip past the deadline
        next_month = question.resolves.replace(day=1) + timedelta(days=31)
        days.append(f"{next_month:%B %Y}")
    terms = [question.with_options, question.criteria, question.settled_by]
    return " ; ".join(filter(None, [*terms, *days]))


def durations_of(question: Question, published: Iterable[date | None]) -> frozenset[int]:
    """The days from each source's date to the as-of date, and from that to the deadline."""
    return frozenset(
        abs((question.as_of - day).days) for day in (*published, question.resolves) if day
    )


def aliases_in(dossier: ActorDossier) -> tuple[tuple[str, ...], ...]:
    return tuple((actor.name, *actor.aliases) for actor in dossier.actors)


def _needs_a_ruling(assertion: Assertion, fault: Fault | None) -> bool:
    return not fault.is_final if fault else assertion.kind != "fact"


def _code_fault(assertion: Assertion, encoders: Encoders) -> Fault | None:
    if reason := _wrong_form(assertion):
        return Fault(reason, is_final=True)
    return None if assertion.kind == "background" else added_detail(assertion, encoders)


def _wrong_form(assertion: Assertion) -> str | None:
    must_cite = assertion.kind in ("fact", "judgment")
    if must_cite and not assertion.excerpts:
        return f"A {assertion.kind} must cite a passage."
    if assertion.excerpts and not must_cite:
        return "Background and gaps cite no passage."
    if assertion.kind == "background" and QUOTATION.search(assertion.text):
        return "Background holds no quotation."
    has_address = any("://" in excerpt.quote for excerpt in assertion.excerpts)
    if "://" in without_quotations(assertion.text) and not has_address:
        return "It gives an address, which only a source's record may do."
    return None


class Case(NamedTuple):
    """A statement and one bare passage, for the checks that need no model."""

    statement: str
    passage: str
    origin: str = ""  # a name that the statement may use, though the passage does not


def addition(case: Case) -> Fault | None:
    """Finds a number, a name or a URL that the statement has and its passage lacks."""
    known = f"{case.passage} ; {case.origin}"
    if figures := unmatched_figures(case.statement, known):
        return Fault(f"Its passage does not have the number {figures[0].written}.")
    words = set(re.findall(r"\w+", known.casefold()))
    if names := [n for n in _NAME_INSIDE.findall(case.statement) if n.casefold() not in words]:
        return Fault(f"Its passage does not name {names[0]}.")
    if "://" in case.statement:
        return Fault("It gives an address, which only a source's record may do.")
    return None


def overreach(case: Case) -> Fault | None:
    """Finds an absolute term, such as "all" or "never", where the passage has none."""
    if (added := universals(case.statement)) and not universals(case.passage):
        return Fault(f"It says “{min(added)}”, which goes further than its passage.")
    return None
