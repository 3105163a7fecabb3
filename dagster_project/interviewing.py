"""Questions to a sealed pack: to its report, its simulated actors and its graph."""

from contextlib import closing
from datetime import date

from assets.intake.questions import MAX_QUESTION_CHARACTERS, one_line
from assets.publication.chat.answering import answer_from
from assets.publication.verification import open_verified
from assets.simulation.interviews import answer_as
from resources.config import Config
from resources.graph.search import Hit, search
from resources.home import Home
from resources.models.account import Account
from resources.models.gateway import Gateway
from resources.models.hub import ChatModels
from resources.models.readers import Readers
from resources.pack_files import PackFiles
from resources.slot import Slot
from resources.workbench import Workbench
from schemas.actors import ActorDossier, actor_named
from schemas.builds import Usage
from schemas.knowledge import KnowledgeGraph
from schemas.prose import Answer
from schemas.simulation import Action, Role, SimulationConfig
from schemas.stops import BadInput
from schemas.world import Interview


def interview(name: str, whom: str, question: str, config: Config) -> tuple[list[Interview], Usage]:
    slot, revision = _registered_revision(name, config)
    played = slot.sealed(revision, "simulation/config.json", SimulationConfig)
    if played.not_run:
        raise BadInput(
            f"{name} has no simulation.", f"Run `forecastle run {slot.key} --simulation`."
        )
    if not question.strip():
        raise BadInput("The question is empty.", "Ask something.")
    roles = _chosen(whom, played, slot.sealed(revision, "actors.json", ActorDossier))
    actions = PackFiles.opened(slot.pack(revision)).rows("simulation/actions.jsonl", Action)
    account, settings = Account(slot, "simulation", "interview"), slot.registration().settings
    with closing(Gateway(config)) as gateway, account.giving_up_cleanly():
        chat = ChatModels(gateway, settings, account)[settings.model_for("simulation")]
        readers = Workbench(gateway, slot.key).readers
        answers = chat.each(
            "Interviewing", lambda r: answer_as(r, question, played, actions, chat, readers), roles
        )
    held = [
        Interview(revision=revision, actor_id=r.actor_id, name=r.name, question=question, answer=a)
        for r, a in zip(roles, answers, strict=True)
    ]
    slot.interviews.append(*(one for one in held if one not in slot.interviews.rows()))
    return held, account.usage


def ask_the_report(name: str, question: str, config: Config) -> tuple[Answer, Usage]:
    slot, revision = _registered_revision(name, config)
    if not 0 < len(question := one_line(question)) <= MAX_QUESTION_CHARACTERS:
        raise BadInput("The question is empty, or too long.", "Ask it in a sentence or two.")
    files, _ = open_verified(slot.pack(revision))
    account, settings = Account(slot, "publication", "chat"), slot.registration().settings
    with closing(Gateway(config)) as gateway, account.giving_up_cleanly():
        chat = ChatModels(gateway, settings, account)[settings.model_for("report")]
        return answer_from(files, question, Readers(slot.home.store), chat), account.usage


def search_graph(
    name: str, text: str, since: date | None, until: date | None, config: Config
) -> list[Hit]:
    slot, revision = Home(config.home).revision(name)
    contents = slot.sealed(revision, "graph/graph.json", KnowledgeGraph).contents
    bench = Workbench(Gateway(config), slot.key)
    with bench.graphs.open(contents) as graph:
        return search(graph, text, bench.readers, since, until)


def _registered_revision(name: str, config: Config) -> tuple[Slot, int]:
    """A question to a model needs the key's settings, and its ledger of spending."""
    slot, revision = Home(config.home).revision(name)
    if not slot.is_registered:
        raise BadInput(
            f"{slot.key} was removed with its settings, and only its packs are kept.",
            f"Use `forecastle why {slot.key}` or `export`, or ask the question again.",
        )
    return slot, revision


def _chosen(whom: str, played: SimulationConfig, dossier: ActorDossier) -> list[Role]:
    roles = {role.actor_id: role for role in played.roles}
    if whom.strip().casefold() == "all":
        return list(roles.values())
    cast = [actor for actor in dossier.actors if actor.actor_id in roles]
    is_one = any(whom.casefold() == actor.name.casefold() for actor in cast)  # it may hold a comma
    named = [actor_named(name, cast).actor_id for name in ([whom] if is_one else whom.split(","))]
    return [roles[actor_id] for actor_id in dict.fromkeys(named)]
