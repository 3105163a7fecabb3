"""The actors as some of the claims show them, with no name or title from anywhere else."""

import re
from collections.abc import Container, Mapping

from schemas.actors import Actor, ActorDossier, Cell


def actors_in(dossier: ActorDossier, texts: Mapping[str, str]) -> ActorDossier:
    """Keeps those whom these claims speak for or of. `texts` has each claim's source, in full."""
    actors = filter(None, (_as_shown_by(actor, texts) for actor in dossier.actors))
    return dossier.model_copy(update={"actors": tuple(actors)})


def without_findings_from(dossier: ActorDossier, claim_ids: Container[str]) -> ActorDossier:
    """Drops each relationship and dimension that rests on any of these claims."""

    def cleared(actor: Actor) -> Actor:
        cells = {
            name: Cell() if cell.claim_id and cell.claim_id in claim_ids else cell
            for name, cell in actor.dimensions.items()
        }
        return actor.model_copy(update={"dimensions": cells})

    ties = [t for t in dossier.relationships if not any(c in claim_ids for c in t.claim_ids)]
    actors = tuple(map(cleared, dossier.actors))
    return dossier.model_copy(update={"actors": actors, "relationships": tuple(ties)})


def _as_shown_by(actor: Actor, texts: Mapping[str, str]) -> Actor | None:
    """The actor under only those names that the texts have: the fullest may be a private one."""
    claims = {
        field: tuple(claim_id for claim_id in getattr(actor, field) if claim_id in texts)
        for field in ("own_claim_ids", "mention_claim_ids", "position_claim_ids")
    }
    text = "\n".join({texts[c] for c in (*claims["own_claim_ids"], *claims["mention_claim_ids"])})
    forms = [actor.name, *sorted(actor.aliases, key=len, reverse=True)]
    if not (known := [form for form in forms if _has_words(text, form)]):
        return None
    title = actor.title if actor.title and _has_words(text, actor.title) else None
    names = {"name": known[0], "aliases": tuple(known[1:]), "title": title}
    return actor.model_copy(update=claims | names)


def _has_words(text: str, name: str) -> bool:
    """Whether a text has each word of a name, in any order, as a byline may reverse them."""
    patterns = (rf"(?<![a-z]){re.escape(word)}(?![a-z])" for word in re.findall(r"\w+", name))
    return bool(text) and all(re.search(pattern, text, re.IGNORECASE) for pattern in patterns)
