"""A run's progress as data. Each event is logged, and a front end's handler words it."""

from dataclasses import dataclass

from resources.runtime.progress import log


@dataclass(frozen=True)
class RunPlanned:
    assets: tuple[str, ...]
    stages_off: tuple[str, ...]  # their steps only record that they were switched off

    def __str__(self) -> str:
        return f"{len(self.assets)} steps are to be checked or built"


@dataclass(frozen=True)
class StepStarted:
    asset: str
    stage: str

    def __str__(self) -> str:
        return f"Building {self.asset}"


def report(event: RunPlanned | StepStarted) -> None:
    """Logs the event as the message's only argument, where a handler can find it."""
    log.info("%s", event)
