"""Finds the names of people and organizations, and merges those that refer to the same one."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from resources.encoders import Name
from resources.text.languages import HAN
from schemas.actors import ActorKind
from schemas.base import content_id

MIN_CONFIDENCE = 0.8
_KINDS: dict[str, ActorKind] = {"PER": "person", "ORG": "organization"}
_IGNORED_WORDS = {"the", "of", "and", "for", "inc", "corp", "ltd", "plc", "llc", "co", "s"}
_ORGANIZATION_WORDS = {"party", "group", "company", "corporation", "holdings"}
_GENERATIONS = {"jr", "sr", "ii", "iii"}
_HONORIFIC = re.compile(r"^(Mrs?|Ms|Dr|Prof|Sen|Rep|Sir|Chair\w*|President|Senator|Minister)\.? ")
_CAPITALISED_WORDS = re.compile(r"(?: [A-Z][\w.]*)+")
_NICKNAMES = {
    "bill": "william",
    "bob": "robert",
    "jim": "james",
    "joe": "joseph",
    "kate": "katherine",
    "liz": "elizabeth",
    "mike": "michael",
    "tom": "thomas",
    "tony": "anthony",
}


class Mention(NamedTuple):
    name: str
    kind: ActorKind


def mentions_in(text: str, names: list[Name]) -> list[Mention]:
    """The people and organizations among the names. A lone noun like "the Board" names no one."""
    found = names_of_kinds(text, names, _KINDS)
    return [mention for mention in found if not is_lone_noun(mention.name, text)]


def names_of_kinds(text: str, names: list[Name], kinds: dict[str, ActorKind]) -> list[Mention]:
    """The confident names with one of these tags, without a possessive ending."""
    return [
        Mention(name, kinds[found.kind])
        for found in _joined(text, names)
        if found.kind in kinds and found.confidence >= MIN_CONFIDENCE
        if len(name := re.sub(r"['’]s?$", "", text[found.start : found.end]).strip(" .,'‘’")) > 1
    ]


def is_lone_noun(name: str, text: str) -> bool:
    return name.istitle() and " " not in name and f"the {name.lower()}" in text.lower()


def title_openings(tagged: Iterable[tuple[str, list[Name]]]) -> set[str]:
    """The tagged organizations that only ever open a longer name, and not a person's job title.

    The name finder takes "Acme Field Service" for one in "Acme Field Service Bulletin 12".
    """
    opening, whole = set[str](), set[str]()
    for text, names in tagged:
        for name in (name for name in _joined(text, names) if name.kind == "ORG"):
            rest = _CAPITALISED_WORDS.match(text, name.end)
            is_opening = rest and not any(
                other.kind == "PER" and name.end <= other.start < rest.end() for other in names
            )
            (opening if is_opening else whole).add(text[name.start : name.end])
    return opening - whole


def actor_id(name: str, kind: ActorKind) -> str:
    return content_id("act", kind, normalised(name))


def given_name_first(byline: str) -> str:
    return re.sub(r"^([\w'’-]+), (\w+(?: [A-Z]\.)?)$", r"\2 \1", byline)


def without_honorific(label: str) -> str:
    return _HONORIFIC.sub("", label)


def authors_in(byline: str, names: list[Name]) -> dict[Mention, str | None]:
    """The authors that a byline names. A sole author comes with their job title."""
    people = [found for found in _joined(byline, names) if found.kind == "PER"]
    if re.fullmatch(f"[{HAN}]{{2,3}}", byline) and not names:  # too short for an organization
        return {Mention(byline, "person"): None}
    if not people:
        return {Mention(byline, "organization"): None}
    title = byline[: people[0].start].strip(" ,") or _after_comma(byline[people[0].end :])
    authors = [Mention(byline[person.start : person.end], "person") for person in people]
    return dict.fromkeys(authors, title if title and len(people) == 1 else None)


def _after_comma(rest: str) -> str:
    return rest.strip(" ,.()") if rest.lstrip().startswith((",", "(")) else ""


def spelt_out(mentions: Iterable[Mention], texts: list[str]) -> list[Mention]:
    """The full names that the texts give for acronyms, as in "Office of Fair Trading (OFT)"."""
    found = []
    for short in {mention.name for mention in mentions if mention.name.isupper()}:
        words = r"[a-z]+ (?:(?:of|and|for|the) )*".join(map(re.escape, short))
        definition = re.compile(rf"\b({words}[a-z]+) \({re.escape(short)}\)")
        if match := next(filter(None, map(definition.search, texts)), None):
            found.append(Mention(match[1], "organization"))
    return found


def _joined(text: str, names: list[Name]) -> list[Name]:
    """Rejoins the names that the name finder splits, such as at the full stop after an initial."""
    joined: list[Name] = []
    for name in names:
        last = joined[-1] if joined else None
        if last and last.kind == name.kind and _continues(text, last, name):
            joined[-1] = last._replace(end=name.end)
        else:
            joined.append(name)
    return joined


def _continues(text: str, last: Name, name: Name) -> bool:
    between = text[last.end : name.start]
    after_initial = re.search(r"\b[A-Z]\.?$", text[last.start : last.end])
    return not between or bool(after_initial and not between.strip(" ."))


def merge(mentions: Iterable[Mention]) -> dict[Mention, Mention]:
    """Maps each mention to its fullest form. An ambiguous short form is left out."""
    counts = Counter(mentions)
    by_length = sorted(counts, key=lambda m: (-len(_words(m.name)), -len(m.name), -counts[m], m))
    merged: dict[Mention, Mention] = {}
    for mention in by_length:
        matches = [f for f in dict.fromkeys(merged.values()) if _is_short_for(mention, f, counts)]
        if len(matches) <= 1 and _words(mention.name):
            merged[mention] = matches[0] if matches else mention
    return merged


def _is_short_for(short: Mention, full: Mention, counts: Counter[Mention]) -> bool:
    short_words, full_words = _words(short.name), _words(full.name)
    if short.kind == full.kind == "organization" and re.match(f"[{HAN}]{{4}}", short.name):
        return short.name in full.name  # a place or a legal form is often left off
    if full.kind == "person" and len(short_words) > 1:
        return _is_same_person(short.name, full.name)
    if short_words == full_words or not short_words:
        return bool(short_words)
    if full.kind == "person":  # a family name comes first in some languages
        last = [word for word in full_words if word not in _GENERATIONS][-1]
        return short_words[0] in (full_words[0], last)
    if len(short_words) > 1 or short_words[0] != full_words[0]:
        return acronym(full.name) == short.name
    # A first word that is used far more than the whole name is the parent, not a short form.
    return set(full_words[1:]) <= _ORGANIZATION_WORDS or counts[short] <= 2 * counts[full]


def _is_same_person(one: str, other: str) -> bool:
    (first, *rest), (other_first, *other_rest) = _words(one), _words(other)
    short, long = sorted([first, other_first], key=len)
    is_clipped = long.startswith(short) and (len(short) == 1 or len(long) - len(short) > 2)
    initials = {tuple(re.findall(r"(?<= )[A-Z]\b", name)) for name in (one, other)} - {()}
    same_given_name = short == long or is_clipped or _NICKNAMES.get(short) == long
    return rest[-1:] == other_rest[-1:] and same_given_name and len(initials) <= 1


def acronym(name: str) -> str:
    return "".join(word[0] for word in _words(name)).upper()


def normalised(name: str) -> str:
    return " ".join(re.findall(r"\w+", name.casefold()))


def _words(name: str) -> list[str]:
    """A name's words, without middle initials, articles and company suffixes."""
    if re.fullmatch(r"([A-Z]\.)+[A-Z]\.?", name):  # "O.F.T." is "OFT"
        name = name.replace(".", "")
    words = [word for word in normalised(name).split() if word not in _IGNORED_WORDS]
    return [word for n, word in enumerate(words) if len(word) > 1 or n in (0, len(words) - 1)]
