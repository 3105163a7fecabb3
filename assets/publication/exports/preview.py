"""What an export discloses, for the analyst to read before sending it."""

from datetime import date

from assets.common.markdown import CITATION, escape
from assets.publication.exports.formats import Export
from assets.publication.grounding.grounds import grounds_in
from assets.publication.layout.editions import POSTS, editions_of
from assets.publication.stored_disclosures import disclosures_in
from resources.storage.pack_files import PackFiles
from schemas.actors import ActorDossier
from schemas.base import Record
from schemas.research import Source


class DisclosedSource(Record):
    source_id: str
    title: str
    author: str | None
    publisher: str | None
    url: str | None
    published: date | None
    is_private: bool
    passages: tuple[str, ...]


class Preview(Record):
    sources: tuple[DisclosedSource, ...]
    actors: tuple[str, ...]
    has_simulated_posts: bool
    notes: tuple[str, ...]
    files: tuple[str, ...]
    private_sources_withheld: int
    other_sources_withheld: int


def preview_of(export: Export, client: PackFiles, private_ids: set[str], admitted: int) -> Preview:
    """`private_ids` and `admitted` are of the whole pack's sources."""
    grounds, shown = grounds_in(client), export.markdown
    cited = [grounds[claim_id] for claim_id in dict.fromkeys(CITATION.findall(shown))]
    sources = tuple(
        DisclosedSource(
            **source.model_dump(include=DisclosedSource.model_fields.keys() - {"is_private"}),
            is_private=any(g.is_private for g in cited if g.source == source),
            passages=tuple(dict.fromkeys(g.quote for g in cited if g.source == source)),
        )
        for source in client.rows("sources.jsonl", Source)
        if any(ground.source == source for ground in cited)
    )
    wordings = [edition.wording for edition in editions_of(client).values()]
    notes = [w.note(n) for w in wordings for n in disclosures_in(client)]
    actors = client.one("actors.json", ActorDossier).actors
    private = len(private_ids - {source.source_id for source in sources})
    return Preview(
        sources=sources,
        actors=tuple(a.name for a in actors if export.files or escape(a.name) in shown),
        has_simulated_posts=any(f"## {w.label(POSTS)}" in shown for w in wordings),
        notes=tuple(note for note in notes if escape(note) in shown),
        files=export.files,
        private_sources_withheld=private,
        other_sources_withheld=admitted - len(sources) - private,
    )
