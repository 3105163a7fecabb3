"""Scores forecasts of numbers: pinball loss, CRPS and coverage."""

import re
from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean, geometric_mean
from typing import NamedTuple

import numpy as np

from assets.forecast.baseline.combination import LEVELS, P10, P50, P90, pinball
from dagster_project.services.backtest.arms import Results
from schemas.backtest import Arm, Losses, NumberScore, Trial

REFERENCE: Arm = "random-walk"


class Scored(NamedTuple):
    pinball: float
    crps: float
    is_covered: bool


Groups = dict[str, dict[str, Scored]]  # by series or unit, and then by item


def number_scores(results: Results, arms: Sequence[Arm]) -> tuple[NumberScore, ...]:
    """Losses are in the number's own unit, so they are averaged only within a series or a unit."""
    scored: dict[Arm, Groups] = {arm: defaultdict(dict) for arm in arms}
    for trial, by_arm in results:
        if trial.is_number and trial.outcome:
            value, group = float(trial.outcome), _group_of(trial)
            for arm, percentiles in by_arm.items():
                scored[arm][group][trial.item] = _scored(percentiles, value)
    return tuple(
        _summary(arm, groups, scored.get(REFERENCE, {})) for arm, groups in scored.items() if groups
    )


def _group_of(trial: Trial) -> str:
    if trial.series:
        return re.sub(r"^/[^#]*/", "", trial.series)  # a file's name, without its folder
    return trial.question.unit or trial.question_id


def _scored(percentiles: Sequence[float], value: float) -> Scored:
    """CRPS is twice the mean pinball loss over all the percentiles."""
    every, outcome, shown = np.array(percentiles), np.array(value), [P10, P50, P90]
    return Scored(
        pinball=float(pinball(every[shown], outcome, LEVELS[shown])),
        crps=2 * float(pinball(every, outcome, LEVELS)),
        is_covered=percentiles[P10] <= value <= percentiles[P90],
    )


def _summary(arm: Arm, groups: Groups, walk: Groups) -> NumberScore:
    losses = {name: _losses(groups[name], walk.get(name, {})) for name in sorted(groups)}
    ratios = [each.loss_ratio for each in losses.values() if each.loss_ratio]
    rows = [row for group in groups.values() for row in group.values()]
    return NumberScore(
        arm=arm,
        forecasts=len(rows),
        coverage=round(fmean(row.is_covered for row in rows), 4),
        loss_ratio=round(geometric_mean(ratios), 4) if ratios else None,
        groups=losses,
    )


def _losses(own: dict[str, Scored], walk: dict[str, Scored]) -> Losses:
    ours, theirs = (sum(each[i].pinball for i in own if i in walk) for each in (own, walk))
    return Losses(
        forecasts=len(own),
        pinball=float(f"{fmean(row.pinball for row in own.values()):.6g}"),
        crps=float(f"{fmean(row.crps for row in own.values()):.6g}"),
        coverage=round(fmean(row.is_covered for row in own.values()), 4),
        loss_ratio=round(ours / theirs, 4) if theirs else None,
    )
