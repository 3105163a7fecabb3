"""A key's state, worked out from its files. Nothing is built and no model is loaded."""

from assets.reuse import stale_assets
from dagster_project.running import recipes
from resources.config import Config
from resources.home import Slot
from resources.models.gateway import Gateway
from resources.workbench import Workbench
from schemas.builds import Status
from schemas.gates import Verdict
from schemas.stops import BadInput, Refusal
from sensors.jobs import RESEARCH_RECEIPT


def status_of(key: str, config: Config) -> Status:
    bench = Workbench(Gateway(config), key)
    question = bench.registration.question.text
    try:
        stale = stale_assets(recipes(), bench)
        state, cause, next_action = _state(bench.slot, stale)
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
    )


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
