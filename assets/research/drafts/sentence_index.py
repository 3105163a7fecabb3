"""The sentences of the documents, and the few that come nearest to a statement."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from assets.common.terms import terms_of
from resources.documents.folders import ReadDocument
from resources.encoders import Encoders
from resources.text.plain import plain
from resources.text.sentences import sentences_of
from schemas.draft_audit import Quoted

SHORTLISTED = 12
NEAREST = 5
LONGEST = 1_000
# A line is wrapped if it is long and unfinished, or if the next goes on in lower case.
_WRAP = r"(?:(?<=[^\n]{40}[^\n.!?:|])\n(?![ \t]*(?:\n|[#|>]|[-*+•] |\d+[.)] ))|\n(?=[ \t]*[a-z]))"
_BLOCK = re.compile(rf"#[^\n]*|[^\n]+(?:{_WRAP}[^\n]+)*")


@dataclass(frozen=True)
class Sentence:
    quoted: Quoted
    text: str
    terms: frozenset[str]
    place: int


class SentenceIndex:
    def __init__(self, documents: Iterable[ReadDocument]) -> None:
        self.sentences: list[Sentence] = []
        self.terms_in: dict[str, frozenset[str]] = {}
        self._places: dict[str, list[int]] = defaultdict(list)
        for document, text in documents:
            about = " ".join(filter(None, [document.title, document.author, document.publisher]))
            self.terms_in[document.name] = terms_of(f"{about} {document.published or ''} {text}")
            for start, end in all_sentences(text):
                quoted = Quoted(source=document.name, start=start, end=end, quote=text[start:end])
                words = plain(quoted.quote)[:LONGEST]
                self.sentences.append(Sentence(quoted, words, terms_of(words), len(self.sentences)))
                for term in self.sentences[-1].terms:
                    self._places[term].append(len(self.sentences) - 1)

    def nearest(self, statement: str, encoders: Encoders) -> list[tuple[Sentence, float]]:
        """By rare words first, and then by the reranker, with its score."""
        shared: Counter[int] = Counter()
        for term in sorted(terms_of(statement)):
            places = self._places.get(term, ())
            rarity = math.log(1 + len(self.sentences) / (len(places) or 1))
            shared.update(dict.fromkeys(places, round(100 * rarity)))
        likely = [self.sentences[place] for place, _ in shared.most_common(SHORTLISTED)]
        ranked = zip(likely, encoders.rank(statement, [s.text for s in likely]), strict=True)
        return sorted(ranked, key=lambda pair: -pair[1])[:NEAREST]

    def around(self, sentence: Sentence) -> list[Sentence]:
        near = self.sentences[max(sentence.place - 1, 0) : sentence.place + 2]
        return [other for other in near if other.quoted.source == sentence.quoted.source]


def all_sentences(text: str) -> Iterator[tuple[int, int]]:
    """All of the text, so also a last piece with no full stop."""
    for block in _BLOCK.finditer(text):
        position = block.start()
        for sentence in filter(str.strip, sentences_of(block[0])):
            start = text.index(sentence, position)
            if text[position:start].strip():
                yield position, start
            position = start + len(sentence)
            yield start, position
        if text[position : block.end()].strip():
            yield position, block.end()
