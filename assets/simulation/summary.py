"""The story of a run: who moved, who stood together, and how each scenario gained ground."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby

from schemas.simulation import Action, Commitment, SimulationConfig, SimulationRun
from schemas.world import Coalition, Milestone, Move, RunSummary

BACKING = ("like_post", "repost", "create_comment")


def summarise(config: SimulationConfig, run: SimulationRun) -> RunSummary:
    done = [action for action in run.actions if not action.failure]
    committed = [said for said in run.commitments if said.seed == config.seed and said.scenario]
    turning = list(_turning_points(committed))
    return RunSummary(
        not_run=run.not_run,
        rounds=len({action.round for action in run.actions}),
        by_platform=Counter(action.platform for action in done),
        by_action=Counter(sorted(action.action for action in done)),
        failed=len(run.actions) - len(done),
        failed_rounds=len(
            {(a.seed, a.round) for a in run.actions} - {(a.seed, a.round) for a in done}
        ),
        moves=tuple(
            Move(
                actor_id=said.actor_id,
                round=said.round,
                day=config.rounds[said.round - 1].day,
                before=before,
                after=said.scenario,
                action_ids=said.action_ids,
            )
            for before, said in turning
            if before
        ),
        coalitions=tuple(_coalitions(committed, [a for a in done if a.seed == config.seed])),
        paths={
            name: path
            for name in config.scenarios
            if (
                path := tuple(_path([said for _, said in turning if said.scenario == name], config))
            )
        },
    )


def _turning_points(committed: Sequence[Commitment]) -> Iterator[tuple[str | None, Commitment]]:
    """Each first commitment and each change of mind, with the scenario that was left."""
    sides: dict[str, str | None] = {}
    for said in committed:
        if sides.get(said.actor_id) != said.scenario:
            yield sides.get(said.actor_id), said
        sides[said.actor_id] = said.scenario


def _path(joining: Sequence[Commitment], config: SimulationConfig) -> Iterator[Milestone]:
    for number, group in groupby(joining, key=lambda said: said.round):
        said, period = list(group), config.rounds[number - 1]
        yield Milestone(
            round=number,
            day=period.day,
            actor_ids=tuple(one.actor_id for one in said),
            after_news=bool(period.news),
            action_ids=tuple(action_id for one in said for action_id in one.action_ids),
        )


def _coalitions(committed: Sequence[Commitment], actions: Sequence[Action]) -> Iterator[Coalition]:
    """Actors who ended on one side, joined by backing one another's posts while on it."""
    sides = {said.actor_id: said.scenario for said in committed}
    loyal = {
        a for said in committed if said.scenario == sides[said.actor_id] for a in said.action_ids
    }
    authors = {action.action_id: action.actor_id for action in actions}
    groups = {actor_id: frozenset([actor_id]) for actor_id in sides}
    ties = []
    for action in actions:
        one, other = action.actor_id, authors.get(action.target_id or "", "")
        is_backing = action.action in BACKING and action.action_id in loyal and one != other
        if is_backing and sides[one] == sides.get(other):
            joined = groups[one] | groups[other]
            groups |= dict.fromkeys(joined, joined)
            ties.append(action)
    for group in dict.fromkeys(group for group in groups.values() if len(group) > 1):
        yield Coalition(
            scenario=sides[min(group)],
            actor_ids=tuple(actor_id for actor_id in sides if actor_id in group),
            action_ids=tuple(tie.action_id for tie in ties if tie.actor_id in group),
        )
