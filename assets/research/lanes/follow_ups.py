"""Chooses a lane's gap-closing searches: by a model's tool calls, or for a small one by rule.

The model that holds the tools is told what was found only in counts, dates and names. It is never
shown a sentence of a page or a document, so none can tell it what to do.
"""

from collections import Counter
from functools import partial
from typing import Any

from assets.research.actors.names import mentions_in
from assets.research.candidates import Candidate
from assets.research.lanes.lane import Lane
from resources.encoders import Encoders
from resources.llm.chat import Chat
from resources.llm.prompts import Prompt
from resources.llm.tools import tool
from resources.text.words import content_words, keywords
from resources.web.addresses import without_addresses
from schemas.chat import ChatRequest
from schemas.ledgers import is_private
from schemas.research import KeyQuestion

PROMPT = Prompt.beside(__file__, "search")
MAX_DENIALS = 2
NAMED_PASSAGES = 6
SHOWN_NAMES = 6
MAX_NAME_WORDS = 4
BROAD_KEYWORDS = 3


def _tools(lane: Lane) -> tuple[dict[str, Any], ...]:
    search = tool(
        "search",
        "Search once more for one key question.",
        key_question={"type": "integer", "minimum": 1, "maximum": len(lane.aims)},
        query={"type": "string", "maxLength": 120},
    )
    return search, tool("finish", "End this lane's research.")


def close_gaps_by_model(lane: Lane, chat: Chat) -> bool:
    """Whether the model finished of its own accord."""
    denials = 0
    while denials < MAX_DENIALS:
        chosen = chat.call_tool(_request(lane), partial(_choice, lane))
        if chosen is None:
            return True
        denials += lane.search(*chosen).outcome != "searched"
    return False


def close_gaps_by_rule(lane: Lane) -> None:
    """Fewer of the question's words find more pages, and a cue's words find other ones."""
    broad = keywords(lane.web_search.question.text, BROAD_KEYWORDS)
    for attempt in range(lane.searches_left):
        if aims := lane.open_aims():
            aim = aims[attempt % len(aims)]
            cue_words = ["", *content_words(" ".join(aim.cues))]
            lane.search(aim, f"{broad} {cue_words[attempt % len(cue_words)]}")


def recurring_names(passages: list[Candidate], encoders: Encoders) -> list[str]:
    """Never from a private passage, since they may be sent to a search service."""
    texts = [without_addresses(passage.text) for passage in passages if _is_public(passage)]
    found = map(mentions_in, texts, encoders.find_names(texts))
    names = Counter(m.name for mentions in found for m in dict.fromkeys(mentions))
    return [name for name, _ in names.most_common() if len(name.split()) <= MAX_NAME_WORDS]


def _is_public(passage: Candidate) -> bool:
    return not is_private(passage.quote, passage.source)


def _request(lane: Lane) -> ChatRequest:
    messages = PROMPT.messages(
        question=lane.web_search.question,
        lane=lane,
        findings=[_finding(lane, aim) for aim in lane.aims],
    )
    return ChatRequest(messages=messages, tools=_tools(lane), max_tokens=200)


def _finding(lane: Lane, aim: KeyQuestion) -> dict[str, object]:
    found = lane.found_for(aim)
    sources = {passage.source for passage in found}
    days = [passage.source.published for passage in found if _is_public(passage)]
    return {
        "text": aim.text,
        "passages": len(found),
        "sources": len(sources),
        "newest": max(filter(None, days), default=None),
        "names": recurring_names(found[:NAMED_PASSAGES], lane.passage_index.encoders)[:SHOWN_NAMES],
    }


def _choice(lane: Lane, name: str, arguments: dict[str, Any]) -> tuple[KeyQuestion, str] | None:
    if name == "finish":
        return None
    aims = {str(number): aim for number, aim in enumerate(lane.aims, start=1)}
    number, query = str(arguments.get("key_question", 1)), arguments.get("query")
    if name != "search" or not isinstance(query, str) or number not in aims:
        raise ValueError(
            f"call finish, or search with a query and a key_question up to {len(aims)}"
        )
    return aims[number], query
