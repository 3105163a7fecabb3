"""Runs the three lanes side by side, and then the one for the actors."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from functools import partial

from assets.research.lanes import follow_ups
from assets.research.lanes.lane import Lane
from assets.research.lanes.outcome import sum_up
from assets.research.lanes.web_search import WebSearch
from assets.research.passage_index import PassageIndex
from assets.research.sources import as_sources
from resources.encoders import Encoders
from resources.graph.search import search
from resources.graph.servers import Graphs
from resources.llm.chat import Chat
from resources.llm.errors import Unusable
from resources.runtime.threads import in_parallel
from resources.storage.store import Store
from resources.text.words import keywords
from resources.web.addresses import canonical_address
from resources.web.client import Web
from schemas.base import Disclosure
from schemas.disclosures import disclosure
from schemas.intake import Document, Documents, LaneSettings, Question
from schemas.knowledge import KnowledgeGraph
from schemas.lanes import LANES, Lanes
from schemas.priors import Priors
from schemas.research import ResearchPlan

PAGES_FOR_AN_ACTOR = 2
PASSAGES_NAMING_ACTORS = 15
REMEMBERED_NAMES = 3
PUBLIC_CLAIMS = "MATCH (c:Claim {is_private: 0})-[:QUOTES]->(s) RETURN c.text, s.node_id"
ACTORS = "MATCH (a) WHERE a.tier IS NOT NULL RETURN a.node_id"
BY_RULE = disclosure("searched_by_rule")


@dataclass(frozen=True)
class LaneInputs:
    question: Question
    research_plan: ResearchPlan
    documents: Documents
    lane_settings: LaneSettings
    priors: Priors


def remembered_names(brief: LaneInputs, graphs: Graphs, encoders: Encoders) -> list[str]:
    """Who mattered in the earlier date's graph, so that a rerun looks for news of them.

    A name must be spelt out in a claim that is still public: its full form may be a private note's.
    """
    if not (brief.lane_settings.services and (earlier := brief.priors.inherits("knowledge_graph"))):
        return []
    question = brief.question
    with graphs.open(encoders.store.load(earlier, KnowledgeGraph).contents) as graph:
        hits = search(graph, question.with_options, encoders, until=question.as_of, most=30)
        actors = {node_id for (node_id,) in graph.query(ACTORS)}
        claims = graph.query(PUBLIC_CLAIMS)
    sources = as_sources(brief.documents.documents, question.as_of)
    private = {source.source_id for source in sources if source.is_private}
    public = "\n".join(text for text, source_id in claims if source_id not in private)
    names = [hit.text for hit in hits if hit.node_id in actors and hit.text in public]
    return names[:REMEMBERED_NAMES]


def run_lanes(
    brief: LaneInputs,
    asked_on: date,
    remembered: list[str],
    web: Web,
    encoders: Encoders,
    chat: Chat,
) -> Lanes:
    """Each lane has its own allowance and sees only its own pages, so their timing is no matter."""
    question, settings = brief.question, brief.lane_settings

    def web_search(pages: int) -> WebSearch:
        listed = {canonical_address(link.url) for link in brief.documents.links}
        return WebSearch(question, asked_on, settings.services, pages, web, encoders, listed)

    listed = web_search(0).read(brief.documents.links)
    brought = [*brief.documents.documents, *filter(None, (reading.document for reading in listed))]
    known = [document for document in brought if document.is_known_by(question.as_of)]
    sources, aged_from = (
        as_sources(known, question.as_of, brought),
        _aged_from(brief, known, web.store),
    )
    passage_index = PassageIndex.of(question, sources, web.store, encoders, aged_from)
    _ = passage_index.topical  # embedded once, before the lanes would each set about it
    lanes = [
        Lane(name, aims, len(aims) + settings.passes, passage_index, web_search(settings.pages))
        for name in LANES
        if (aims := brief.research_plan.aims_of(name))
    ]
    notes = in_parallel(
        "Researching", partial(_work, chat), lanes, len(lanes), partial(_halt, web, chat)
    )
    actors = Lane("actors", [], 0, passage_index, web_search(0))
    for query in _actor_queries(lanes, brief, remembered, encoders) if settings.services else ():
        actors.searches_left, actors.web_search.pages_left = 1, PAGES_FOR_AN_ACTOR
        actors.search(None, query, opens=True)
    disclosures = tuple(dict.fromkeys(note for found in notes for note in found))
    summed = sum_up([*lanes, actors], listed, bool(known), disclosures)
    return summed.model_copy(update={"aged_from": aged_from})


def _aged_from(brief: LaneInputs, known: list[Document], store: Store) -> date | None:
    """With nothing newer than it had, a rerun ages sources as the earlier date did.

    It then picks the same passages and makes the same calls, which are already paid for.
    """
    earlier, lanes = brief.priors.earlier, brief.priors.inherits("lanes")
    if brief.lane_settings.services or not (earlier and lanes):
        return None
    day = store.load(lanes, Lanes).aged_from or earlier.as_of
    return day if all((document.published or day) <= day for document in known) else None


def _work(chat: Chat, lane: Lane) -> Sequence[Disclosure]:
    for aim in lane.aims:
        lane.search(aim, aim.query, opens=True)
    is_futile = not lane.passage_index.topical and not any(made.hits for made in lane.searches)
    if is_futile:  # no service answers and no document helps, so other words would not either
        return []
    stopped = disclosure("lane_stopped", lane=lane.name)
    with suppress(Unusable):  # then the rule takes over
        if not chat.is_small:
            return [] if follow_ups.close_gaps_by_model(lane, chat) else [stopped]
    made = len(lane.searches)
    follow_ups.close_gaps_by_rule(lane)
    return [BY_RULE] * (len(lane.searches) > made)


def _actor_queries(
    lanes: list[Lane], brief: LaneInputs, remembered: list[str], encoders: Encoders
) -> Iterator[str]:
    found = [
        p
        for lane in lanes
        for aim in lane.aims
        for p in lane.found_for(aim)[:PASSAGES_NAMING_ACTORS]
    ]
    settings = brief.lane_settings
    for name in dict.fromkeys(
        [*follow_ups.recurring_names(found, encoders)[: settings.actors], *remembered]
    ):
        yield f"{name} {keywords(brief.question.text, 2)}"
        if settings.is_thorough:
            yield f"{name} profile"


def _halt(web: Web, chat: Chat) -> None:
    web.halt()
    chat.gateway.halt()
