"""The simulation assets. With no simulation, each says why in its `not_run`."""

from assets.engine.decorators import artifact
from assets.simulation import commitments, methods, policies, previews, roles
from assets.simulation.cast import NO_ROLES, choose_cast
from assets.simulation.rounds import Checkpoints
from assets.simulation.runs import simulate
from assets.simulation.schedule import SimulationInputs, build_config
from assets.simulation.summary import summarise
from assets.simulation.world import project
from resources.config import Config
from resources.encoders import Encoders
from resources.graph.servers import Graphs
from resources.llm.chat_models import ChatModels
from resources.oasis.runner import CHILD_CODE, Oasis
from schemas.actors import ActorDossier
from schemas.forks import ForkOverlay
from schemas.gates import Verdict
from schemas.intake import CastSettings, Question, SimulationSettings
from schemas.knowledge import KnowledgeGraph
from schemas.ledgers import Research
from schemas.simulation import ActorCast, ActorRoles, SimulationConfig, SimulationRun
from schemas.world import RunSummary, WorldState


@artifact(previews.actor_cast)
def actor_cast(
    question: Question,
    knowledge_graph: KnowledgeGraph,
    research_audit: Verdict,
    fork_overlay: ForkOverlay,
    cast_settings: CastSettings,
    graphs: Graphs,
    encoders: Encoders,
) -> ActorCast:
    """The actors to simulate: those with most weight on the question in the knowledge graph."""
    if not cast_settings.simulate:
        return ActorCast(not_run="It was switched off.")
    if not knowledge_graph.contents.nodes:
        return ActorCast(not_run=NO_ROLES)
    with graphs.open(knowledge_graph.contents) as graph:
        return choose_cast(graph, question, fork_overlay, cast_settings.actors, encoders)


@artifact(previews.actor_roles, files=[roles.PROMPT.path])
def actor_roles(
    actor_cast: ActorCast,
    actor_dossier: ActorDossier,
    research: Research,
    fork_overlay: ForkOverlay,
) -> ActorRoles:
    """What each simulated actor knows, what all of them know, and each one's system message."""
    return roles.compile_roles(actor_cast, actor_dossier, research, fork_overlay)


@artifact(previews.simulation_config)
def simulation_config(inputs: SimulationInputs, research: Research) -> SimulationConfig:
    """The roles, and the calendar of rounds with their news: all that OASIS is given."""
    return build_config(inputs, research)


@artifact(
    previews.simulation_run,
    files=[policies.TURN.path, policies.SMALL_POST.path, commitments.PROMPT.path, *CHILD_CODE],
    likely_calls=methods.likely_calls,
    after_gate="design",
)
def simulation_run(
    simulation_config: SimulationConfig,
    simulation_settings: SimulationSettings,
    models: ChatModels,
    encoders: Encoders,
    oasis: Oasis,
    config: Config,
    checkpoint_scope: str,
) -> SimulationRun:
    """What the simulated actors did on OASIS's Twitter and Reddit. None of it is evidence."""
    checkpoints = Checkpoints(encoders.store, checkpoint_scope, config.replay)
    chat = models[simulation_settings.model]
    return simulate(simulation_config, chat, encoders, oasis, checkpoints)


@artifact(previews.world_state)
def world_state(simulation_config: SimulationConfig, simulation_run: SimulationRun) -> WorldState:
    """Each scenario's share of the simulated actors' support, by round. It is no forecast."""
    return project(simulation_config, simulation_run)


@artifact(previews.run_summary)
def run_summary(simulation_config: SimulationConfig, simulation_run: SimulationRun) -> RunSummary:
    """Which simulated actors changed sides or allied, and how each scenario gained support."""
    return summarise(simulation_config, simulation_run)
