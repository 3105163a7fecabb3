"""Forecastle's entry points: Dagster's definitions, the command line, and this Python API.

Each name is imported when it is first used, so that `verify` and `--help` load no Dagster.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from assets.operations.forks import WhatIf as WhatIf
    from assets.operations.watches import Schedule as Schedule
    from assets.publication.verification import Verification as Verification
    from dagster_project.api import Result as Result
    from dagster_project.api import ask as ask
    from dagster_project.api import fork as fork
    from dagster_project.api import load_forecast as load_forecast
    from dagster_project.api import run as run
    from dagster_project.api import verify as verify
    from dagster_project.services.backtest.history import import_cases as import_cases
    from dagster_project.services.cleanup import clean as clean
    from dagster_project.services.cleanup import remove as remove
    from dagster_project.services.documents import read as read
    from dagster_project.services.draft_audit import audit as audit
    from dagster_project.services.explanations import difference as difference
    from dagster_project.services.explanations import explain as explain
    from dagster_project.services.exploration import ask_the_report as ask_the_report
    from dagster_project.services.exploration import interview as interview
    from dagster_project.services.exploration import search_graph as search_graph
    from dagster_project.services.exports import ExportRequest as ExportRequest
    from dagster_project.services.exports import export as export
    from dagster_project.services.listings import list_actors as list_actors
    from dagster_project.services.listings import list_claims as list_claims
    from dagster_project.services.listings import list_sources as list_sources
    from dagster_project.services.outcomes import predict as predict
    from dagster_project.services.outcomes import resolve as resolve
    from dagster_project.services.overview import status as status
    from dagster_project.services.reviews import approve as approve
    from dagster_project.services.reviews import review as review
    from dagster_project.services.scores import score as score
    from dagster_project.services.watches import watch as watch
    from dagster_project.services.withdrawals import WithdrawRequest as WithdrawRequest
    from dagster_project.services.withdrawals import withdraw as withdraw
    from schemas.forecast import Forecast as Forecast
    from schemas.requests import ResolveRequest as ResolveRequest
    from schemas.requests import ReviewRequest as ReviewRequest
    from schemas.stops import BadInput as BadInput
    from schemas.stops import Pause as Pause
    from schemas.stops import Refusal as Refusal

_NAMES = {
    "dagster_project.api": ("Result", "ask", "fork", "load_forecast", "run", "verify"),
    "assets.operations.forks": ("WhatIf",),
    "assets.operations.watches": ("Schedule",),
    "assets.publication.verification": ("Verification",),
    "schemas.forecast": ("Forecast",),
    "schemas.requests": ("ResolveRequest", "ReviewRequest"),
    "schemas.stops": ("BadInput", "Pause", "Refusal"),
    "dagster_project.services.backtest.history": ("import_cases",),
    "dagster_project.services.cleanup": ("clean", "remove"),
    "dagster_project.services.documents": ("read",),
    "dagster_project.services.draft_audit": ("audit",),
    "dagster_project.services.explanations": ("difference", "explain"),
    "dagster_project.services.exploration": ("ask_the_report", "interview", "search_graph"),
    "dagster_project.services.exports": ("ExportRequest", "export"),
    "dagster_project.services.listings": ("list_actors", "list_claims", "list_sources"),
    "dagster_project.services.outcomes": ("predict", "resolve"),
    "dagster_project.services.overview": ("status",),
    "dagster_project.services.reviews": ("approve", "review"),
    "dagster_project.services.scores": ("score",),
    "dagster_project.services.watches": ("watch",),
    "dagster_project.services.withdrawals": ("WithdrawRequest", "withdraw"),
}
_MODULES = {name: module for module, names in _NAMES.items() for name in names}
__all__ = sorted(_MODULES)


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_MODULES[name]), name)
