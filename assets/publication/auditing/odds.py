"""Checks that every probability in the report is the one in forecast.json."""

import re
from collections.abc import Iterator, Sequence

from assets.publication.auditing.lines import Line
from assets.publication.layout.editions import Edition
from assets.publication.layout.extracts import AGAINST, BRANCHES, FOR, SERIES, SIMULATION, STATE
from schemas.forecast import Forecast, ScenarioForecast, percent
from schemas.forks import ForkOverlay
from schemas.priors import ReferenceClass
from schemas.quantities import spelt, unit_of_low_end
from schemas.world import WorldState

_NUMBER = re.compile(r"[-+]?\d+(?:\.\d+)?%?")
COLUMN_OF_SLOT = {"odds": "Probability", "price": "Market", "base": "Base rate", "was": "Then"}

Row = dict[str, list[str]]  # the figures that each column should have


def misstated_odds(lines: Sequence[Line], edition: Edition) -> Iterator[str]:
    files, w = edition.files, edition.wording
    forecast, fork = edition.forecast, files.one("fork.json", ForkOverlay)
    names, scenarios = w.outcomes(forecast), forecast.scenarios
    rows = {names[s.name]: _row(s, forecast, fork) for s in scenarios}
    binaries = {
        w.statements(forecast)[b.statement]: {"Probability": [percent(b.probability)]}
        for b in forecast.binary_forecasts
    }
    simulated = _simulated_rows(files.one("simulation/world-state.json", WorldState), fork)
    simulated = {names[name]: row for name, row in simulated.items()}
    ranges = {names[s.name]: w.odds_range(s.lowest_draw, s.highest_draw) for s in scenarios}
    for line in lines:
        if line.column == "Range of the draws" and line.words == ranges.get(line.row):
            continue  # rounded, and true; so would the exact figures be
        table = simulated if line.part.label == SIMULATION else binaries | rows
        is_figure = line.kind == "cell" and line.column not in ("Outcome", "It follows that")
        if is_figure and line.part.label not in ("The actors", STATE, BRANCHES, *SERIES):
            if _NUMBER.findall(line.words) != table.get(line.row, {}).get(line.column):
                yield f"“{line.row}” does not have {line.words} under {line.column} in the pack."
        elif line.phrase and not _agrees(line.phrase.slots, rows, edition):
            yield f"This disagrees with forecast.json: {line.words[:80]}"
    opening = [line for line in lines if line.part in edition.parts[1:2]]
    yield from _misstated_branches(lines, edition)
    tabled = {line.row for line in opening if line.column == "Probability"}
    yield from (f"The table leaves out “{name}”." for name in rows if name not in tabled)
    led = [line.phrase.slots.get("name") for line in opening[1:3] if line.phrase]
    if next(filter(None, led), None) != names[forecast.ranked[0].name]:
        yield "The report does not open with the likeliest outcome and its probability."
    for label, scenario in zip((FOR, AGAINST), forecast.ranked, strict=False):
        wanted = " ".join(w.label(label).format(name=names[scenario.name]).split())
        if any(part.label == label and part.heading != wanted for part in edition.parts):
            yield f"A heading names another outcome than “{names[scenario.name]}”."


def _misstated_branches(lines: Sequence[Line], edition: Edition) -> Iterator[str]:
    rows = edition.prose.branching.rows if edition.prose.branching else ()
    wanted = [
        cell
        for row in rows
        for cell in (row.condition, percent(row.chance), percent(row.probability), row.points)
    ]
    if wanted != [one.words for one in lines if one.kind == "cell" and one.part.label == BRANCHES]:
        yield "The table of branches is not the one that was written and summed."


def _agrees(slots: dict[str, str], rows: dict[str, Row], edition: Edition) -> bool:
    """Whether each figure in one of our phrases is the one that the pack has for that slot."""
    w, forecast, row = edition.wording, edition.forecast, rows.get(slots.get("name", ""), {})
    allowed = {slot: row.get(column, []) for slot, column in COLUMN_OF_SLOT.items()}
    if branching := edition.prose.branching:
        allowed["total"] = [percent(round(branching.total, 2))]
    allowed["weight"] = [percent(forecast.market_weight)]
    if "share" in slots:
        skill = edition.files.one("reference-class.json", ReferenceClass).skill
        allowed["share"] = _critics(slots["name"], forecast, edition) if row else [percent(skill)]
    if spread := forecast.distribution:
        allowed |= {slot: [w.translate(spelt(at, forecast.unit))] for slot, at in spread}
        allowed["p10"].append(w.translate(spelt(spread.p10, unit_of_low_end(forecast.unit))))
    return all(said in allowed.get(slot, [said]) for slot, said in slots.items())


def _critics(name: str, forecast: Forecast, edition: Edition) -> list[str]:
    """Each critic's odds on an outcome, exact or rounded."""
    place = list(edition.wording.outcomes(forecast).values()).index(name)
    odds = [draw.probabilities[place] for draw in forecast.draws if draw.role != "draw"]
    return [*map(percent, odds), *(edition.wording.odds_range(p, p).lower() for p in odds)]


def _row(s: ScenarioForecast, forecast: Forecast, fork: ForkOverlay) -> Row:
    then = forecast.earlier[-1].probabilities[s.name] if forecast.earlier else None
    before = fork.base_odds.get(s.name, then)
    odds: dict[str, Sequence[float | None]] = {
        **{column: [s.probability] for column in ("Probability", "Published", "Now", "With it")},
        "Range of the draws": [s.lowest_draw, s.highest_draw],
        "Base rate": [s.outside_view],
        "With the evidence": [s.from_evidence],
        "Without the market": [s.without_market],
        "Market": [s.market],
        "Then": [then],
        "Without the supposition": [before],
    }
    change = [] if before is None else [f"{round((s.probability - before) * 100, 2):+g}"]
    shown = {column: [percent(p) for p in own if p is not None] for column, own in odds.items()}
    return shown | {"Change, in points": change}


def _simulated_rows(state: WorldState, fork: ForkOverlay) -> dict[str, Row]:
    def shares(*values: float) -> list[str]:
        return [percent(round(value, 2)) for value in values]

    return {
        ending.scenario: {
            "Last share": shares(ending.mean),
            "Over the seeds": shares(ending.lowest, ending.highest),
            "Without the supposition": shares(fork.base_shares.get(ending.scenario, 0)),
        }
        for ending in state.endings
    }
