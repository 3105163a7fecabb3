"""Withdraws a source from every key, and reruns the keys that had it."""

from dataclasses import dataclass, field

from assets.operations.registration import validate_rerun
from assets.operations.withdrawals import plan_restoration, plan_withdrawal
from dagster_project.services.runs import RunOutcome, run_all
from resources.config import Config, load_config
from resources.storage.home import Home
from resources.storage.key_folder import KeyFolder
from schemas.base import Record
from schemas.keys import is_fork
from schemas.requests import SettingsOverrides


class WithdrawRequest(Record):
    source: str  # its id, address, title or file
    reason: str = ""
    restore: bool = False
    only_list: bool = False


@dataclass(frozen=True)
class Withdrawn:
    keys: list[str]
    forks: list[str]  # each keeps its base's revision until it is forked again
    runs: list[RunOutcome] = field(default_factory=list)


def withdraw(request: WithdrawRequest, config: Config | None = None) -> Withdrawn:
    """Strikes or restores a source in every key, and brings the keys that had it up to date."""
    config = config or load_config()
    home, plan = Home(config.home), plan_restoration if request.restore else plan_withdrawal
    reason = request.reason or ("-" if request.only_list else "")
    withdrawal, affected = plan(request.source, reason, home)
    result = Withdrawn(
        [key for key in affected if not is_fork(key)], list(filter(is_fork, affected))
    )
    if request.only_list:
        return result
    home.ledger.withdrawals.append(withdrawal)
    for is_research in (False, True):  # each goes only as far as it had gone
        keys = [
            key
            for key in result.keys
            if (not KeyFolder(home, key).latest_revision()) == is_research
        ]
        goal = config.model_copy(update={"research_only": is_research})
        result.runs.extend(
            run_all([validate_rerun(k, SettingsOverrides(), goal) for k in keys], goal)
        )
    return result
