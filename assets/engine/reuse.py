"""Builds an asset only when nothing in the store was built from the same code and inputs."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from assets.engine.approvals import require_approval
from assets.engine.recipe import Recipe
from assets.engine.run_context import RunContext
from resources.llm.account import Account
from resources.llm.chat_models import ChatModels
from resources.runtime.progress import log
from schemas.base import Artifact, digest_of
from schemas.builds import Build, SharedBuild
from schemas.gates import Verdict
from schemas.publication import Sealed
from schemas.stops import Pause, Refusal


@dataclass(frozen=True)
class Product:
    artifact: Artifact
    build: Build
    reused: bool


def produce(recipe: Recipe, run_context: RunContext, **extra_tools: object) -> Product:
    """Brings one asset of the bench's key up to date with its inputs as they now stand."""
    if build := run_context.inherited.get(recipe.name):
        return _recorded(
            recipe,
            Product(run_context.store.load(build.output, recipe.output), build, reused=True),
            run_context,
        )
    builds = run_context.key_folder.builds()
    digests = _input_digests(recipe, builds)
    inputs = {
        name: run_context.store.load(digests[name], kind) for name, kind in recipe.inputs.items()
    }
    _pass_gates(inputs, builds, run_context.key_folder.key)
    if recipe.after_gate and run_context.registration.settings.guided:
        require_approval(recipe.after_gate, run_context.key_folder)
    resumes = (
        run_context.key_folder.area == "keys"
    )  # a back-test measures the endpoint that it is given
    account = Account(run_context.key_folder, recipe.stage, recipe.name, run_context.cap, resumes)
    if run_context.config.replay and recipe.inputs:
        built = _build(recipe, inputs, digests, run_context, account, extra_tools)
        product = _replayed(built, builds.get(recipe.name), recipe)
    elif build := _reusable(recipe, digests, run_context, account):
        product = Product(run_context.store.load(build.output, recipe.output), build, reused=True)
    else:
        product = _build(recipe, inputs, digests, run_context, account, extra_tools)
        if recipe.inputs:
            shared = SharedBuild(**dict(product.build), origins=tuple(account.origins.all()))
            run_context.store.remember("builds", shared.fingerprint, shared.model_dump(mode="json"))
    return _recorded(recipe, product, run_context)


def _recorded(recipe: Recipe, product: Product, run_context: RunContext) -> Product:
    run_context.key_folder.record_build(recipe.name, product.build)
    if (
        isinstance(product.artifact, Sealed)
        and product.artifact.kind == "forecast"
        and run_context.cap
    ):
        run_context.key_folder.lift_cap()
    (run_context.tally.reused if product.reused else run_context.tally.built).append(recipe.name)
    return product


def stale_assets(recipes: Sequence[Recipe], run_context: RunContext) -> list[str]:
    """What a run might rebuild. The recipes come parents first."""
    builds = run_context.key_folder.builds()
    fresh: dict[str, str] = {}
    for recipe in recipes:
        if (build := builds.get(recipe.name)) and recipe.inputs.keys() <= fresh.keys():
            digests = {name: fresh[name] for name in recipe.inputs}
            pinned = run_context.inherited.get(recipe.name)
            if build == pinned if pinned else _is_current(build, recipe, digests, run_context):
                fresh[recipe.name] = build.output
    return [recipe.name for recipe in recipes if recipe.name not in fresh]


def _input_digests(recipe: Recipe, builds: Mapping[str, Build]) -> dict[str, str]:
    if missing := [name for name in recipe.inputs if name not in builds]:
        raise Pause(
            f"{recipe.name} needs {', '.join(missing)}, which this key does not have yet.",
            "Materialize the upstream assets too.",
        )
    return {name: builds[name].output for name in recipe.inputs}


def _pass_gates(inputs: Mapping[str, Artifact], builds: Mapping[str, Build], key: str) -> None:
    """A user can select an asset past a failed Dagster check, so each dependant asks for itself."""
    for name, verdict in inputs.items():
        if not isinstance(verdict, Verdict):
            continue
        if changed := [n for n, digest in verdict.judged.items() if not _is(builds.get(n), digest)]:
            raise Refusal(
                f"{name} judged an earlier {', '.join(changed)}.",
                f"Materialize {name} and all that is upstream of it, or use `run()`.",
            )
        if verdict.failures:
            raise verdict.refusal(key)


def _is(build: Build | None, digest: str) -> bool:
    return build is not None and build.output == digest


def _reusable(
    recipe: Recipe, digests: dict[str, str], run_context: RunContext, account: Account
) -> Build | None:
    """The key's own build stands wherever its model is served now. Any other must match."""
    own = (
        run_context.key_folder.build(recipe.name) if account.resumes or not recipe.inputs else None
    )
    if own and _is_current(own, recipe, digests, run_context):
        return own
    remembered = recipe.inputs and run_context.store.recall("builds", recipe.fingerprint(digests))
    if not remembered:
        return None
    shared = SharedBuild.model_validate(remembered)
    if not account.origins.agree_with(shared.origins, run_context.config, account.resumes):
        return None
    if not _is_current(shared.build, recipe, digests, run_context):
        return None
    account.origins.add(*shared.origins)  # so that this key can replay it
    return shared.build


def _is_current(
    build: Build, recipe: Recipe, digests: dict[str, str], run_context: RunContext
) -> bool:
    if not run_context.store.has(build.output):
        return False
    if not recipe.inputs:  # a root stands for the user's files, so only reading them can tell
        return recipe.call({}, lambda name: getattr(run_context, name)).digest == build.output
    if build.fingerprint != recipe.fingerprint(digests):
        return False
    holds, keeps_objects = recipe.still_holds, recipe.output.objects is not Artifact.objects
    if not (holds or keeps_objects):
        return True
    artifact = run_context.store.load(build.output, recipe.output)
    return all(map(run_context.store.has, artifact.objects)) and (
        not holds or holds(artifact, run_context)
    )


def _replayed(product: Product, recorded: Build | None, recipe: Recipe) -> Product:
    """The same code and inputs must give the same bytes. The recorded build keeps its usage."""
    if recorded is None or recorded.fingerprint != product.build.fingerprint:
        return product
    if recorded.output != product.build.output:
        raise Refusal(
            f"The replay of {recipe.name} differs from what was recorded.",
            "Restore the recorded run's store, or run without `replay`.",
        )
    return replace(product, build=recorded)


def _build(
    recipe: Recipe,
    inputs: dict[str, Artifact],
    digests: dict[str, str],
    run_context: RunContext,
    account: Account,
    extra_tools: dict[str, object],
) -> Product:
    if recipe.inputs:
        log.info("Building %s", recipe.name, extra={"step": recipe.name, "stage": recipe.stage})
    started = time.monotonic()
    tools = extra_tools | {
        "models": ChatModels(run_context.gateway, run_context.registration.settings, account),
        # Checkpoints hold replies, which another key may not be entitled to.
        "checkpoint_scope": digest_of([recipe.code_version, run_context.key_folder.key]),
    }
    try:
        with account.giving_up_cleanly():
            artifact = recipe.call(
                inputs, lambda name: tools.get(name) or getattr(run_context, name)
            )
    finally:
        run_context.tally.usage += account.usage
    artifact = artifact.model_copy(
        update={"disclosures": artifact.disclosures + account.disclosures}
    )
    if isinstance(artifact, Verdict):
        artifact = artifact.model_copy(update={"judged": digests})
    build = Build(
        fingerprint=recipe.fingerprint(digests),
        output=run_context.store.put(artifact.to_bytes()),
        inputs=digests,
        built_at=datetime.now(UTC),
        seconds=round(time.monotonic() - started, 2),
        usage=account.usage,
        demand=account.demand,
    )
    return Product(artifact, build, reused=False)
