"""The search tools of a section's writer. They find only accepted claims, which it may cite."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from assets.publication.grounding.evidence import ReportEvidence
from assets.publication.grounding.nearest import nearest_claims
from resources.encoders import Encoders
from resources.graph.search import search
from resources.graph.servers import Graphs
from resources.llm.chat import Chat
from resources.llm.prompts import Prompt
from resources.llm.tools import tool
from schemas.chat import ChatRequest
from schemas.knowledge import KnowledgeGraph

PROMPT = Prompt.beside(__file__, "consult")
TURNS = 2
FOUND_IN_A_TURN = 2
_QUERY = {"type": "string", "maxLength": 120}
TOOLS = (
    tool("claims", "Find claims by their meaning.", query=_QUERY),
    tool("graph", "Find claims linked to an actor or a thing.", query=_QUERY),
    tool("statistics", "Find claims that give figures on something.", query=_QUERY),
    tool("finish", "The section has what it needs."),
)


@dataclass(frozen=True)
class WriterTools:
    evidence: ReportEvidence
    graph: KnowledgeGraph
    graphs: Graphs
    encoders: Encoders
    chat: Chat

    def gather(self, title: str, claim_ids: Sequence[str], taken: Iterable[str]) -> list[str]:
        """Lets the model search, and adds to a section's claims any that no other section has."""
        gathered, calls, others = list(claim_ids), list[str](), set(taken)
        for _ in range(TURNS):
            messages = PROMPT.messages(
                question=self.evidence.question,
                title=title,
                claims=[self.evidence.passages[claim_id].claim for claim_id in gathered],
                calls=calls,
            )
            request = ChatRequest(messages=messages, tools=TOOLS, max_tokens=200)
            if not (call := self.chat.call_tool(request, _choice)):
                break
            new = [c for c in self._find(*call) if c not in gathered and c not in others]
            gathered += new[:FOUND_IN_A_TURN]
            calls.append(f"{call[0]}({call[1]}), which added {len(new[:FOUND_IN_A_TURN])}")
        return gathered

    def _find(self, name: str, query: str) -> list[str]:
        passages = self.evidence.passages
        if name == "graph":
            with self.graphs.open(self.graph.contents) as graph:
                hits = search(graph, query, self.encoders)
            return [hit.node_id for hit in hits if hit.node_id in passages]
        if name == "statistics":
            passages = {q.claim_id: passages[q.claim_id] for q in self.evidence.facts.quantities}
        return nearest_claims(query, passages, self.encoders)


def _choice(name: str, arguments: dict[str, Any]) -> tuple[str, str] | None:
    if name == "finish":
        return None
    query = arguments.get("query")
    if name not in ("claims", "graph", "statistics") or not (isinstance(query, str) and query):
        raise ValueError("call finish, or claims, graph or statistics with a query")
    return name, " ".join(query.split())[:120]
