"""Makes a lane's follow-up searches, which a capable model chooses or else a fixed rule.

The model that holds the tools is told what was found only in counts, dates and names. It is never
shown a sentence of a page or a document, so none can tell it what to do.
"""

from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

from assets.research.actors.names import mentions_in
from assets.research.candidates import Candidate
from assets.research.lanes.lane import Lane
from resources.encoders import Encoders
from resources.llm.chat import Chat
from resources.llm.errors import Unusable
from resources.llm.prompts import Prompt
from resources.llm.tools import tool
from resources.text.words import content_words, keywords
from resources.web.addresses import without_addresses
from schemas.base import Disclosure
from schemas.chat import ChatRequest
from schemas.disclosures import disclosure
from schemas.ledgers import is_private
from schemas.research import KeyQuestion

PROMPT = Prompt.beside(__file__, "search")
MAX_DENIALS = 2
NAMED_PASSAGES = 6
SHOWN_NAMES = 6
MAX_NAME_WORDS = 4
BROAD_KEYWORDS = 3

GapCloser = Callable[[Lane, Chat], list[Disclosure]]


def close_gaps_by_model(lane: Lane, chat: Chat) -> list[Disclosure]:
    """Lets the model use the lane's searches. The rule takes over if its replies are unusable."""
    denials = 0
    with suppress(Unusable):
        while lane.searches_left:
            if not (chosen := chat.call_tool(_request(lane), partial(_parse_call, lane))):
                break
            denials += lane.search(*chosen).outcome != "searched"
            if denials == MAX_DENIALS:
                return [disclosure("lane_stopped", lane=lane.name)]
        return []
    return close_gaps_by_rule(lane, chat)


def close_gaps_by_rule(lane: Lane, chat: Chat) -> list[Disclosure]:
    """Searches again for each unanswered key question, with fewer keywords and a word of a cue."""
    broad, before = keywords(lane.web_search.question.text, BROAD_KEYWORDS), len(lane.searches)
    for attempt in range(lane.searches_left):
        if unanswered := lane.unanswered():
            key_question = unanswered[attempt % len(unanswered)]
            cue_words = ["", *content_words(" ".join(key_question.cues))]
            lane.search(key_question, f"{broad} {cue_words[attempt % len(cue_words)]}")
    return [disclosure("searched_by_rule")] if len(lane.searches) > before else []


def recurring_names(passages: list[Candidate], encoders: Encoders) -> list[str]:
    """The names in the public passages, commonest first. They may be sent to a search service."""
    texts = [without_addresses(passage.text) for passage in passages if _is_public(passage)]
    found = map(mentions_in, texts, encoders.find_names(texts))
    names = Counter(m.name for mentions in found for m in dict.fromkeys(mentions))
    return [name for name, _ in names.most_common() if len(name.split()) <= MAX_NAME_WORDS]


def _is_public(passage: Candidate) -> bool:
    return not is_private(passage.quote, passage.source)


def _request(lane: Lane) -> ChatRequest:
    search = tool(
        "search",
        "Search once more for one key question.",
        key_question={"type": "integer", "minimum": 1, "maximum": len(lane.key_questions)},
        query={"type": "string", "maxLength": 120},
    )
    tools = search, tool("finish", "End this lane's research.")
    findings = [_coverage(lane, key_question) for key_question in lane.key_questions]
    messages = PROMPT.messages(question=lane.web_search.question, lane=lane, findings=findings)
    return ChatRequest(messages=messages, tools=tools, max_tokens=200)


def _coverage(lane: Lane, key_question: KeyQuestion) -> dict[str, object]:
    found = lane.found_for(key_question)
    sources = {passage.source for passage in found}
    days = [passage.source.published for passage in found if _is_public(passage)]
    # On the web a name leads to new pages. Among the documents it leads back to these passages.
    named = found[:NAMED_PASSAGES] if lane.web_search.services else []
    return {
        "text": key_question.text,
        "passages": len(found),
        "sources": len(sources),
        "newest": max(filter(None, days), default=None),
        "names": recurring_names(named, lane.passage_index.encoders)[:SHOWN_NAMES],
    }


def _parse_call(lane: Lane, name: str, arguments: dict[str, Any]) -> tuple[KeyQuestion, str] | None:
    """The key question and query of a `search` call, or None for `finish`."""
    if name == "finish":
        return None
    numbered = {str(n): key_question for n, key_question in enumerate(lane.key_questions, start=1)}
    number, query = str(arguments.get("key_question", 1)), arguments.get("query")
    if name == "search" and isinstance(query, str) and number in numbered:
        return numbered[number], query
    last = len(numbered)
    raise ValueError(f"call finish, or search with a query and a key_question up to {last}")
