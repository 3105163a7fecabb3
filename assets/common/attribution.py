"""Splits a sentence into whom it credits and what they said, which alone a model checks."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from assets.common.assertions import Excerpt
from resources.text import chinese_names
from resources.text.dates import MONTH, dates_in_english, months_in
from resources.text.languages import has_chinese

NAME = re.compile(r"(?<![A-Za-zÀ-ÿ])[A-ZÀ-Þ][A-Za-zÀ-ÿ]+")
_NO_NAME = {"The", "He", "She", "It", "They", "Several", "Some", "Most", "Many", "Mr", "Ms", "Dr"}
# These find where a credit ends. With any other verb, the NLI model reads the whole sentence.
_SAYS = (
    r"(?:said|says|wrote|writes|told|argue[sd]|note[sd]|warn(?:s|ed)|state[sd]|add(?:s|ed)"
    r"|report(?:s|ed)|observe[sd]|stresse[sd]|acknowledge[sd]|point(?:s|ed) out|announce[sd]"
    r"|confirm(?:s|ed)|signal(?:s|l?ed)|indicate[sd]|believes|conclude[sd]|found)"
)
_WHEN = re.compile(
    rf"\b(?:[Ii]n|[Oo]n) (?:early |mid-|late )?(?:\d\d? )?{MONTH}(?: \d\d?\b)?(?:,? \d{{4}})?,? ?"
    r"|[在于]?(?:\d{4} ?年 ?)?\d\d? ?月(?: ?\d\d? ?日)?，?"
)
_OPENING_PHRASE = re.compile(r"(?:\w+ ){0,2}\w+, |\w{1,4}，")  # such as "By contrast, "
_ATTRIBUTION = re.compile(
    rf"(?:According to (?P<cited>[^,“]{{2,80}}),"
    rf"|(?P<said>[^,“]{{2,80}}?) (?:also )?{_SAYS}(?: that\b|[,:])?) "
    rf"|据?(?P<chinese>[^，。“]{{2,60}}?) ?(?:{chinese_names.SAYS}|报道)[，：]"
)
_FIRST_PERSON = {"he": "I", "she": "I", "his": "my", "her": "my", "him": "me"}


class AttributedWords(NamedTuple):
    """Words, and the passages that must entail them. With none, the speaker is wrong."""

    words: str
    excerpts: list[Excerpt]


def attributed_words(sentence: str, excerpts: Sequence[Excerpt]) -> Iterator[AttributedWords]:
    """Gives the words once for each named speaker, so that nobody is given another's."""
    bare = _without_its_date(sentence, excerpts)
    told = next((p for p in excerpts if p.origin and bare.startswith(p.origin)), None)
    masked = bare.replace(told.origin, "_" * len(told.origin), 1) if told else bare
    who, said = _split(bare, _ATTRIBUTION.match(masked))
    who = who or credited_in(bare)[0]  # an opening phrase stays among the words to be checked
    named = speakers_named(who or bare, excerpts)
    if named:
        yield from (AttributedWords(_in_first_person(said, own), own) for own in named)
    elif theirs := [excerpt for excerpt in excerpts if who and _is_of(who, excerpt.credited_names)]:
        yield AttributedWords(said, theirs)
    elif set(NAME.findall(who)) - _NO_NAME or has_chinese(who):
        yield AttributedWords(
            bare, [excerpt for excerpt in excerpts if _reports(who, excerpt.quote)]
        )
    else:
        yield AttributedWords(bare, list(excerpts))


def credited_in(sentence: str) -> tuple[str, str]:
    """Whom the sentence credits, if anybody, and what it says."""
    opening = _OPENING_PHRASE.match(sentence)
    for start in (0, opening.end()) if opening else (0,):
        when = _WHEN.match(sentence, start)
        bare = sentence[when.end() if when else start :]
        if credit := _ATTRIBUTION.match(bare):
            return _split(bare, credit)
    return "", sentence


def _split(sentence: str, credit: re.Match[str] | None) -> tuple[str, str]:
    who = sentence[slice(*credit.span(credit.lastgroup or 0))].strip() if credit else ""
    said = sentence[credit.end() :] if credit else sentence
    return who, said[:1].upper() + said[1:]


def _without_its_date(sentence: str, excerpts: Sequence[Excerpt]) -> str:
    """Removes the source's own date, which code has checked and its passage does not state."""
    own = {f"{excerpt.published:%B}" for excerpt in excerpts if excerpt.published}
    own -= months_in(" ".join(excerpt.quote for excerpt in excerpts))

    def dropped(when: re.Match[str]) -> str:
        return "" if months_in(dates_in_english(when[0])) & own else when[0]

    before, mark, quoted = sentence.partition("“")
    return _WHEN.sub(dropped, before).replace(" .", ".") + mark + quoted


def speakers_named(text: str, excerpts: Sequence[Excerpt]) -> list[list[Excerpt]]:
    """The passages of each speaker whose surname is in the text."""
    by_speaker: dict[str, list[Excerpt]] = {}
    for excerpt in excerpts:
        if (speaker := excerpt.speaker) and speaker.split()[-1] in text:
            by_speaker.setdefault(speaker, []).append(excerpt)
    return list(by_speaker.values())


def _is_of(who: str, credited_names: str) -> bool:
    names = set(NAME.findall(who)) - _NO_NAME
    return who in credited_names or bool(names and names <= set(NAME.findall(credited_names)))


def _reports(who: str, passage: str) -> bool:
    """Whether the passage has them speak. The NLI model gives words to anybody who is named."""
    if has_chinese(who):
        return who[-2:] in passage
    if has_chinese(passage):
        return True  # a name that was put into Latin letters cannot be looked up
    name = re.escape(NAME.findall(who)[-1])
    before = rf"{name}\b(?:\)|, [^,]*,)?(?:(?: \w+){{0,3}}? {_SAYS}| \w+ that)\b"
    after = rf"(?:{_SAYS}|ccording to)(?: \S+){{0,3}} {name}[,.]"
    return bool(re.search(f"{before}|{after}", passage))


def _in_first_person(text: str, theirs: list[Excerpt]) -> str:
    """Rewords "he said" as "I", where that is how the passage has it."""
    if has_chinese(text) or not re.search(r"\b(I|[Mm]y)\b", " ".join(p.quote for p in theirs)):
        return text
    name = "|".join(NAME.findall(theirs[0].origin)) or "I"
    text = re.sub(rf"^(?:(?:{name}) (?:[A-Z]\. )?)+", "I ", text)
    pronouns = re.compile(rf"\b({'|'.join(_FIRST_PERSON)})\b(?![^“]*”)", re.IGNORECASE)
    return pronouns.sub(lambda found: _FIRST_PERSON[found[0].lower()], text)
