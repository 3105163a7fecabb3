"""Matches references to an actor: their names in a text, and in a speaker's label or a byline."""

import re
from collections.abc import Iterable, Sequence

from assets.research.actors import names
from resources.text.languages import HAN, has_chinese, spaced
from schemas.actors import Identity

_LETTER = rf"[^\W{HAN}]"  # Chinese has no space around a name
MAX_WORDS_BEFORE_SUBJECT = 5  # room for a title or a date


def pattern_for(forms: Iterable[str]) -> re.Pattern[str]:
    """Matches any of these forms of a name, as whole words."""
    longest_first = sorted(forms, key=len, reverse=True)
    return re.compile(rf"(?<!{_LETTER})(?:{'|'.join(map(re.escape, longest_first))})(?!{_LETTER})")


def name_pattern(actor: Identity) -> re.Pattern[str]:
    return pattern_for([actor.name, *actor.aliases])


def subject_match(
    name: re.Pattern[str], cast: Iterable[re.Pattern[str]], sentence: str
) -> re.Match[str] | None:
    """The name's match if it stands where a subject does: early, first, and not as an owner."""
    if not (match := name.search(sentence)) or sentence.startswith(("'s", "’s"), match.end()):
        return None
    before = sentence[: match.start()]
    is_early = len(spaced(before).split()) <= MAX_WORDS_BEFORE_SUBJECT
    return match if is_early and not any(other.search(before) for other in cast) else None


def name_with_article(match: re.Match[str]) -> str:
    """The matched name as a sentence would open with it, such as "The Senate"."""
    has_article = re.search(r"\b[Tt]he $", match.string[: match.start()])
    return f"The {match[0]}" if has_article else match[0]


def speakers_in(label: str | None, cast: Sequence[Identity]) -> set[str]:
    """The ids of the actors that a speaker's label or a byline names."""
    if not label:
        return set()
    name = names.without_honorific(names.given_name_first(label))
    if named := {actor.actor_id for actor in cast if _is_label_of(name, actor)}:
        return named
    people = [actor for actor in cast if actor.kind == "person"]
    with_surname = {person.actor_id for person in people if person.name.endswith(f" {name}")}
    return with_surname if len(with_surname) == 1 else set()


def _is_label_of(label: str, actor: Identity) -> bool:
    """A person's full name may be part of a label. A surname alone could be a namesake's."""
    forms = [actor.name, *actor.aliases]
    if names.normalised(label) in map(names.normalised, forms):
        return True
    full_names = [form for form in forms if " " in form or has_chinese(form)]
    return actor.kind == "person" and any(pattern_for([form]).search(label) for form in full_names)
