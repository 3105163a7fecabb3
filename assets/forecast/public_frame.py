"""Keeps private text out of the scenarios' wording, which every client's report shows."""

from collections.abc import Sequence

from assets.forecast.scenarios import frame_scenarios
from resources.llm.chat import Chat
from schemas.forecast import Scenarios
from schemas.intake import Question
from schemas.ledgers import is_private
from schemas.research import Passage, SourceLedger


def frame_in_public(
    question: Question, passages: Sequence[Passage], ledger: SourceLedger, chat: Chat
) -> Scenarios:
    """Frames the scenarios from public passages only, and records which sources those were."""
    if question.options or question.span:
        return frame_scenarios(question, (), chat)
    sources = {source.source_id: source for source in ledger.sources}
    public = [p for p in passages if not is_private(p.quote, sources[p.source_id])]
    source_ids = tuple(sorted({passage.source_id for passage in public}))
    return frame_scenarios(question, public, chat).model_copy(update={"framed_from": source_ids})


def is_fit_for_clients(earlier: Scenarios, question: Question, ledger: SourceLedger) -> bool:
    """Whether an earlier date's scenarios owe nothing to a source that is now private or struck."""
    excluded = {source.source_id for source in ledger.sources if source.is_private}
    excluded |= {strike.source_id for strike in ledger.struck}
    if question.options or question.span or not excluded:
        return True
    return earlier.framed_from is not None and excluded.isdisjoint(earlier.framed_from)
