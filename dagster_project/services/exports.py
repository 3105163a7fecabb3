"""Exports a sealed revision for a client."""

from dataclasses import dataclass, replace
from datetime import UTC, datetime
from mimetypes import guess_type
from pathlib import Path
from tempfile import TemporaryDirectory

from assets.operations.later_decisions import pending_decisions, restrictions_on
from assets.operations.own_forecasts import view_to_show
from assets.publication.exports.destination import (
    SUFFIXES,
    SUITED,
    check_format,
    check_replaceable,
    target_for,
    write_whole,
)
from assets.publication.exports.formats import make_export
from assets.publication.exports.preview import Preview, preview_of
from assets.publication.verification import open_verified
from dagster_project.services.defaults import home_of
from resources.config import Config, load_config
from resources.storage.key_folder import KeyFolder, find_revision
from resources.storage.pack_files import PackFiles
from schemas import pack
from schemas.analyst import Analyst, paragraphs_of
from schemas.base import sha256
from schemas.intake import Language
from schemas.keys import is_fork
from schemas.ledgers import is_private
from schemas.publication import ExportRecord
from schemas.research import Passage, Source
from schemas.stops import BadInput, Refusal


@dataclass(frozen=True)
class ExportRequest:
    name: str  # KEY or KEY:r2
    form: str
    out: str | None = None
    language: Language | None = None
    include_private: bool = False
    force: bool = False
    only_preview: bool = False


@dataclass(frozen=True)
class ExportResult:
    key: str
    revision: int
    out: Path | None  # None for a preview
    preview: Preview
    pending: list[str]


@dataclass(frozen=True)
class Download:
    name: str
    media_type: str
    content: bytes


def download(
    name: str,
    form: str,
    language: Language | None = None,
    include_private: bool = False,
    force: bool = False,
    suffix: str | None = None,
    config: Config | None = None,
) -> Download:
    """An export as one file's bytes, for a caller who cannot name a path."""
    key_folder, revision = find_revision(home_of(config), name)
    stem = f"{key_folder.key}-r{revision}" + (f"-{language}" if language else "")
    check_format(form)
    if suffix not in (None, *SUITED[form]):
        suited = ", ".join(SUITED[form])
        raise BadInput(f"The format {form} cannot be that kind of file.", f"Give one of {suited}.")
    file = stem + SUFFIXES[form].removesuffix(SUITED[form][0]) + (suffix or SUITED[form][0])
    with TemporaryDirectory() as scratch:
        out, name = Path(scratch, file), f"{key_folder.key}:r{revision}"
        export(ExportRequest(name, form, str(out), language, include_private, force), config)
        return Download(file, guess_type(file)[0] or "application/octet-stream", out.read_bytes())


def export(request: ExportRequest, config: Config | None = None) -> ExportResult:
    """Writes what a client may see of a sealed revision, or only previews that."""
    config = config or load_config()
    home = home_of(config)
    key_folder, revision = find_revision(home, request.name)
    language = f"-{request.language}" if request.language else ""
    target = target_for(request.form, request.out, f"{key_folder.key}-r{revision}{language}")
    whole, receipt = open_verified(key_folder.pack(revision))
    pending = pending_decisions(key_folder)
    exports = home.ledger.exports
    if not (request.force or request.only_preview):
        _refuse_if_pending(pending, key_folder)
        check_replaceable(target, {row.sha256 for row in exports.rows()})
    sources = whole.rows("sources.jsonl", Source)
    restrictions = restrictions_on(whole, key_folder, revision)
    restrictions = replace(restrictions, include_private=request.include_private)
    suffix = target.suffix.lower()
    analyst = _analyst_of(key_folder, config)
    made = make_export(
        whole, restrictions, analyst, receipt, request.form, suffix, request.language
    )
    private = private_source_ids(whole) | restrictions.private_sources
    preview = preview_of(made, private, len(sources))
    if request.only_preview:
        return ExportResult(key_folder.key, revision, None, preview, pending)
    write_whole(target, made.content)
    data = made.content if isinstance(made.content, bytes) else made.content[pack.RECEIPT]
    exports.append(
        ExportRecord(
            key=key_folder.key,
            revision=revision,
            format=request.form,
            includes_private=request.include_private,
            sha256=sha256(data),
            exported_at=datetime.now(UTC),
        )
    )
    return ExportResult(key_folder.key, revision, target, preview, pending)


def private_source_ids(whole: PackFiles) -> set[str]:
    """The pack's sources that are private, or that have a private passage in the evidence."""
    sources = {source.source_id: source for source in whole.rows("sources.jsonl", Source)}
    passages = whole.rows("evidence.jsonl", Passage)
    confided = {p.source_id for p in passages if is_private(p.quote, sources[p.source_id])}
    return confided | {name for name, source in sources.items() if source.is_private}


def _analyst_of(key_folder: KeyFolder, config: Config) -> Analyst:
    return Analyst(
        name=" ".join(paragraphs_of(config.analyst)) or None,
        firm=" ".join(paragraphs_of(config.firm)) or None,
        view=view_to_show(key_folder.key, key_folder.home.ledger),
        disclaimer=paragraphs_of(config.disclaimer),
    )


def _refuse_if_pending(pending: list[str], key_folder: KeyFolder) -> None:
    if not pending:
        return
    if not key_folder.is_registered:
        apply = "Ask the question again"
    elif is_fork(key_folder.key):
        apply = "Run its base and fork it again"
    else:
        apply = f"Use `run({key_folder.key})`"
    raise Refusal(
        f"A decision is pending: since {key_folder.key} was sealed, {'; '.join(pending)}.",
        f"{apply}, or give `force` to export the old probabilities without that evidence.",
    )
