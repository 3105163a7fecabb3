"""A gate's verdict is data, bound to the digests that it judged."""

from collections.abc import Iterable, Sequence
from typing import Literal

from pydantic import Field

from schemas.base import Artifact, Digest, Record
from schemas.stops import Refusal

SHOWN_PROBLEMS = 3

REBUILD = "Bring the key up to date with `run()`."


class Check(Record):
    name: str
    status: Literal["pass", "warn", "waived", "fail"]
    detail: str = ""
    next_action: str | None = None
    waiver_id: str | None = None


def check(name: str, problems: Sequence[str], next_action: str, *, blocks: bool = True) -> Check:
    if not problems:
        return Check(name=name, status="pass")
    unshown = len(problems) - SHOWN_PROBLEMS
    detail = " ".join(problems[:SHOWN_PROBLEMS]) + (f" And {unshown} more." if unshown > 0 else "")
    return Check(
        name=name, status="fail" if blocks else "warn", detail=detail, next_action=next_action
    )


class Verdict(Artifact):
    checks: tuple[Check, ...] = Field(min_length=1)
    judged: dict[str, Digest] = Field(default_factory=dict)

    @property
    def failures(self) -> list[Check]:
        return [check for check in self.checks if check.status == "fail"]

    def refusal(self, key: str) -> Refusal:
        """A verdict is content, and so says KEY where a command needs the key."""
        actions = dict.fromkeys(
            (c.next_action or "").replace("(KEY", f"({key}") for c in self.failures
        )
        return Refusal(" ".join(check.detail for check in self.failures), " ".join(actions))

    @property
    def cautions(self) -> list[Check]:
        """What did not pass, yet blocks nothing."""
        return [check for check in self.checks if check.status in ("warn", "waived")]


class SectionGate(Record):
    """One key question's own result."""

    key_question_id: str
    checks: tuple[Check, ...]
    synthesis_eligible: bool


class Handoff(Verdict):
    """The synthesis gate on the research as a whole, summing up its sections'."""

    mode: Literal["synthesis_ready", "repair_required"]
    sections: tuple[SectionGate, ...]

    @property
    def eligible(self) -> set[str]:
        return {section.key_question_id for section in self.sections if section.synthesis_eligible}


class Scorecard(Record):
    judged: Digest = Field(description="Of the exact text that the judge read")
    scores: dict[str, int]
    shortfalls: tuple[str, ...] = Field(description="Empty for a pass")


class Judged(Artifact):
    """An artifact with a Markdown text, which is in the store under `text`."""

    text: Digest
    scorecards: tuple[Scorecard, ...] = Field(description="One for each draft; none with no judge")

    @property
    def objects(self) -> Iterable[str]:
        return [self.text]
