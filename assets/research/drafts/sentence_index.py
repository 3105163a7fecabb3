"""An index of the documents' sentences, to find those most relevant to a statement."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from assets.common.assertions import Excerpt
from assets.common.attribution import NAME
from assets.common.terms import terms_of
from resources.documents.folders import ReadDocument
from resources.encoders import Encoders
from resources.text.plain import plain
from resources.text.sentences import sentences_of
from schemas.draft_audit import Quoted

SHORTLISTED = 12
NEAREST = 5
MAX_CHARACTERS = 1_000
# A line is wrapped if it is long and unfinished, or if the next goes on in lower case.
_WRAP = r"(?:(?<=[^\n]{40}[^\n.!?:|])\n(?![ \t]*(?:\n|[#|>]|[-*+•] |\d+[.)] ))|\n(?=[ \t]*[a-z]))"
_BLOCK = re.compile(rf"#[^\n]*|[^\n]+(?:{_WRAP}[^\n]+)*")


@dataclass(frozen=True)
class Sentence:
    quoted: Quoted
    text: str
    terms: frozenset[str]
    position: int
    excerpt: Excerpt


class SentenceIndex:
    def __init__(self, documents: Iterable[ReadDocument]) -> None:
        self.sentences: list[Sentence] = []
        self.names_in: dict[str, str] = {}
        self._postings: dict[str, list[int]] = defaultdict(list)
        for document, text in documents:
            self.names_in[document.name] = " ".join(dict.fromkeys(NAME.findall(text)))
            spans = list(all_sentences(text))
            wordings = ["", *(plain(text[start:end])[:MAX_CHARACTERS] for start, end in spans), ""]
            for number, (start, end) in enumerate(spans):
                quoted = Quoted(source=document.name, start=start, end=end, quote=text[start:end])
                before, words, after = wordings[number : number + 3]
                excerpt = Excerpt(
                    quote=words,
                    origin=document.author or document.publisher or "",
                    speaker=document.author,
                    title=document.title,
                    publisher=document.publisher or "",
                    published=document.published,
                    before=before,
                    after=after,
                )
                position = len(self.sentences)
                self.sentences.append(Sentence(quoted, words, terms_of(words), position, excerpt))
                for term in self.sentences[-1].terms:
                    self._postings[term].append(len(self.sentences) - 1)

    def nearest(self, statement: str, encoders: Encoders) -> list[tuple[Sentence, float]]:
        """Shortlists sentences by the rare terms that they share, then reranks and scores them."""
        scores: Counter[int] = Counter()
        for term in sorted(terms_of(statement)):
            positions = self._postings.get(term, ())
            idf = math.log(1 + len(self.sentences) / (len(positions) or 1))
            scores.update(dict.fromkeys(positions, round(100 * idf)))
        shortlist = [self.sentences[position] for position, _ in scores.most_common(SHORTLISTED)]
        ranked = zip(shortlist, encoders.rank(statement, [s.text for s in shortlist]), strict=True)
        return sorted(ranked, key=lambda pair: -pair[1])[:NEAREST]

    def around(self, sentence: Sentence) -> list[Sentence]:
        """The sentence and its neighbours in the same document."""
        near = self.sentences[max(sentence.position - 1, 0) : sentence.position + 2]
        return [other for other in near if other.quoted.source == sentence.quoted.source]


def all_sentences(text: str) -> Iterator[tuple[int, int]]:
    """The start and end of each sentence, including any last piece with no full stop."""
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
