"""Checks a pack's files against their schemas and each other. The audit and `verify` share it."""

import json
import math
from collections.abc import Iterator, Mapping
from functools import cache
from itertools import chain
from typing import Any

from assets.common.probabilities import publishable
from resources.storage.pack_files import PackFiles
from resources.text.plain import plain
from schemas import pack
from schemas.actors import ActorDossier
from schemas.base import Record, sha256
from schemas.forecast import Forecast, odds_of
from schemas.intake import Question
from schemas.research import Passage, Source
from schemas.synthesis import FINAL_REPORT, ResearchReport


def schema_problems(files: PackFiles, contracts: Mapping[str, type[Record]]) -> list[str]:
    problems = []
    for path, contract in contracts.items():
        if path in pack.OPTIONAL and path not in files.contents:
            continue
        try:
            errors = chain.from_iterable(map(_validator(contract).iter_errors, files.values(path)))
            if error := next(errors, None):
                problems.append(f"{path} breaks its schema: {error.message[:200]}.")
        except KeyError:
            problems.append(f"{path} is missing.")
        except ValueError:
            problems.append(f"{path} is not valid JSON.")
    return problems


def evidence_problems(files: PackFiles) -> list[str]:
    """Follows every link from claims down to the bytes of the sources."""
    return [*_source_problems(files), *_quote_problems(files), *_claim_problems(files)]


def judged_problems(files: PackFiles) -> list[str]:
    """Checks that the dossier and the research report are the very bytes that were judged."""
    texts = {
        pack.DOSSIER: files.one("actors.json", ActorDossier).text,
        FINAL_REPORT: files.one("research-report.json", ResearchReport).text,
    }
    return [
        f"{path} is not the text that was audited."
        for path, digest in texts.items()
        if sha256(files.contents.get(path, b"")) != digest
    ]


def forecast_problems(files: PackFiles) -> list[str]:
    question, forecast = files.one("question.json", Question), files.one("forecast.json", Forecast)
    odds = {scenario.name: scenario.probability for scenario in forecast.scenarios}
    spread = forecast.distribution
    terms = (question.text, question.kind, question.as_of, question.resolves or forecast.resolves)
    faults = {
        "its question or dates are not those in question.json": terms
        != (forecast.question, forecast.kind, forecast.as_of, forecast.resolves),
        "a probability does not follow from the steps to it": any(
            (not forecast.market_weight and s.probability != s.without_market)
            or (not forecast.calibration and s.without_market != s.from_evidence)
            for s in forecast.scenarios
        ),
        "its scenarios are not the question's options": question.options not in ((), tuple(odds)),
        "a range is not that of its draws": any(
            not s.lowest_draw <= odds <= s.highest_draw
            for draw in forecast.draws
            for s, odds in zip(forecast.scenarios, draw.probabilities, strict=True)
        ),
        "its probabilities do not sum to one": not math.isclose(sum(odds.values()), 1),
        "its bands disagree with its distribution": spread
        and publishable(spread.bands(forecast.edges)) != tuple(odds.values()),
        "a yes/no forecast disagrees with its scenarios": any(
            odds_of(binary, forecast.scenarios) != binary.probability
            for binary in forecast.binary_forecasts
        ),
    }
    return [f"In forecast.json, {fault}." for fault, found in faults.items() if found]


def _source_problems(files: PackFiles) -> Iterator[str]:
    as_of = files.one("question.json", Question).as_of
    for source in files.rows("sources.jsonl", Source):
        if sha256(files.contents.get(source.text_path, b"")) != source.sha256:
            yield f"{source.text_path} does not have the hash that sources.jsonl gives it."
        if source.published and source.published > as_of:
            yield f"In sources.jsonl, {source.source_id} is later than the as-of date."


def _quote_problems(files: PackFiles) -> Iterator[str]:
    paths = {source.source_id: source.text_path for source in files.rows("sources.jsonl", Source)}
    for passage in files.rows("evidence.jsonl", Passage):
        text = files.text(paths.get(passage.source_id, ""))
        if text[passage.start : passage.end] != passage.quote:
            yield f"In evidence.jsonl, {passage.evidence_id} is not an exact quote."


def _claim_problems(files: PackFiles) -> Iterator[str]:
    quotes = {p.evidence_id: plain(p.quote) for p in files.rows("evidence.jsonl", Passage)}
    for claim_id, claim in files.accepted_claims().items():
        if not quotes.keys() >= set(claim.evidence_ids):
            yield f"In claims.jsonl, {claim_id} cites a passage that is not in the evidence."
        elif claim.verbatim and claim.text != quotes[claim.evidence_ids[0]]:
            yield f"In claims.jsonl, {claim_id} is marked as a quote but differs from its passage."


@cache
def _validator(contract: type[Record]) -> Any:
    from jsonschema import Draft202012Validator

    schema = json.loads(pack.schema_path(contract).read_bytes())
    return Draft202012Validator(schema, format_checker=Draft202012Validator.FORMAT_CHECKER)
