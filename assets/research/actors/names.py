"""Finds the names of people and bodies, and works out which of them mean the same one."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from resources.encoders import Name
from resources.text.languages import HAN
from schemas.actors import ActorKind

MIN_CONFIDENCE = 0.8
_KINDS: dict[str, ActorKind] = {"PER": "person", "ORG": "organization"}
_NO_PART_OF_A_NAME = {"the", "of", "and", "for", "inc", "corp", "ltd", "plc", "llc", "co", "s"}
_KINDS_OF_BODY = {"party", "group", "company", "corporation", "holdings"}
_GENERATIONS = {"jr", "sr", "ii", "iii"}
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
    """A lone common noun after "the", such as "the Board", names no one by itself."""
    return [
        Mention(name, _KINDS[found.kind])
        for found in _joined(text, names)
        if found.kind in _KINDS and found.confidence >= MIN_CONFIDENCE
        if len(name := re.sub(r"['’]s?$", "", text[found.start : found.end]).strip(" .,'’")) > 1
        if not (name.istitle() and " " not in name and text[: found.start].lower().endswith("the "))
    ]


def given_name_first(byline: str) -> str:
    return re.sub(r"^([\w'’-]+), (\w+(?: [A-Z]\.)?)$", r"\2 \1", byline)


def without_honorific(label: str) -> str:
    return re.sub(
        r"^(Mrs?|Ms|Dr|Prof|Sen|Rep|Sir|Chair\w*|President|Senator|Minister)\.? ", "", label
    )


def authors_in(byline: str, names: list[Name]) -> dict[Mention, str | None]:
    """Each author, with the title that the byline gives a sole one."""
    people = [found for found in _joined(byline, names) if found.kind == "PER"]
    if re.fullmatch(f"[{HAN}]{{2,3}}", byline) and not names:  # too short for a body's name
        return {Mention(byline, "person"): None}
    if not people:
        return {Mention(byline, "organization"): None}
    title = byline[: people[0].start].strip(" ,") or _after_comma(byline[people[0].end :])
    return {
        Mention(byline[person.start : person.end], "person"): (len(people) == 1 and title) or None
        for person in people
    }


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
    """The name finder breaks a name at the full stop after an initial."""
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
    """Each mention's fullest form. A short one that could mean several is left out."""
    uses = Counter(mentions)
    fullest_first = sorted(uses, key=lambda m: (-len(_words(m.name)), -len(m.name), -uses[m], m))
    merged: dict[Mention, Mention] = {}
    for mention in fullest_first:
        matches = [
            full for full in dict.fromkeys(merged.values()) if _shortens(mention, full, uses)
        ]
        if len(matches) <= 1 and _words(mention.name):
            merged[mention] = matches[0] if matches else mention
    return merged


def _shortens(short: Mention, full: Mention, uses: Counter[Mention]) -> bool:
    few, many = _words(short.name), _words(full.name)
    if short.kind == full.kind == "organization" and re.match(f"[{HAN}]{{4}}", short.name):
        return short.name in full.name  # a place or a legal form is often left off
    if full.kind == "person" and len(few) > 1:
        return _is_same_person(short.name, full.name)
    if few == many or not few:
        return bool(few)
    if full.kind == "person":  # a family name comes first in some languages
        return few[0] in (many[0], [word for word in many if word not in _GENERATIONS][-1])
    if len(few) > 1 or few[0] != many[0]:
        return acronym(full.name) == short.name
    # A first word that is used far more than the whole name is the parent, not a short form.
    return set(many[1:]) <= _KINDS_OF_BODY or uses[short] <= 2 * uses[full]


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
    """Without middle initials, articles and company suffixes."""
    words = [word for word in re.findall(r"\w+", name.casefold()) if word not in _NO_PART_OF_A_NAME]
    return [
        word for index, word in enumerate(words) if len(word) > 1 or index in (0, len(words) - 1)
    ]
