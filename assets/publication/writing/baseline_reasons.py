"""Has a capable model say why the forecast differs from its series' baseline, or agrees with it."""

from collections.abc import Sequence
from functools import partial

from assets.publication.writing.composition import Paragraph, ParagraphWriter, replaced
from resources.llm.chat import Bounds
from resources.llm.errors import Unusable
from resources.llm.prompts import Prompt
from schemas.chat import ChatRequest
from schemas.forecast import Forecast
from schemas.intake import LANGUAGES
from schemas.prose import Section
from schemas.synthesis import Statement

PROMPT = Prompt.beside(__file__, "baseline")
MOST_SENTENCES = 4


def baseline_reasons(
    forecast: Forecast, claim_ids: Sequence[str], notes: Sequence[str], writer: ParagraphWriter
) -> Section:
    """A checked paragraph. It has a call of its own, since it may show a private series."""
    offered = {name: name for name in (*writer.checker.series, *claim_ids)}
    try:
        draft = writer.chat.with_what_fits(offered, partial(_draft, forecast, notes, writer))
    except Unusable:
        draft = []
    return Section(role="baseline", statements=replaced(draft, writer.checked(draft)))


def _draft(
    forecast: Forecast, notes: Sequence[str], writer: ParagraphWriter, ids: list[str]
) -> list[Statement]:
    def accept(paragraph: Paragraph) -> list[Statement]:
        return [one.as_statement(ids) for one in paragraph.sentences[:MOST_SENTENCES]]

    messages = PROMPT.messages(
        question=writer.checker.question,
        forecast=forecast,
        excerpts=writer.checker.excerpts_of(ids),
        notes=notes,
        most=MOST_SENTENCES,
        language=LANGUAGES[writer.language],
    )
    bounds: Bounds = {"sentences": {"maxItems": MOST_SENTENCES}}
    request = ChatRequest(messages=messages, max_tokens=200 + 140 * MOST_SENTENCES)
    return writer.chat.structured(request, Paragraph, accept, bounds)
