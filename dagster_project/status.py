"""A key's state, worked out from its files. Nothing is built and no model is loaded."""

from collections.abc import Iterator

from assets.estimate import estimate
from assets.reuse import stale_assets
from dagster_project.running import recipes
from resources.config import Config
from resources.models.gateway import Gateway
from resources.slot import Slot
from resources.workbench import Workbench
from schemas.builds import Status
from schemas.gates import Verdict
from schemas.stops import BadInput, NewerFormat, Refusal
from sensors.jobs import RESEARCH_RECEIPT


def status_of(key: str, config: Config) -> Status:
    bench = Workbench(Gateway(config), key)
    question = bench.registration.question.text
    try:
        stale = stale_assets(recipes(), bench)
        state, cause, next_action = _state(bench.slot, stale)
    except NewerFormat:
        raise
    except BadInput as error:  # its documents have moved, say
        stale, state, cause, next_action = (
            ["documents"],
            "stale",
            error.cause,
            error.next_actions[0],
        )
    pack = bench.slot.latest_pack("research" if state == "researched" else "forecast")
    return Status(
        key=key,
        state=state,
        question=question,
        pack=str(pack) if pack else None,
        stale=stale,
        cause=cause,
        next_action=next_action,
        usage=bench.slot.spending(),
        reasons=list(_reasons(bench.slot, stale)),
        estimate=estimate(
            [r for r in recipes() if r.name in stale], bench.registration, config
        ).total,
    )


def _reasons(slot: Slot, stale: list[str]) -> Iterator[str]:
    """For each stale asset that was built before, and has no stale parent to blame."""
    builds = slot.builds()
    for recipe in recipes():
        if (
            recipe.name in stale
            and recipe.name in builds
            and recipe.inputs.keys().isdisjoint(stale)
        ):
            build, name = builds[recipe.name], recipe.name
            if not recipe.inputs:
                yield f"{name} changed"
            elif newer := [n for n in recipe.inputs if build.inputs.get(n) != builds[n].output]:
                yield f"{name} was built from an earlier {newer[0]}"
            elif build.fingerprint != recipe.fingerprint(build.inputs):
                yield f"the code or a prompt of {name} changed"
            elif name == "source_ledger":
                yield "a source was withdrawn or restored"
            else:
                yield f"what {name} made is missing or altered"


def _state(slot: Slot, stale: list[str]) -> tuple[str, str | None, str]:
    run, stop, pack = f"Run `forecastle run {slot.key}`.", slot.stop(), slot.latest_pack()
    if slot.is_running():
        return "running", None, "Wait for it to end."
    if slot.ticket() or not (slot.builds() or stop):
        return "queued", None, run
    if pack and not stale:
        return "sealed", None, f"Open {pack / 'report.html'}"
    if refusal := _standing_refusal(slot, stale):
        return "refused", refusal.cause, refusal.next_actions[0]
    if stop and not (stop.state == "refused" and _has_new_input(stale)):
        return stop.state, stop.cause_in_context, stop.next_actions[0]
    if RESEARCH_RECEIPT not in stale and not (stop or pack):
        return "researched", None, run
    if pack or stop or slot.latest_pack("research"):
        return "stale", None, run
    return "paused", "Its last run did not reach the end.", run


def _standing_refusal(slot: Slot, stale: list[str]) -> Refusal | None:
    for recipe in recipes():
        if issubclass(recipe.output, Verdict) and recipe.name not in stale:
            verdict = slot.artifact(recipe.name, recipe.output)
            if verdict and verdict.failures:
                return verdict.refusal(slot.key)
    return None


def _has_new_input(stale: list[str]) -> bool:
    """A refusal no longer stands once the documents or settings have changed."""
    return any(not recipe.inputs and recipe.name in stale for recipe in recipes())
