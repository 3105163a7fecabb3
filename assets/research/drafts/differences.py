"""Finds the words in which a statement and its source differ."""

import re
from difflib import SequenceMatcher

from assets.common.assertions import Excerpt
from assets.common.numbers import AMOUNT, unmatched_figures
from assets.common.phrasing import is_negated
from assets.common.terms import terms_of
from schemas.draft_audit import Difference

MAX_SOURCE_WORDS = 5
MAX_SWAPPED_WORDS = 2
_WORD = re.compile(rf"(?:{AMOUNT.pattern})%?|[\u3400-\u9fff]|\w+(?:['’]\w+)?")


def differences(statement: str, clause: str, excerpt: Excerpt) -> list[Difference]:
    """Aligns one clause of the statement with the source, and gives the parts that do not match.

    A paraphrase differs in many ways, so a swap of a word or two is shown alone if there is one.
    """
    source = excerpt.quote
    ours, theirs = _words(clause), _words(source)
    offset, known = statement.index(clause), terms_of(f"{source} {excerpt.origin}")
    our_keys, their_keys = ([_key(word[0]) for word in words] for words in (ours, theirs))
    alignment = SequenceMatcher(None, our_keys, their_keys, autojunk=False)
    swapped: list[Difference] = []
    changed: list[Difference] = []
    reordered: list[Difference] = []
    for tag, first, last, start, end in alignment.get_opcodes():
        own, other = ours[first:last], theirs[start:end]
        other = other[-MAX_SOURCE_WORDS:] if first == 0 else other[:MAX_SOURCE_WORDS]
        if tag == "equal":
            continue
        if not own and is_negated(_text(other, source)):  # mark the word that lost its "not"
            own, other = ours[first : first + 1], theirs[start : end + 1][-MAX_SOURCE_WORDS:]
        if not own:
            continue
        words, instead = _text(own, clause), _text(other, source)
        span = {"start": offset + own[0].start(), "end": offset + own[-1].end()}
        difference = Difference(draft=words, source=instead, **span)
        is_new = terms_of(words) - known or is_negated(words) != is_negated(instead)
        is_short = bool(other) and max(last - first, end - start) <= MAX_SWAPPED_WORDS
        is_swap = is_short and (is_new or not terms_of(words))  # "above" and "below" are not terms
        if is_swap or (unmatched_figures(words, instead) and unmatched_figures(instead, words)):
            swapped.append(difference)
        else:
            (changed if is_new else reordered).append(difference)
    return swapped or changed or reordered


def _words(text: str) -> list[re.Match[str]]:
    """The words that carry meaning. Articles and the like would align by chance."""
    return [w for w in _WORD.finditer(text) if w[0].casefold() not in ("a", "an", "the", "of")]


def _key(word: str) -> tuple[str, ...]:
    currency = re.findall("[$€£¥]", word)
    return (*currency, *sorted(terms_of(word) or [word.casefold()]))


def _text(words: list[re.Match[str]], text: str) -> str:
    return text[words[0].start() : words[-1].end()] if words else ""
