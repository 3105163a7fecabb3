"""Reads an asset's inputs, resources and output from its function's signature."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields, is_dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from assets.engine.code_version import source_digest
from assets.engine.resources import RESOURCE_TYPES, RESOURCES
from assets.engine.run_context import RunContext
from schemas.approvals import Gate
from schemas.base import Artifact, digest_of, sha256
from schemas.builds import Calls
from schemas.disclosures import CATALOGUE
from schemas.intake import Registration


@dataclass(frozen=True)
class Recipe:
    """How to build one asset, with no Dagster in it.

    A parameter is an input when its type is an Artifact, or a dataclass of Artifacts. Inputs are
    named after the assets that make them. Any other parameter is a resource.
    """

    function: Callable[..., Artifact]
    files: tuple[Path, ...] = ()
    still_holds: Callable[[Any, RunContext], bool] | None = None
    likely_calls: Callable[[Registration], Calls] | None = None
    after_gate: Gate | None = None

    def __post_init__(self) -> None:
        for name, kind in self._parameters.items():
            if not (_is_artifact(kind) or _bundled(kind) or RESOURCE_TYPES.get(name) is kind):
                raise TypeError(f"{self.name}'s {name}: {kind} is neither an input nor a resource")

    @property
    def stage(self) -> str:
        return self.function.__module__.split(".")[1]

    @cached_property
    def name(self) -> str:
        return self.function.__name__

    @cached_property
    def output(self) -> type[Artifact]:
        contract: type[Artifact] = self.function.__annotations__["return"]
        return contract

    @cached_property
    def inputs(self) -> dict[str, type[Artifact]]:
        found: dict[str, type[Artifact]] = {}
        for name, kind in self._parameters.items():
            found |= {name: kind} if _is_artifact(kind) else _bundled(kind)
        return found

    @cached_property
    def run_resources(self) -> set[str]:
        return RESOURCES.keys() & self._parameters.keys()

    def resources_from(self, run: RunContext) -> dict[str, object]:
        """The resources that Dagster would give it, for a build outside Dagster."""
        return {name: RESOURCES[name].of(run) for name in self.run_resources}

    @property
    def code_version(self) -> str:
        """A digest of its source, prompts and templates."""
        files = (*self.files, CATALOGUE)  # any asset may make a disclosure
        texts = [sha256(file.read_text(encoding="utf-8").encode()) for file in files]
        return digest_of([source_digest(self.function), texts])

    def fingerprint(self, input_digests: Mapping[str, str], code_version: str = "") -> str:
        """The cache key of a build: the same code and inputs give the same output."""
        return digest_of([self.name, code_version or self.code_version, input_digests])

    def call(self, inputs: Mapping[str, Artifact], resources: Mapping[str, object]) -> Artifact:
        def argument(name: str, kind: Any) -> object:
            if _is_artifact(kind):
                return inputs[name]
            if members := _bundled(kind):
                return kind(**{member: inputs[member] for member in members})
            return resources[name]

        return self.function(**{n: argument(n, kind) for n, kind in self._parameters.items()})

    @cached_property
    def _parameters(self) -> dict[str, Any]:
        return {n: kind for n, kind in self.function.__annotations__.items() if n != "return"}


def _is_artifact(kind: object) -> bool:
    return isinstance(kind, type) and issubclass(kind, Artifact)


@cache
def _bundled(kind: Any) -> dict[str, Any]:
    """The fields of a dataclass that holds only artifacts. Empty for any other type."""
    members = {member.name: member.type for member in fields(kind)} if is_dataclass(kind) else {}
    return members if all(map(_is_artifact, members.values())) else {}
