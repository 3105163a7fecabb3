"""The types from lower layers that the Python API offers beside its services."""

from assets.operations.forks import WhatIf as WhatIf
from assets.operations.watches import Schedule as Schedule
from assets.publication.verification import Verification as Verification
from schemas.forecast import Forecast as Forecast
from schemas.requests import ResolveRequest as ResolveRequest
from schemas.requests import ReviewRequest as ReviewRequest
from schemas.stops import BadInput as BadInput
from schemas.stops import Pause as Pause
from schemas.stops import Refusal as Refusal
