"""Compares two sealed packs: their probabilities, claims, sources, actors and settings."""

from collections.abc import Iterator, Mapping
from typing import TypeVar

from assets.common.series_facts import dated
from assets.common.series_summary import SeriesSummary
from resources.storage.pack_files import PackFiles
from schemas.actors import ActorDossier
from schemas.forecast import Forecast, ScenarioForecast, percent
from schemas.quantities import spelt
from schemas.research import Source
from schemas.watching import Comparison, Shift
from schemas.wording import count

T = TypeVar("T")


def compare(before: PackFiles, after: PackFiles, names: tuple[str, str]) -> Comparison:
    packs = (before, after)
    old, new = (files.one("forecast.json", Forecast) for files in packs)
    earlier, later = ({s.name: s for s in forecast.scenarios} for forecast in (old, new))
    claims = [files.cited_claims() for files in packs]
    sources = [{s.source_id: s.title for s in p.rows("sources.jsonl", Source)} for p in packs]
    dossiers = [files.one("actors.json", ActorDossier) for files in packs]
    casts = [{actor.actor_id: actor.name for actor in one.principals} for one in dossiers]
    return Comparison(
        question=new.question,
        before=names[0],
        after=names[1],
        shifts=tuple(_shift(name, earlier.get(name), later.get(name)) for name in later | earlier),
        claims_came=tuple(_only_in(*reversed(claims)).values()),
        claims_went=tuple(_only_in(*claims).values()),
        sources_came=_only_in(*reversed(sources)),
        sources_went=_only_in(*sources),
        actors_came=tuple(_only_in(*reversed(casts)).values()),
        actors_went=tuple(_only_in(*casts).values()),
        notes=tuple(_notes(old, new)),
        series_change=_series_change(SeriesSummary.read(before), SeriesSummary.read(after)),
    )


def _series_change(old: SeriesSummary | None, new: SeriesSummary | None) -> str | None:
    """How the series differs: in its latest value, and in any value that both have."""

    def latest(summary: SeriesSummary | None) -> str:
        return dated(summary.latest, summary, summary.history.unit) if summary else "none"

    earlier, later = (dict(summary.observations) if summary else {} for summary in (old, new))
    if earlier == later:
        return None
    added = len(later.keys() - earlier.keys())
    revised = sum(earlier[day] != later[day] for day in earlier.keys() & later.keys())
    return (
        f"The series has {count(added, 'new value')} and {revised:,} revised. "
        f"Its latest was {latest(old)}, and is {latest(new)}."
    )


def _shift(name: str, old: ScenarioForecast | None, new: ScenarioForecast | None) -> Shift:
    return Shift(
        scenario=name,
        before=old and old.probability,
        after=new and new.probability,
        spread=round(max(_draw_range(s) for s in (old, new) if s), 6),
    )


def _draw_range(scenario: ScenarioForecast) -> float:
    """Returns the range of the draws and their pool, which rounding can put outside them."""
    seen = (scenario.lowest_draw, scenario.from_evidence, scenario.highest_draw)
    return max(seen) - min(seen)


def _only_in(one: Mapping[str, T], other: Mapping[str, T]) -> dict[str, T]:
    return {name: value for name, value in one.items() if name not in other}


def _notes(old: Forecast, new: Forecast) -> Iterator[str]:
    def terms(forecast: Forecast) -> dict[str, str | None]:
        priced = [s for s in forecast.scenarios if s.market is not None]
        spread, fit = forecast.distribution, forecast.calibration
        return {
            "question": forecast.question,
            "as-of date": str(forecast.as_of),
            "supposition": " ".join(forecast.conditional_on),
            "median": spelt(spread.p50, forecast.unit) if spread else None,
            "model": forecast.model,
            "market": ", ".join(f"{s.name} {percent(s.market or 0)}" for s in priced),
            "calibration": str(fit.exponent) if fit else None,
        }

    for (name, was), now in zip(terms(old).items(), terms(new).values(), strict=True):
        if was != now:
            yield f"The {name} was {was or 'none'}, and is {now or 'none'}"
