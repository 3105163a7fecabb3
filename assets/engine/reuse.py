"""Builds an asset only when nothing in the store was built from the same code and inputs."""

import time
from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from assets.engine.approvals import require_approval
from assets.engine.events import StepStarted, report
from assets.engine.recipe import Recipe
from assets.engine.run_context import RunContext
from assets.engine.staleness import why_stale
from resources.llm.account import Account
from resources.llm.chat_models import ChatModels
from schemas.base import Artifact, digest_of
from schemas.builds import Build, SharedBuild, changed_inputs
from schemas.gates import Verdict
from schemas.publication import Sealed
from schemas.stops import Pause, Refusal


@dataclass(frozen=True)
class Product:
    artifact: Artifact
    build: Build
    reused: bool


def produce(
    recipe: Recipe, run: RunContext, resources: Mapping[str, object] | None = None
) -> Product:
    """Brings one asset of the run's key up to date with its inputs as they now stand."""
    if pinned := run.inherited.get(recipe.name):
        product = _reused(pinned, recipe, run)
    else:
        product = _Step(recipe, run, resources or recipe.resources_from(run)).product()
    run.key_folder.record_build(recipe.name, product.build)
    if isinstance(product.artifact, Sealed) and product.artifact.kind == "forecast" and run.cap:
        run.key_folder.lift_cap()  # a cap ends once its forecast is sealed
    (run.tally.reused if product.reused else run.tally.built).append(recipe.name)
    return product


class _Step:
    """One asset of one run, with its inputs loaded."""

    def __init__(self, recipe: Recipe, run: RunContext, resources: Mapping[str, object]) -> None:
        self.recipe, self.run, self.resources = recipe, run, resources
        self.builds = run.key_folder.builds()
        if missing := [name for name in recipe.inputs if name not in self.builds]:
            raise Pause(
                f"{recipe.name} needs {', '.join(missing)}, which this key does not have yet.",
                "Materialize the upstream assets too.",
            )
        self.digests = {name: self.builds[name].output for name in recipe.inputs}
        self.inputs = {
            name: run.store.load(self.digests[name], kind) for name, kind in recipe.inputs.items()
        }
        # A key reuses its saved replies even if the endpoint has changed. A back-test must not.
        resumes = run.key_folder.area == "keys"
        self.account = Account(run.key_folder, recipe.stage, recipe.name, run.cap, resumes)

    def product(self) -> Product:
        recipe, run = self.recipe, self.run
        self._require_passed_gates()
        if recipe.after_gate and run.registration.settings.guided:
            require_approval(recipe.after_gate, run.key_folder)
        if run.config.replay and recipe.inputs:
            return self._replay()
        if build := self._own_build() or self._shared_build():
            return _reused(build, recipe, run)
        product = self._build()
        if recipe.inputs:
            shared = SharedBuild(**dict(product.build), origins=tuple(self.account.origins.all()))
            run.store.remember("builds", shared.fingerprint, shared.model_dump(mode="json"))
        return product

    def _require_passed_gates(self) -> None:
        """Refuses a failed or outdated gate, since Dagster lets a user select an asset past one."""
        for name, verdict in self.inputs.items():
            if not isinstance(verdict, Verdict):
                continue
            if changed := changed_inputs(verdict.judged, self.builds):
                raise Refusal(
                    f"{name} judged an earlier {', '.join(changed)}.",
                    f"Materialize {name} and all that is upstream of it, or use `run()`.",
                )
            if verdict.failures:
                raise verdict.refusal(self.run.key_folder.key)

    def _own_build(self) -> Build | None:
        """The key's latest build if it still stands, wherever its model is served now."""
        own = self.builds.get(self.recipe.name)
        may_reuse = self.account.resumes or not self.recipe.inputs
        return own if own and may_reuse and self._stands(own) else None

    def _shared_build(self) -> Build | None:
        """Any key's build with this fingerprint, if its replies came from the same endpoints."""
        fingerprint = self.recipe.fingerprint(self.digests)
        if not (stored := self.recipe.inputs and self.run.store.recall("builds", fingerprint)):
            return None
        shared, origins = SharedBuild.model_validate(stored), self.account.origins
        agrees = origins.agree_with(shared.origins, self.run.config, self.account.resumes)
        if not (agrees and self._stands(shared.build)):
            return None
        origins.add(*shared.origins)  # so that this key can replay it
        return shared.build

    def _stands(self, build: Build) -> bool:
        return not why_stale(self.recipe, build, self.builds, self.run)

    def _replay(self) -> Product:
        """Builds from recorded calls, and refuses other bytes than the recorded build's."""
        product, recorded = self._build(), self.builds.get(self.recipe.name)
        if recorded is None or recorded.fingerprint != product.build.fingerprint:
            return product
        if recorded.output != product.build.output:
            raise Refusal(
                f"The replay of {self.recipe.name} differs from what was recorded.",
                "Restore the recorded run's store, or run without `replay`.",
            )
        return replace(product, build=recorded)  # which keeps its usage

    def _build(self) -> Product:
        recipe, run, account = self.recipe, self.run, self.account
        if recipe.inputs:
            report(StepStarted(recipe.name, recipe.stage))
        started = time.monotonic()
        resources = {
            **self.resources,
            "models": ChatModels(run.gateway, run.registration.settings, account),
            # Checkpoints hold replies, which another key may not be entitled to.
            "checkpoint_scope": digest_of([recipe.code_version, run.key_folder.key]),
        }
        try:
            with account.discarding_unusable_replies():
                artifact = recipe.call(self.inputs, resources)
        finally:
            run.tally.usage += account.usage
        additions: dict[str, object] = {"disclosures": artifact.disclosures + account.disclosures}
        if isinstance(artifact, Verdict):
            additions["judged"] = self.digests
        artifact = artifact.model_copy(update=additions)
        build = Build(
            fingerprint=recipe.fingerprint(self.digests),
            output=run.store.put(artifact.to_bytes()),
            inputs=self.digests,
            built_at=datetime.now(UTC),
            seconds=round(time.monotonic() - started, 2),
            usage=account.usage,
            demand=account.demand,
        )
        return Product(artifact, build, reused=False)


def _reused(build: Build, recipe: Recipe, run: RunContext) -> Product:
    return Product(run.store.load(build.output, recipe.output), build, reused=True)
