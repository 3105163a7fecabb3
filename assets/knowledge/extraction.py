"""Further entities and facts, read from the passages under the graph's claims."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from pydantic import BaseModel

from assets.knowledge.ontology import RECORDS, entity_name, relation_name
from resources.encoders import Encoders
from resources.llm.chat import Chat
from resources.llm.errors import Unusable
from resources.llm.prompts import Prompt
from schemas.base import Disclosure
from schemas.chat import ChatRequest
from schemas.disclosures import disclosure
from schemas.knowledge import Ontology
from schemas.research import Claim

PROMPT = Prompt.beside(__file__, "extract")
BATCH = 12
SURE_NAME = 0.8
NAME_TYPES = {"PER": "Person", "ORG": "Organization", "LOC": "Place", "MISC": "Thing"}
BY_NAMES = disclosure("graph_of_names")

Quoted = tuple[Claim, str]


class Named(BaseModel, frozen=True):
    name: str
    type: str


class Stated(BaseModel):
    passage: int
    source: Named
    relation: str
    target: Named


class Extraction(BaseModel):
    facts: list[Stated]


class Finding(NamedTuple):
    """A name in a passage or, with a relation, a fact."""

    claim: Claim
    source: Named
    relation: str | None = None
    target: Named | None = None


class Extracted(NamedTuple):
    findings: list[Finding]
    ungrounded: int = 0
    disclosures: tuple[Disclosure, ...] = ()


def extract(
    passages: Sequence[Quoted], ontology: Ontology, encoders: Encoders, chat: Chat
) -> Extracted:
    if chat.is_small or not any(kind.is_extracted for kind in ontology.relation_types):
        return Extracted(_names(passages, encoders), disclosures=(BY_NAMES,))
    batches = [passages[start : start + BATCH] for start in range(0, len(passages), BATCH)]
    replies = chat.each("Reading facts", partial(_facts, ontology, chat), batches)
    stated = [fact for reply in replies for fact in reply or ()]
    lost = disclosure("facts_unread", batches=replies.count(None))
    return Extracted(
        [fact for fact in stated if fact], stated.count(None), (lost,) * (None in replies)
    )


def _names(passages: Sequence[Quoted], encoders: Encoders) -> list[Finding]:
    found = encoders.find_names([quote for _, quote in passages])
    return [
        Finding(claim, Named(name=quote[name.start : name.end], type=NAME_TYPES[name.kind]))
        for (claim, quote), names in zip(passages, found, strict=True)
        for name in names
        if name.confidence >= SURE_NAME
    ]


def _facts(ontology: Ontology, chat: Chat, batch: Sequence[Quoted]) -> list[Finding | None] | None:
    def ask(passages: list[Quoted]) -> list[Finding | None]:
        messages = PROMPT.messages(
            types=[kind.name for kind in ontology.entity_types if kind.name not in RECORDS],
            relations=[kind for kind in ontology.relation_types if kind.is_extracted],
            passages=passages,
        )
        return chat.structured(
            ChatRequest(messages=messages, max_tokens=100 + 110 * len(passages)),
            Extraction,
            lambda reply: [_grounded(fact, passages) for fact in reply.facts],
            {"facts": {"maxItems": 2 * len(passages)}},
        )

    try:
        return chat.with_what_fits({claim.claim_id: (claim, quote) for claim, quote in batch}, ask)
    except Unusable:
        return None


def _grounded(fact: Stated, passages: Sequence[Quoted]) -> Finding | None:
    """None unless both names are in the passage, or are its speaker's."""
    if not 1 <= fact.passage <= len(passages):
        return None
    claim, quote = passages[fact.passage - 1]
    source, target = (
        Named(name=" ".join(end.name.split()), type=entity_name(end.type))
        for end in (fact.source, fact.target)
    )
    words = f"{claim.origin} {quote}".casefold()
    if not all(len(end.name) > 1 and end.name.casefold() in words for end in (source, target)):
        return None
    return Finding(claim, source, relation_name(fact.relation), target)
