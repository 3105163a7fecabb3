"""Makes the Launchpad's forms from the inputs that the request models declare."""

from collections.abc import Iterable
from typing import Any

import dagster as dg

from schemas.inputs import Input


def form_of(inputs: Iterable[Input]) -> dict[str, dg.Field]:
    """A field for each input. All are optional, and null counts as not given."""
    return {
        one.name: dg.Field(
            dg.Noneable([str] if one.kind is list else one.kind),
            is_required=False,
            description=one.description,
        )
        for one in inputs
    }


def given_in(context: dg.OpExecutionContext, names: Iterable[str]) -> dict[str, Any]:
    """The fields of the op's form that were filled in."""
    form = context.op_config or {}
    return {name: form[name] for name in names if form.get(name) is not None}
