"""A client's pack: the report, the passages and sources that it cites, and what `verify` needs.

Every file and field is named here, so what a pack gains later stays home until it is added.
"""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any, TypeVar

from assets.publication.client.redaction import client_inputs
from assets.publication.client.restrictions import Restrictions
from assets.publication.layout.assembly import report_files
from assets.publication.layout.inputs import ReportInputs
from assets.publication.receipts import seal_files
from resources.storage.pack_files import PackFiles
from schemas import pack
from schemas.actors import ActorDossier
from schemas.analyst import Analyst
from schemas.base import Record, content_id, digest_of, json_lines, sha256
from schemas.prose import Translation
from schemas.publication import FreezeReceipt, RunManifest
from schemas.research import Passage
from schemas.series import Baseline, Series
from schemas.world import WorldState

R = TypeVar("R", bound=Record)

FIELDS = {
    "Question": "text kind options as_of resolves criteria settled_by span thresholds unit "
    "condition first_asked",
    "Forecast": "question kind conditional_on as_of resolves resolution_source model small_model "
    "scenarios binary_forecasts distribution edges unit calibration market_weight draws leans "
    "drivers earlier settled is_prior baseline",
    "History": "name source unit frequency days values credit url is_private is_revised",
    "Target": "statistic first last condition",
    "Projection": "percentiles yes fan weights record step",
    "Draw": "model role probabilities distribution claim_ids decisive",
    "ReferenceClass": "probabilities cases skill",
    "MarketSnapshot": "was_searched matches",
    "ForkOverlay": "events changes base_revision base_odds base_shares",
    "Source": "source_id title url snapshot_url publisher author published text_path is_private "
    "is_declared_public",
    "Passage": "evidence_id source_id start end page quote speaker key_question_id is_ocr",
    "Claim": "claim_id text evidence_ids key_question_id verbatim kind origin published",
    "Actor": "name aliases kind title tier own_claim_ids mention_claim_ids",
    "Prose": "language sections signposts branching interviews glossary",
    "RunManifest": "query mode started_at finished_at provider_config artifact_paths",
}


def client_files(
    whole: PackFiles, restrictions: Restrictions, analyst: Analyst | None = None
) -> PackFiles:
    """The client's pack of a sealed pack, not yet sealed itself."""
    inputs = client_inputs(whole, restrictions)
    manifest = whole.one("run_manifest.json", RunManifest)
    files = _report_records(inputs) | _evidence_records(inputs) | _series_records(inputs)
    if analyst and analyst != Analyst():
        inputs = replace(inputs, analyst=analyst)
        files[pack.ANALYST] = analyst.to_bytes()
    files["run_manifest.json"] = _allowed(manifest, assumptions=inputs.plan.assumptions).to_bytes()
    return PackFiles(files | report_files(inputs, files))


def seal_for_client(files: PackFiles, whole: FreezeReceipt) -> dict[str, bytes]:
    """Gives a client's pack a seal of its own, which names the seal of the whole pack."""
    digest = digest_of({path: sha256(data) for path, data in files.contents.items()})
    return seal_files(
        files.contents, whole.key, whole.revision, digest, whole.sealed_at, "client", whole.seal
    )


def _allowed(record: R, **others: Any) -> R:
    """Copies a record with only the fields that FIELDS lists, and `others`."""
    names = FIELDS[type(record).__name__].split()
    return type(record)(**{name: getattr(record, name) for name in names} | others)


def _report_records(inputs: ReportInputs) -> dict[str, bytes]:
    original, *translations = map(_allowed, inputs.proses)
    draws = tuple(map(_allowed, inputs.forecast.draws))
    forecast = _allowed(inputs.forecast, draws=draws, rationale=original.rationale)
    endings = inputs.simulation.world.endings if inputs.simulation else ()
    fork = _allowed(inputs.fork, base_shares=inputs.fork.base_shares if endings else {})
    return {
        "question.json": _allowed(inputs.question).to_bytes(),
        "forecast.json": forecast.to_bytes(),
        "reference-class.json": _allowed(inputs.reference_class).to_bytes(),
        "markets.json": _allowed(inputs.markets).to_bytes(),
        "fork.json": fork.to_bytes(),
        "simulation/world-state.json": WorldState(endings=endings).to_bytes(),
        "disclosures.jsonl": json_lines(inputs.disclosures),
        pack.PROSE: original.to_bytes(),
        pack.TRANSLATION: Translation(prose=next(iter(translations), None)).to_bytes(),
    }


def _series_records(inputs: ReportInputs) -> dict[str, bytes]:
    """The values that the report draws on. Of a series that is withheld, only what was asked."""
    if not inputs.target:
        return {}
    target = _allowed(inputs.target)
    if not (summary := inputs.summary):
        return {pack.BASELINE: Baseline(target=target).to_bytes()}
    return {
        pack.SERIES: Series(history=_allowed(summary.abridged())).to_bytes(),
        pack.BASELINE: Baseline(target=target, projection=_allowed(summary.projection)).to_bytes(),
    }


def _evidence_records(inputs: ReportInputs) -> dict[str, bytes]:
    passages = [cited.as_quotation() for cited in inputs.passages.values()]
    quoted = list(dict.fromkeys(cited.passage for cited in passages))
    texts = {
        source: _blanked_around(p for p in quoted if p.source_id == source.source_id)
        for source in dict.fromkeys(cited.source for cited in passages)
    }
    # An actor's usual id is a hash of their fullest name, which may be a private one.
    actors = [_allowed(a, actor_id=content_id("act", a.name)) for a in inputs.dossier.actors]
    dossier = ActorDossier(actors=actors, relationships=(), text=sha256(b""), scorecards=())
    return {source.text_path: text for source, text in texts.items()} | {
        "sources.jsonl": json_lines(_allowed(s, sha256=sha256(text)) for s, text in texts.items()),
        "evidence.jsonl": json_lines(map(_allowed, quoted)),
        "claims.jsonl": json_lines(_allowed(cited.claim) for cited in passages),
        "actors.json": dossier.to_bytes(),
    }


def _blanked_around(passages: Iterable[Passage]) -> bytes:
    """A source's text with all but these passages blanked, so that every offset still holds."""
    text = ""
    for passage in sorted(passages, key=lambda passage: passage.start):
        text = text.ljust(passage.start, "\n")
        text += passage.quote[len(text) - passage.start :]
    return text.encode()
