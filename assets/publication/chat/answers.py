"""Answers a question from a sealed pack alone, or says that the pack does not say."""

from assets.publication.chat.report_lines import lines_of
from assets.publication.chat.routing import section_asked_for
from assets.publication.grounding.cited_passages import CitedPassage
from assets.publication.grounding.nearest import nearest_claims
from assets.publication.grounding.sentence_check import Checker
from assets.publication.layout.assembly import layouts_of
from assets.publication.layout.inputs import ReportInputs
from assets.publication.layout.wording import Wording
from assets.publication.writing.writers import ReaderQuestion, writer_for
from resources.encoders import Encoders
from resources.llm.chat import Chat
from resources.storage.pack_files import PackFiles
from resources.text.languages import language_of
from schemas.prose import Answer, Citation


def answer_from(files: PackFiles, question: str, encoders: Encoders, chat: Chat) -> Answer:
    """Answers with a section of the report if one is asked for, and otherwise from the claims."""
    inputs, language = ReportInputs.read(files), language_of(question)
    layouts = layouts_of(inputs)
    layout = layouts.get(language) or layouts[inputs.proses[0].language]
    section = section_asked_for(question, layout, encoders)
    lines = lines_of(section, layout) if section else []
    if not lines:
        checker = Checker(inputs.passages, inputs.question, inputs.dossier, encoders)
        asked = _with_claims(question, inputs, encoders)
        for said in writer_for(chat.route.model).answer(asked, checker, chat):
            cited = inputs.passages[said.claim_ids[0]]
            words = f"{cited.claim.origin}: “{cited.quote}”" if said.is_claim else said.text
            lines.append((words, said.claim_ids))
    cited_ids = dict.fromkeys(claim_id for _, claim_ids in lines for claim_id in claim_ids)
    text = "\n".join(" ".join([words, *(f"[claim:{c}]" for c in own)]) for words, own in lines)
    return Answer(
        answer=text or Wording(language).label("The pack does not say."),
        is_answered=bool(lines),
        citations=tuple(_citation(inputs.passages[c], layout.wording) for c in cited_ids),
    )


def _with_claims(question: str, inputs: ReportInputs, encoders: Encoders) -> ReaderQuestion:
    """Reranks the claims nearest to the question, among all and among the named actors' own."""
    named = {
        claim_id
        for actor in inputs.dossier.actors
        if any(name in question for name in (actor.name.split()[-1], *actor.aliases))
        for claim_id in (*actor.own_claim_ids, *actor.mention_claim_ids)
    }
    pools = (inputs.only(named).passages, inputs.passages)
    near = {c: pool[c] for pool in pools for c in nearest_claims(question, pool, encoders)}
    scores = encoders.rank(question, [f"{p.claim.origin}: {p.quote}" for p in near.values()])
    best_first = sorted(zip(scores, near, strict=True), reverse=True)
    return ReaderQuestion(question, {c: score for score, c in best_first}, named)


def _citation(cited: CitedPassage, wording: Wording) -> Citation:
    return Citation(
        claim_id=cited.claim.claim_id,
        evidence_id=cited.passage.evidence_id,
        source_id=cited.source.source_id,
        quote=cited.passage.quote,
        credit=wording.credit(cited),
    )
