"""Summarises a simulation: who changed sides, who allied, and how each scenario gained support."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby

from schemas.simulation import Action, Commitment, SimulationConfig, SimulationRun
from schemas.world import Coalition, Milestone, Move, RunSummary

BACKING = ("like_post", "repost", "create_comment")


def summarise(config: SimulationConfig, run: SimulationRun) -> RunSummary:
    done = [action for action in run.actions if not action.failure]
    failed_rounds = {(a.seed, a.round) for a in run.actions} - {(a.seed, a.round) for a in done}
    committed = [c for c in run.commitments if c.seed == config.seed and c.scenario]
    changes = list(_changes_of_side(committed))
    joins = {name: [c for _, c in changes if c.scenario == name] for name in config.scenarios}
    return RunSummary(
        not_run=run.not_run,
        rounds=len({action.round for action in run.actions}),
        by_platform=Counter(action.platform for action in done),
        by_action=Counter(sorted(action.action for action in done)),
        failed=len(run.actions) - len(done),
        failed_rounds=len(failed_rounds),
        moves=tuple(_move(before, commitment, config) for before, commitment in changes if before),
        coalitions=tuple(_coalitions(committed, [a for a in done if a.seed == config.seed])),
        paths={name: tuple(_path(joined, config)) for name, joined in joins.items() if joined},
    )


def _move(before: str, commitment: Commitment, config: SimulationConfig) -> Move:
    same = commitment.model_dump(include={"actor_id", "round", "action_ids"})
    day = config.rounds[commitment.round - 1].day
    return Move(day=day, before=before, after=commitment.scenario, **same)


def _changes_of_side(committed: Sequence[Commitment]) -> Iterator[tuple[str | None, Commitment]]:
    """Each first commitment and each change of mind, with the scenario that was left."""
    sides: dict[str, str | None] = {}
    for commitment in committed:
        if sides.get(commitment.actor_id) != commitment.scenario:
            yield sides.get(commitment.actor_id), commitment
        sides[commitment.actor_id] = commitment.scenario


def _path(joining: Sequence[Commitment], config: SimulationConfig) -> Iterator[Milestone]:
    for number, group in groupby(joining, key=lambda commitment: commitment.round):
        joined, current = list(group), config.rounds[number - 1]
        yield Milestone(
            round=number,
            day=current.day,
            actor_ids=tuple(c.actor_id for c in joined),
            after_news=bool(current.news),
            action_ids=tuple(action_id for c in joined for action_id in c.action_ids),
        )


def _coalitions(committed: Sequence[Commitment], actions: Sequence[Action]) -> Iterator[Coalition]:
    """Groups the actors who ended on one side and backed one another's posts while on it."""
    sides = {c.actor_id: c.scenario for c in committed}
    loyal = {a for c in committed if c.scenario == sides[c.actor_id] for a in c.action_ids}
    authors = {action.action_id: action.actor_id for action in actions}
    groups = {actor_id: frozenset([actor_id]) for actor_id in sides}
    links = []
    for action in actions:
        one, other = action.actor_id, authors.get(action.target_id or "", "")
        is_backing = action.action in BACKING and action.action_id in loyal and one != other
        if is_backing and sides[one] == sides.get(other):
            joined = groups[one] | groups[other]
            groups |= dict.fromkeys(joined, joined)
            links.append(action)
    for group in dict.fromkeys(group for group in groups.values() if len(group) > 1):
        yield Coalition(
            scenario=sides[min(group)],
            actor_ids=tuple(actor_id for actor_id in sides if actor_id in group),
            action_ids=tuple(link.action_id for link in links if link.actor_id in group),
        )
