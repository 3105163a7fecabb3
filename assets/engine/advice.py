"""Words a next action for Dagster's UI, where operations are jobs and inputs are their fields."""

from schemas.advice import Argument, Operation, reword

JOBS = {"run": "forecast_key", "review": "review", "approve": "approve"}


def worded_for_dagster(next_action: str) -> str:
    return reword(next_action, _in_launchpad)


def _in_launchpad(reference: Argument | Operation) -> str:
    if isinstance(reference, Argument):
        return f"`{': '.join(filter(None, reference))}`"
    name, key, arguments = reference
    if name not in JOBS:
        return f"`{' '.join(filter(None, ['forecastle', name, key]))}`"
    job = "ask" if name == "run" and arguments else JOBS[name]  # only `ask` changes a setting
    fields = ", ".join(map(_in_launchpad, arguments))
    return f"the job {job}" + (f" on {key}" if key else "") + (f" with {fields}" if fields else "")
