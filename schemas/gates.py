"""The results of gates: lists of checks, with the digests of the artifacts that were checked."""

from collections.abc import Iterable, Sequence
from operator import not_
from typing import Literal

from pydantic import Field

from schemas.base import Artifact, Digest, Disclosure, Record
from schemas.disclosures import disclosure, joined
from schemas.stops import Refusal

SHOWN_PROBLEMS = 3

REBUILD = "Bring the key up to date with `run()`."


class Check(Record):
    name: str
    status: Literal["pass", "warn", "waived", "fail"]
    detail: str = ""
    next_action: str | None = None
    waiver_id: str | None = None
    note: Disclosure | None = Field(
        default=None, exclude_if=not_, description="The detail, if a report may have to disclose it"
    )


def check(name: str, problems: Sequence[str], next_action: str) -> Check:
    """A check that fails if there is any problem."""
    if not problems:
        return Check(name=name, status="pass")
    unshown = len(problems) - SHOWN_PROBLEMS
    detail = " ".join(problems[:SHOWN_PROBLEMS]) + (f" And {unshown} more." if unshown > 0 else "")
    return Check(name=name, status="fail", detail=detail, next_action=next_action)


def disclosed_check(
    name: str, problems: Sequence[Disclosure], next_action: str, *, blocks: bool
) -> Check:
    """A check that may only warn, or be waived, in which case the report discloses its problems."""
    if not problems:
        return Check(name=name, status="pass")
    shown = list(problems[:SHOWN_PROBLEMS])
    if unshown := len(problems) - len(shown):
        shown.append(disclosure("more_problems", number=unshown))
    note = joined(*shown)
    status = "fail" if blocks else "warn"
    return Check(name=name, status=status, detail=note.text, next_action=next_action, note=note)


class Verdict(Artifact):
    checks: tuple[Check, ...] = Field(min_length=1)
    judged: dict[str, Digest] = Field(default_factory=dict)

    @property
    def failures(self) -> list[Check]:
        return [check for check in self.checks if check.status == "fail"]

    def refusal(self, key: str) -> Refusal:
        """The failures as a Refusal, with the real key in place of the placeholder KEY."""
        actions = dict.fromkeys(
            (c.next_action or "").replace("(KEY", f"({key}") for c in self.failures
        )
        return Refusal(" ".join(check.detail for check in self.failures), " ".join(actions))

    @property
    def cautions(self) -> list[Check]:
        """The checks that warned or were waived."""
        return [check for check in self.checks if check.status in ("warn", "waived")]


class SectionGate(Record):
    """The research gate's checks on one key question."""

    key_question_id: str
    checks: tuple[Check, ...]
    synthesis_eligible: bool


class Handoff(Verdict):
    """The research gate's verdict on the whole research, and on each key question."""

    mode: Literal["synthesis_ready", "repair_required"]
    sections: tuple[SectionGate, ...]

    @property
    def eligible(self) -> set[str]:
        return {section.key_question_id for section in self.sections if section.synthesis_eligible}


class Scorecard(Record):
    """A judge's scores for one draft."""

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
