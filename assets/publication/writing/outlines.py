"""Has a model outline the detailed sections. It sees no forecast, so a rerun reuses it."""

from functools import partial
from typing import Annotated

from pydantic import BaseModel, Field, StringConstraints

from assets.publication.grounding.evidence import ReportEvidence
from assets.publication.grounding.prose_lint import lint_error
from assets.publication.layout.wording import Wording
from resources.llm.chat import Chat
from resources.llm.prompts import Prompt
from resources.text.plain import plain
from schemas.chat import ChatRequest
from schemas.intake import LANGUAGES, Language, ReportSettings
from schemas.research import Claim

PROMPT = Prompt.beside(__file__, "outline")
MOST_CLAIMS = 8


class Theme(BaseModel):
    title: Annotated[str, StringConstraints(strip_whitespace=True, min_length=2, max_length=80)]
    claims: list[int] = Field(min_length=1)


class Outline(BaseModel):
    sections: list[Theme] = Field(min_length=1)


def plan_sections(
    evidence: ReportEvidence, settings: ReportSettings, chat: Chat
) -> dict[str, list[str]]:
    """Gives each title with its claim ids. No claim is in two sections."""
    claims = {claim.claim_id: claim for claim in evidence.on_the_question}
    return chat.with_what_fits(claims, partial(_ask, evidence, settings, chat))


def title_fault(title: str, language: Language) -> str | None:
    if Wording(language).label_of(title):
        return "The report has a section of that name already."
    return "It has a number." if any(map(str.isdigit, title)) else lint_error(title, language)


def _ask(
    evidence: ReportEvidence, settings: ReportSettings, chat: Chat, claims: list[Claim]
) -> dict[str, list[str]]:
    def accept(outline: Outline) -> dict[str, list[str]]:
        free, planned = dict(enumerate(claims, start=1)), dict[str, list[str]]()
        for theme in outline.sections[: settings.sections]:
            if fault := title_fault(title := plain(theme.title), settings.language):
                raise ValueError(f"a title will not do. {fault.rstrip('.')}")
            if own := [free.pop(n).claim_id for n in theme.claims[:MOST_CLAIMS] if n in free]:
                planned.setdefault(title, own)
        if not planned:
            raise ValueError(f"the claims are numbered from 1 to {len(claims)}")
        return planned

    messages = PROMPT.messages(
        question=evidence.question,
        claims=claims,
        most=settings.sections,
        language=LANGUAGES[settings.language],
    )
    request = ChatRequest(messages=messages, max_tokens=200 + 80 * settings.sections)
    bounds = {"sections": {"maxItems": settings.sections}, "claims": {"maxItems": MOST_CLAIMS}}
    return chat.structured(request, Outline, accept, bounds)
