"""Checks that a sentence says only what its passages do: by code, then by the NLI model."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date

from assets.common.numbers import currencies_in, figures_allowed_by, figures_in
from assets.common.support import Case, overreach
from assets.publication.grounding.attribution import NAME, attributed_words
from assets.publication.grounding.cited_passages import CitedPassage, cited_passages_in
from resources.encoders import Encoders
from resources.llm.chat import Chat
from resources.storage.pack_files import PackFiles
from resources.text.dates import dates_in_english, months_in
from resources.text.languages import has_chinese, language_of
from resources.text.sentences import sentences_of
from resources.text.words import is_stop_word, stems
from schemas.actors import ActorDossier
from schemas.intake import Question
from schemas.synthesis import Statement

ENTAILED = 0.5
QUOTATION = re.compile(r"“([^“”]+)”|\"([^\"]+)\"|「([^「」]+)」")
_SHORT_FORMS = {"uk", "eu", "us", "un", "ceo", "mr", "ms", "dr"}
_CONDITION = re.compile(r"\b(if|unless|until|provided that)\b|^Should \w|如果|除非|一旦", re.I)
_KEEPS_A_CONDITION = re.compile(
    r"\b(if|unless|until|provided|should|before|once|when|without|as long as|depend\w*"
    r"|condition\w*)\b|如果?|若|除非|一旦|前|取决于|只要|只有",
    re.IGNORECASE,
)


def without_quotations(text: str) -> str:
    return QUOTATION.sub("“”", re.sub(r"“[^“”]*(“[^“”]*”[^“”]*)+”", "“”", text))


@dataclass(frozen=True)
class Checker:
    passages: Mapping[str, CitedPassage]
    question: Question
    dossier: ActorDossier
    encoders: Encoders

    @classmethod
    def of(cls, files: PackFiles, encoders: Encoders) -> "Checker":
        question = files.one("question.json", Question)
        return cls(
            cited_passages_in(files), question, files.one("actors.json", ActorDossier), encoders
        )

    def passages_of(self, claim_ids: Iterable[str]) -> list[CitedPassage]:
        return [self.passages[claim_id] for claim_id in claim_ids if claim_id in self.passages]

    def faults(self, statements: Sequence[Statement]) -> list[str | None]:
        """For each statement, why its passages do not support it, or None if they do."""
        found = {
            s: self.added_detail(s.text, s.claim_ids) or self._overreach(s) for s in statements
        }
        tests = {s: list(self._entailment_tests(s)) for s, fault in found.items() if not fault}
        pairs = [pair for own in tests.values() for test in own for pair in test]
        odds = dict(zip(pairs, self.encoders.support(pairs), strict=True))
        for statement, own in tests.items():
            if not all(own):
                found[statement] = "Its passages give those words to nobody of that name."
            elif any(max(odds[pair] for pair in test) < ENTAILED for test in own):
                found[statement] = "A separate model did not find it in its passages."
        return [found[statement] for statement in statements]

    def reviewed(
        self, statements: Sequence[Statement], chat: Chat
    ) -> list[tuple[Statement, str | None]]:
        """Each statement and its fault, once a capable model has ruled on what is in doubt."""
        return list(zip(statements, self.faults(statements), strict=True))

    def added_detail(self, text: str, claim_ids: Sequence[str]) -> str | None:
        """Names a quotation, number, date or name in the text that none of its passages has."""
        passages = self.passages_of(claim_ids)
        quotes = " ".join(cited.quote for cited in passages)
        days = [cited.claim.published for cited in passages if cited.claim.published]
        if invented := next(_misquotations(text, passages), None):
            return f"Its passages do not have the words “{invented[:60]}”."
        credit = " ".join(cited.credited_names for cited in passages)
        bare = _without_days(dates_in_english(text), days)
        for cited in passages:
            bare = bare.replace(cited.claim.origin, "")
        if figures := figures_in(bare) - figures_allowed_by(quotes) - {day.year for day in days}:
            return f"Its passages do not have the number {min(figures):.12g}."
        if months := months_in(bare) - months_in(quotes) - {f"{day:%B}" for day in days}:
            return f"Its passages do not speak of {min(months)}."
        if (spent := currencies_in(quotes)) and (other := currencies_in(bare) - spent):
            return f"Its passages do not count in {min(other)}."
        if unknown := next(self._unknown_names(text, f"{quotes} {credit}", passages), None):
            return f"Its passages are neither by nor about {unknown}."
        return None

    def _unknown_names(self, text: str, known: str, passages: list[CitedPassage]) -> Iterator[str]:
        """Finds names that the passages do not have. An actor may go by any of their aliases."""
        sources = {cited.source for cited in passages}
        nearby = " ".join(p.quote for p in self.passages.values() if p.source in sources)
        words = _words_of(f"{known} {self.question.with_options}") | _SHORT_FORMS
        others: set[str] = set()
        for actor in self.dossier.actors:
            forms = (actor.name, *actor.aliases)
            if any(form in known for form in forms):
                words |= _words_of(" ".join([*forms, actor.title or ""]))
            else:
                others |= _words_of(" ".join(forms))
                yield from (form for form in forms if has_chinese(form) and form in text)
        if has_chinese(known) and language_of(text) == "en":
            return  # a name that was put into Latin letters cannot be looked up
        words |= _words_of(nearby) - others
        for name in NAME.finditer(text):
            opens, word = re.search(r"(^|[.:!?] |[“\"])$", text[: name.start()]), name[0].casefold()
            is_short_for = not opens and len(word) == 3 and any(w.startswith(word) for w in words)
            if word in words or is_short_for or months_in(f"{name[0]} 1"):
                continue
            if not opens or (not is_stop_word(word) and (word in others or self._is_a_name(name))):
                yield name[0]

    def _is_a_name(self, opening: re.Match[str]) -> bool:
        """Asks the name finder about a sentence's first word, whose capital proves nothing."""
        (names,) = self.encoders.find_names([opening.string])
        return any(name.start == opening.start() and name.kind == "PER" for name in names)

    def _overreach(self, statement: Statement) -> str | None:
        """Says how a statement is stronger than its passages, such as by dropping a condition."""
        quotes = " ".join(cited.quote for cited in self.passages_of(statement.claim_ids))
        if language_of(quotes) != language_of(statement.text):
            is_conditional = all(map(_CONDITION.search, sentences_of(quotes)))
        elif fault := overreach(Case(without_quotations(statement.text), quotes)):
            return fault.reason
        else:
            is_conditional = bool(_CONDITION.search(_nearest(quotes, statement.text)))
        if is_conditional and not _KEEPS_A_CONDITION.search(statement.text):
            return "It drops a condition that its passage has."
        return None

    def _entailment_tests(self, statement: Statement) -> Iterator[list[tuple[str, str]]]:
        """For each thing said, the (premise, hypothesis) pairs of which one must be entailed."""
        passages = self.passages_of(statement.claim_ids)
        whole = attributed_words(statement.text, passages)
        if all(any(_is_quoted(said, cited.quote) for cited in own) for said, own in whole):
            return
        for sentence in _sentences(statement.text):
            for said, own in attributed_words(sentence, passages):
                quotes = [cited.quote for cited in own]
                premises = [" ".join(quotes), *(_nearest(quote, said) for quote in quotes)]
                if any(p.claim.origin.split()[-1] in said for p in own):
                    premises.append(" ".join(f"{p.claim.origin} said: {p.quote}" for p in own))
                yield [(premise, said) for premise in dict.fromkeys(premises) if premise]


def _misquotations(text: str, passages: list[CitedPassage]) -> Iterator[str]:
    """Finds quotations that no passage has. Marks can nest, so the outermost pair goes first."""
    outermost = re.search(r"“(.*)”", text)
    if outermost and any(outermost[1] in cited.quote for cited in passages):
        return
    for found in QUOTATION.finditer(text):
        words = found[found.lastindex or 0].rstrip(".,。，")
        if not any(_folded(words) in _folded(cited.quote) for cited in passages):
            yield words


def _without_days(text: str, days: list[date]) -> str:
    for day in days:
        text = re.sub(rf"\b{day.day} {day:%B}|{day:%B} {day.day}\b", "", text)
    return text


def _words_of(text: str) -> set[str]:
    return set(re.findall(r"[a-zà-ÿ]+", text.casefold()))


def _folded(text: str) -> str:
    return text.casefold().replace("’", "'").replace("‘", "'")


def _is_quoted(said: str, quote: str) -> bool:
    """Whether it only quotes whole sentences. Part of one could leave out a "not"."""
    if not (found := re.fullmatch(r"“(.*)”[.。]?", said)):
        return False
    return found[1] == quote or set(sentences_of(found[1])) <= set(sentences_of(quote))


def _sentences(text: str) -> list[str]:
    """Splits a text into sentences, keeping a last piece that has no full stop."""
    found = sentences_of(text)
    rest = text.rpartition(found[-1])[2].strip()
    return [*found, rest] if rest else found


def _nearest(quote: str, said: str) -> str:
    return max(sentences_of(quote), key=lambda sentence: len(stems(sentence) & stems(said)))
