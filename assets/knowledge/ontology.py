"""Designs the graph's ontology: fixed core types, and further types for the question."""

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import get_args

from pydantic import BaseModel

from resources.graph.contents import EVERY_NODE
from resources.llm.chat import Chat
from resources.llm.errors import Unusable
from resources.llm.prompts import Prompt
from resources.llm.replies import one_line_of_prose
from schemas.actors import RelationKind
from schemas.chat import ChatRequest
from schemas.disclosures import disclosure
from schemas.intake import Question
from schemas.knowledge import EntityType, Ontology, RelationType

PROMPT = Prompt.beside(__file__, "ontology")
MAX_ENTITIES = 6
MAX_RELATIONS = 8

ACTORS = ("Person", "Organization")
RECORDS = ("Alias", "Claim", "Source")
CORE_ENTITIES = {
    "Person": "Someone who speaks in the evidence, or is named in it.",
    "Organization": "A body that speaks in the evidence, or is named in it.",
    "Alias": "Another name for an actor.",
    "Claim": "An accepted claim.",
    "Source": "A document that an accepted claim quotes.",
}
USUAL_ENTITIES = {"Place": "A country, city or region.", "Thing": "Anything else with a name."}
FROM_TEMPLATE = disclosure("standard_ontology")


class DesignedEntity(BaseModel):
    name: str
    description: str = ""


class DesignedRelation(DesignedEntity):
    sources: list[str]
    targets: list[str]


class Design(BaseModel):
    entity_types: list[DesignedEntity]
    relation_types: list[DesignedRelation]


def design_ontology(question: Question, chat: Chat) -> Ontology:
    """Asks the model for types. It sees only the question, so that reruns keep them."""
    messages = PROMPT.messages(question=question, entities=MAX_ENTITIES, relations=MAX_RELATIONS)
    with suppress(Unusable):
        return chat.structured(ChatRequest(messages=messages, max_tokens=900), Design, normalised)
    return standard_ontology(question, chat)


def standard_ontology(question: Question, chat: Chat) -> Ontology:
    return _with_core(USUAL_ENTITIES, []).model_copy(update={"disclosures": (FROM_TEMPLATE,)})


def normalised(design: Design) -> Ontology:
    """The model's design as an ontology, without core names or relations to unknown types."""
    named = {entity_name(kind.name): _one_line(kind.description) for kind in design.entity_types}
    fresh = [name for name in named if name not in ("", EVERY_NODE, *CORE_ENTITIES)]
    entities = {name: named[name] for name in fresh[:MAX_ENTITIES]}
    known, relations = {*ACTORS, *entities}, {}
    for kind in design.relation_types:
        sources, targets = (
            tuple(name for name in dict.fromkeys(map(entity_name, ends)) if name in known)
            for ends in (kind.sources, kind.targets)
        )
        name = relation_name(kind.name)
        if name and sources and targets and name not in (r.name for r in _core_relations(())):
            relations[name] = RelationType(
                name=name,
                description=_one_line(kind.description),
                sources=sources,
                targets=targets,
                is_extracted=True,
            )
    if not relations:
        raise ValueError("no new relation joins two of the entity types")
    return _with_core(entities, list(relations.values())[:MAX_RELATIONS])


def entity_name(text: str) -> str:
    name = "".join(word.title() for word in _words(text))[:40]
    return name.replace("Organisation", "Organization")


def relation_name(text: str) -> str:
    return "_".join(_words(text)).upper()[:40]


def _words(text: str) -> list[str]:
    return re.findall(r"[A-Z]+(?![a-z])|[A-Za-z][a-z]*", text)


def _one_line(description: str) -> str:
    return one_line_of_prose(description)[:200]


def _with_core(entities: dict[str, str], relations: list[RelationType]) -> Ontology:
    described = (CORE_ENTITIES | entities).items()
    return Ontology(
        entity_types=tuple(EntityType(name=name, description=text) for name, text in described),
        relation_types=(*_core_relations(list(entities)), *relations),
    )


def _core_relations(entities: Sequence[str]) -> list[RelationType]:
    core = {
        "STATED": (ACTORS, ("Claim",), "The actor wrote the passage under the claim."),
        "MENTIONS": (("Claim",), (*ACTORS, *entities), "The passage under the claim names it."),
        "QUOTES": (("Claim",), ("Source",), "The claim rests on a passage of the source."),
        "ALIAS_OF": (("Alias",), ACTORS, "The name refers to the actor."),
    }
    between_actors = (ACTORS, ACTORS, "A relationship in the dossier.")
    every = core | dict.fromkeys(map(str.upper, get_args(RelationKind)), between_actors)
    return [
        RelationType(name=name, description=description, sources=sources, targets=targets)
        for name, (sources, targets, description) in every.items()
    ]
