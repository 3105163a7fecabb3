"""What the simulation assets show in Dagster's UI."""

from assets.engine.previews import Preview, table
from schemas.simulation import (
    ActorCast,
    ActorRoles,
    SimulationArtifact,
    SimulationConfig,
    SimulationRun,
)
from schemas.world import RunSummary, WorldState


def actor_cast(cast: ActorCast) -> Preview:
    return _not_run(cast) or {"actors": len(cast.actor_ids), "actor_ids": ", ".join(cast.actor_ids)}


def actor_roles(cast: ActorRoles) -> Preview:
    rows = [(role.name, role.system_message) for role in cast.roles]
    return _not_run(cast) or {"roles": len(rows), "preview": table(["Actor", "Role"], rows)}


def simulation_config(config: SimulationConfig) -> Preview:
    sizes = {"actors": len(config.roles), "rounds": len(config.rounds), "seeds": len(config.seeds)}
    return _not_run(config) or {**sizes, "seal": config.digest}


def simulation_run(run: SimulationRun) -> Preview:
    rows = [(a.round, a.platform, a.action, a.failure or a.text) for a in run.actions]
    header = ["Round", "Platform", "Action", "Simulated text"]
    return _not_run(run) or {"actions": len(rows), "preview": table(header, rows)}


def world_state(world: WorldState) -> Preview:
    endings = world.endings
    rows = [(e.scenario, f"{e.mean:.0%}", f"{e.lowest:.0%} to {e.highest:.0%}") for e in endings]
    header = ["Scenario", "Last share", "Over the seeds"]
    return _not_run(world) or {"label": world.label, "shares": table(header, rows)}


def run_summary(summary: RunSummary) -> Preview:
    moves = [(m.round, m.before, m.after, ", ".join(m.action_ids)) for m in summary.moves]
    return _not_run(summary) or {
        "actions": table(["Simulated action", "Count"], summary.by_action.items()),
        "failed": summary.failed,
        "moves": table(["Round", "From", "To", "Actions"], moves),
        "coalitions": len(summary.coalitions),
    }


def _not_run(artifact: SimulationArtifact) -> Preview:
    return {"not_run": artifact.not_run} if artifact.not_run else {}
