"""A key's state, worked out from its files. Nothing is built and no model is loaded."""

from collections.abc import Iterator

from assets.engine.estimate import estimate
from assets.engine.reuse import stale_assets
from assets.engine.run_context import RunContext
from dagster_project.stages import recipes
from resources.config import Config
from resources.llm.gateway import Gateway
from resources.storage.key_folder import KeyFolder
from schemas.builds import Status
from schemas.gates import Verdict
from schemas.stops import BadInput, NewerFormat, Refusal
from sensors.jobs import RESEARCH_RECEIPT


def status_of(key: str, config: Config) -> Status:
    run_context = RunContext(Gateway(config), key)
    question = run_context.registration.question.text
    try:
        stale = stale_assets(recipes(), run_context)
        state, cause, next_action = _state(run_context.key_folder, stale)
    except NewerFormat:
        raise
    except BadInput as error:  # its documents have moved, say
        stale, state, cause, next_action = (
            ["documents"],
            "stale",
            error.cause,
            error.next_actions[0],
        )
    pack = run_context.key_folder.latest_pack("research" if state == "researched" else "forecast")
    return Status(
        key=key,
        state=state,
        question=question,
        pack=str(pack) if pack else None,
        stale=stale,
        cause=cause,
        next_action=next_action,
        usage=run_context.key_folder.spending(),
        reasons=list(_reasons(run_context.key_folder, stale)),
        estimate=estimate(
            [r for r in recipes() if r.name in stale], run_context.registration, config
        ).total,
    )


def _reasons(key_folder: KeyFolder, stale: list[str]) -> Iterator[str]:
    """For each stale asset that was built before, and has no stale parent to blame."""
    builds = key_folder.builds()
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


def _state(key_folder: KeyFolder, stale: list[str]) -> tuple[str, str | None, str]:
    run, stop, pack = (
        f"Use `run({key_folder.key})`.",
        key_folder.stop(),
        key_folder.latest_pack(),
    )
    if key_folder.is_running():
        return "running", None, "Wait for it to end."
    if key_folder.ticket() or not (key_folder.builds() or stop):
        return "queued", None, run
    if pack and not stale:
        return "sealed", None, f"Open {pack / 'report.html'}"
    if refusal := _standing_refusal(key_folder, stale):
        return "refused", refusal.cause, refusal.next_actions[0]
    if stop and not (stop.state == "refused" and _has_new_input(stale)):
        return stop.state, stop.cause_in_context, stop.next_actions[0]
    if RESEARCH_RECEIPT not in stale and not (stop or pack):
        return "researched", None, run
    if pack or stop or key_folder.latest_pack("research"):
        return "stale", None, run
    return "paused", "Its last run did not reach the end.", run


def _standing_refusal(key_folder: KeyFolder, stale: list[str]) -> Refusal | None:
    for recipe in recipes():
        if issubclass(recipe.output, Verdict) and recipe.name not in stale:
            verdict = key_folder.artifact(recipe.name, recipe.output)
            if verdict and verdict.failures:
                return verdict.refusal(key_folder.key)
    return None


def _has_new_input(stale: list[str]) -> bool:
    """A refusal no longer stands once the documents or settings have changed."""
    return any(not recipe.inputs and recipe.name in stale for recipe in recipes())
