"""Extracts entities and facts from the passages behind the graph's claims."""

from collections.abc import Callable, Sequence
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
BATCH_SIZE = 12
MAX_PASSAGES = 24  # that a chat model reads, so that the cost does not grow with the evidence
MIN_NAME_CONFIDENCE = 0.8
NAME_TYPES = {"PER": "Person", "ORG": "Organization", "LOC": "Place", "MISC": "Thing"}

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


Extractor = Callable[[Sequence[Quoted], Ontology, Encoders, Chat], Extracted]


def extract_facts(
    passages: Sequence[Quoted], ontology: Ontology, encoders: Encoders, chat: Chat
) -> Extracted:
    """Asks the model for the facts that fit the ontology's own relations, if it has any.

    It reads only the first passages, which are the best.
    """
    if not any(kind.is_extracted for kind in ontology.relation_types):
        return extract_names(passages, ontology, encoders, chat)
    passages = passages[:MAX_PASSAGES]
    batches = [passages[n : n + BATCH_SIZE] for n in range(0, len(passages), BATCH_SIZE)]
    replies = chat.each("Reading facts", partial(_facts, ontology, chat), batches)
    stated = [fact for reply in replies for fact in reply or ()]
    notes = (disclosure("facts_unread", batches=replies.count(None)),) if None in replies else ()
    return Extracted([fact for fact in stated if fact], stated.count(None), notes)


def extract_names(
    passages: Sequence[Quoted], ontology: Ontology, encoders: Encoders, chat: Chat
) -> Extracted:
    """Finds only names, with the named-entity model."""
    found = encoders.find_names([quote for _, quote in passages])
    findings = [
        Finding(claim, Named(name=quote[name.start : name.end], type=NAME_TYPES[name.kind]))
        for (claim, quote), names in zip(passages, found, strict=True)
        for name in names
        if name.confidence >= MIN_NAME_CONFIDENCE
    ]
    return Extracted(findings, disclosures=(disclosure("graph_of_names"),))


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
    """The fact as a finding, or None unless both names are in its passage or are its speaker's."""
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
