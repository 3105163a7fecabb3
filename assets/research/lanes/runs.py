"""Runs the three lanes in parallel, and then searches the web for news of the actors."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from functools import partial
from itertools import chain

from assets.research.lanes import follow_ups
from assets.research.lanes.lane import Lane
from assets.research.lanes.results import merge_lanes
from assets.research.lanes.web_search import WebSearch
from assets.research.passage_index import PassageIndex
from assets.research.sources import as_sources, with_series_marked
from resources.encoders import Encoders
from resources.graph.search import search
from resources.graph.servers import Graphs
from resources.llm.chat import Chat
from resources.runtime.threads import in_parallel
from resources.storage.store import Store
from resources.text.words import keywords
from resources.web.addresses import canonical_address
from resources.web.client import Web
from schemas.base import Disclosure
from schemas.intake import Document, Documents, LaneSettings, Question
from schemas.knowledge import KnowledgeGraph
from schemas.lanes import LANES, Lanes
from schemas.priors import Priors
from schemas.research import ResearchPlan
from schemas.series import Series

PAGES_PER_ACTOR = 2
PASSAGES_NAMING_ACTORS = 15
REMEMBERED_NAMES = 3
PUBLIC_CLAIMS = "MATCH (c:Claim {is_private: 0})-[:QUOTES]->(s) RETURN c.text, s.node_id"
ACTORS = "MATCH (a) WHERE a.tier IS NOT NULL RETURN a.node_id"


@dataclass(frozen=True)
class LaneInputs:
    question: Question
    research_plan: ResearchPlan
    documents: Documents
    series: Series
    lane_settings: LaneSettings
    priors: Priors


def remembered_names(inputs: LaneInputs, graphs: Graphs, encoders: Encoders) -> list[str]:
    """The main actors in the earlier date's graph, so that a rerun looks for news of them.

    A name must be spelt out in a claim that is still public: its full form may be a private note's.
    """
    if not (
        inputs.lane_settings.services and (earlier := inputs.priors.inherits("knowledge_graph"))
    ):
        return []
    question = inputs.question
    with graphs.open(encoders.store.load(earlier, KnowledgeGraph).contents) as graph:
        hits = search(graph, question.with_options, encoders, until=question.as_of, most=30)
        actors = {node_id for (node_id,) in graph.query(ACTORS)}
        claims = graph.query(PUBLIC_CLAIMS)
    sources = as_sources(inputs.documents.documents, question.as_of)
    private = {source.source_id for source in sources if source.is_private}
    public = "\n".join(text for text, source_id in claims if source_id not in private)
    names = [hit.text for hit in hits if hit.node_id in actors and hit.text in public]
    return names[:REMEMBERED_NAMES]


def run_lanes(
    inputs: LaneInputs,
    asked_on: date,
    remembered: list[str],
    close_gaps: follow_ups.GapCloser,
    web: Web,
    encoders: Encoders,
    chat: Chat,
) -> Lanes:
    """Each lane has its own budget and sees only its own pages, so timing changes no result."""
    question, settings = inputs.question, inputs.lane_settings

    def web_search(pages: int) -> WebSearch:
        listed = {canonical_address(link.url) for link in inputs.documents.links}
        return WebSearch(question, asked_on, settings.services, pages, web, encoders, listed)

    def run(lane: Lane) -> list[Disclosure]:
        for key_question in lane.key_questions:
            lane.search(key_question, key_question.query, first=True)
        # If no service answers and no document helps, other words would not either.
        has_results = lane.passage_index.topical or any(made.hits for made in lane.searches)
        return close_gaps(lane, chat) if has_results else []

    listed = web_search(0).read(inputs.documents.links)
    given = [*inputs.documents.documents, *filter(None, (reading.document for reading in listed))]
    known = [document for document in given if document.is_known_by(question.as_of)]
    sources = with_series_marked(as_sources(known, question.as_of, given), inputs.series.source_id)
    aged_from = _aged_from(inputs, known, web.store)
    index = PassageIndex.of(question, sources, web.store, encoders, aged_from)
    _ = index.topical  # cached here, so that the lanes do not each embed the passages
    lanes = [
        Lane(name, questions, len(questions) + settings.passes, index, web_search(settings.pages))
        for name in LANES
        if (questions := inputs.research_plan.questions_in(name))
    ]
    notes = in_parallel("Researching", run, lanes, len(lanes), partial(_halt, web, chat))
    actors = Lane("actors", [], 0, index, web_search(0))
    for query in _actor_queries(lanes, inputs, remembered, encoders) if settings.services else ():
        actors.searches_left, actors.web_search.pages_left = 1, PAGES_PER_ACTOR
        actors.search(None, query, first=True)
    merged = merge_lanes([*lanes, actors], listed, bool(known), tuple(dict.fromkeys(chain(*notes))))
    return merged.model_copy(update={"aged_from": aged_from})


def _aged_from(inputs: LaneInputs, known: list[Document], store: Store) -> date | None:
    """The earlier date to count sources' ages from, if a rerun has no newer document.

    It then picks the same passages and makes the same calls, which are already paid for.
    """
    earlier, lanes = inputs.priors.earlier, inputs.priors.inherits("lanes")
    if inputs.lane_settings.services or not (earlier and lanes):
        return None
    day = store.load(lanes, Lanes).aged_from or earlier.as_of
    return day if all((document.published or day) <= day for document in known) else None


def _actor_queries(
    lanes: list[Lane], inputs: LaneInputs, remembered: list[str], encoders: Encoders
) -> Iterator[str]:
    answers = [lane.found_for(asked) for lane in lanes for asked in lane.key_questions]
    best = [passage for passages in answers for passage in passages[:PASSAGES_NAMING_ACTORS]]
    names = follow_ups.recurring_names(best, encoders)[: inputs.lane_settings.actors]
    for name in dict.fromkeys([*names, *remembered]):
        yield f"{name} {keywords(inputs.question.text, 2)}"
        if inputs.lane_settings.is_thorough:
            yield f"{name} profile"


def _halt(web: Web, chat: Chat) -> None:
    web.halt()
    chat.gateway.halt()
