"""Whether a sentence says only what its passages do: first by code, then by a separate model."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property

from resources.models.readers import Readers
from resources.models.support import Case, overreach
from resources.pack_files import PackFiles
from resources.text import chinese_names
from resources.text.amounts import dates_in_english
from resources.text.figures import figures_allowed_by, figures_in, months_in
from resources.text.languages import has_chinese, language_of
from resources.text.plain import plain
from resources.text.sentences import sentences_of
from resources.text.words import stems
from schemas.actors import ActorDossier
from schemas.intake import Question
from schemas.research import Claim, Passage, Source
from schemas.synthesis import Statement

ENTAILED = 0.5
QUOTATION = re.compile(r"“([^“”]+)”|\"([^\"]+)\"|「([^「」]+)」")
_NAME = re.compile(r"(?<![A-Za-z])[A-Z][A-Za-zÀ-ÿ]+")
_SAYS = (
    r"(?:said|says|wrote|writes|argue[sd]|note[sd]|warn(?:s|ed)|state[sd]|add(?:s|ed)"
    r"|report(?:s|ed)|observe[sd]|stresse[sd]|acknowledge[sd]|point(?:s|ed) out|announce[sd])"
)
_WHEN = r"(?:[Ii]n|[Oo]n) (?:early |mid-|late )?(?:\d\d? )?[A-Z][a-z]+(?: \d\d?\b)?(?:,? \d{4})?"
_ATTRIBUTION = re.compile(
    rf"(?:{_WHEN},? )?(?:According to (?P<cited>[^,“]{{2,80}}),"
    rf"|(?P<said>[^,“]{{2,80}}?) (?:also )?{_SAYS}(?: {_WHEN})?(?: that\b|[,:])?"
    rf"|(?P<label>[^,:“]{{2,120}}):(?= “)) "
    rf"|据?(?P<chinese>[^，。“]{{2,60}}?)(?:[在于]?[\d年月日 ]{{2,14}})?"
    rf"(?:{chinese_names.SAYS}|报道)[，：]"
)
_OPENERS = {"According", "In", "On", "The", "A", "An", "He", "She", "It", "They", "Several", "Some"}
_FIRST_PERSON = {"he": "I", "she": "I", "his": "my", "her": "my", "him": "me"}


@dataclass(frozen=True)
class Ground:
    """An accepted claim, with the passage and the source under it."""

    claim: Claim
    passage: Passage
    source: Source

    @cached_property
    def quote(self) -> str:
        return plain(self.passage.quote)

    @property
    def teller(self) -> str:
        """The names that a sentence may give as its source."""
        own = "" if self.passage.speaker else f"{self.source.publisher or ''} {self.source.title}"
        return f"{self.claim.origin} {own}"


def grounds_of(
    claims: Iterable[Claim], passages: Iterable[Passage], sources: Iterable[Source]
) -> dict[str, Ground]:
    quoted, by_id = {p.evidence_id: p for p in passages}, {s.source_id: s for s in sources}
    return {
        claim.claim_id: Ground(claim, passage, by_id[passage.source_id])
        for claim in claims
        if (passage := quoted.get(claim.evidence_ids[0]))
    }


def grounds_in(files: PackFiles) -> dict[str, Ground]:
    return grounds_of(
        files.accepted_claims().values(),
        files.rows("evidence.jsonl", Passage),
        files.rows("sources.jsonl", Source),
    )


def without_quotations(text: str) -> str:
    return QUOTATION.sub("“”", re.sub(r"“[^“”]*(“[^“”]*”[^“”]*)+”", "“”", text))


@dataclass(frozen=True)
class Checker:
    grounds: Mapping[str, Ground]
    question: Question
    dossier: ActorDossier
    readers: Readers

    @classmethod
    def of(cls, files: PackFiles, readers: Readers) -> "Checker":
        question = files.one("question.json", Question)
        return cls(grounds_in(files), question, files.one("actors.json", ActorDossier), readers)

    def cited(self, claim_ids: Iterable[str]) -> list[Ground]:
        return [self.grounds[claim_id] for claim_id in claim_ids if claim_id in self.grounds]

    def faults(self, statements: Sequence[Statement]) -> list[str | None]:
        """For each, why it may not stand."""
        found = {s: self.addition(s.text, s.claim_ids) or self._reach(s) for s in statements}
        tests = {s: list(self._tests(s)) for s, fault in found.items() if not fault}
        pairs = [pair for own in tests.values() for test in own for pair in test]
        odds = dict(zip(pairs, self.readers.support(pairs), strict=True))
        for statement, own in tests.items():
            if any(max(odds[pair] for pair in test) < ENTAILED for test in own):
                found[statement] = "A separate model did not find it in its passages."
        return [found[statement] for statement in statements]

    def addition(self, text: str, claim_ids: Sequence[str]) -> str | None:
        """A quotation, number, date or name that none of its passages has."""
        cited = self.cited(claim_ids)
        quotes = " ".join(ground.quote for ground in cited)
        days = [ground.claim.published for ground in cited if ground.claim.published]
        if invented := next(_misquotations(text, cited), None):
            return f"Its passages do not have the words “{invented[:60]}”."
        credit = " ".join(ground.teller for ground in cited)
        bare = _without_days(dates_in_english(text), days)
        for ground in cited:
            bare = bare.replace(ground.claim.origin, "")
        if figures := figures_in(bare) - figures_allowed_by(quotes) - {day.year for day in days}:
            return f"Its passages do not have the number {min(figures):.12g}."
        if months := months_in(bare) - months_in(quotes) - {f"{day:%B}" for day in days}:
            return f"Its passages do not speak of {min(months)}."
        if stranger := next(self._strangers(text, f"{quotes} {credit}"), None):
            return f"Its passages are neither by nor about {stranger}."
        return None

    def _strangers(self, text: str, known: str) -> Iterator[str]:
        """An actor may be named in any of their forms, and so may what the question names."""
        words = set(re.findall(r"[a-zà-ÿ]+", f"{known} {self.question.with_options}".casefold()))
        everyone: set[str] = set()
        for actor in self.dossier.actors:
            forms = (actor.name, *actor.aliases)
            own = set(_NAME.findall(" ".join([*forms, actor.title or ""]).title()))
            everyone |= set(_NAME.findall(actor.name)) if actor.kind == "person" else set()
            if any(form in known for form in forms):
                words |= {word.casefold() for word in own}
            else:
                yield from (form for form in forms if has_chinese(form) and form in text)
        told = _ATTRIBUTION.match(text)
        everyone |= set(_NAME.findall(told[0])[:1]) - _OPENERS if told else set()
        if has_chinese(known) and language_of(text) == "en":
            return  # a name that was put into Latin letters cannot be looked up
        for name in _NAME.finditer(text):
            opens = re.search(r"(^|[.:!?] |[“\"])$", text[: name.start()])
            is_name = (not opens or name[0] in everyone) and not months_in(name[0])
            if is_name and name[0].casefold() not in words:
                yield name[0]

    def _reach(self, statement: Statement) -> str | None:
        quotes = " ".join(self.grounds[claim_id].quote for claim_id in statement.claim_ids)
        if language_of(quotes) != language_of(statement.text):
            return None
        fault = overreach(Case(without_quotations(statement.text), quotes))
        return fault.reason if fault else None

    def _tests(self, statement: Statement) -> Iterator[list[tuple[str, str]]]:
        """For each sentence, the premises and hypotheses of which one pair must hold."""
        cited = self.cited(statement.claim_ids)
        whole, speakers = _attributed(statement.text, cited)
        if any(_is_whole_sentences(whole, ground.quote) for ground in speakers):
            return
        for sentence in _sentences(statement.text):
            said, speakers = _attributed(sentence, cited)
            is_cut = said != sentence
            if not any(
                months_in(ground.quote) for ground in speakers
            ):  # so it is the source's date
                said = re.sub(rf"^{_WHEN}, ", "", said)
            hypothesis = _in_first_person(said, speakers) if language_of(said) == "en" else said
            quotes = [ground.quote for ground in speakers]
            premises = [" ".join(quotes), *(_nearest(quote, said) for quote in quotes)]
            pairs = [(premise, hypothesis) for premise in premises]
            if not is_cut:
                told = " ".join(f"{ground.claim.origin} said: {ground.quote}" for ground in cited)
                pairs.append((told, sentence))
            yield list(dict.fromkeys(pairs))


def _misquotations(text: str, cited: list[Ground]) -> Iterator[str]:
    """A passage may have quotation marks of its own, so the outermost pair is tried first."""
    outermost = re.search(r"“(.*)”", text)
    if outermost and any(outermost[1] in ground.quote for ground in cited):
        return
    for found in QUOTATION.finditer(text):
        words = found[found.lastindex or 0].rstrip(".,。，")
        if not any(words in ground.quote for ground in cited):
            yield words


def _without_days(text: str, days: list[date]) -> str:
    for day in days:
        text = re.sub(rf"\b{day.day} {day:%B}|{day:%B} {day.day}\b", "", text)
    return text


def _attributed(sentence: str, cited: list[Ground]) -> tuple[str, list[Ground]]:
    """What is said, and the passages of whoever says it. The model checks that part alone."""
    found = _ATTRIBUTION.match(sentence)
    who = found[found.lastgroup or 0].strip() if found else ""
    names = set(_NAME.findall(who)) - {"The"}
    theirs = [
        ground
        for ground in cited
        if (who and (who in ground.teller or ground.claim.origin in who))
        or (names and names <= set(_NAME.findall(ground.teller)))
    ]
    if not (found and theirs):
        return sentence, cited
    said = sentence[found.end() :]
    return said[:1].upper() + said[1:], theirs


def _in_first_person(text: str, speakers: list[Ground]) -> str:
    """As the speaker would have put it, since that is how the passage has it."""
    if len({ground.claim.origin for ground in speakers}) > 1 or not speakers[0].passage.speaker:
        return text
    if not re.search(r"\b(I|[Mm]y)\b", " ".join(ground.quote for ground in speakers)):
        return text
    name = "|".join(_NAME.findall(speakers[0].claim.origin)) or "I"
    text = re.sub(rf"^(?:(?:{name}) (?:[A-Z]\. )?)+", "I ", text)
    return re.sub(
        rf"\b({'|'.join(_FIRST_PERSON)})\b", lambda m: _FIRST_PERSON[m[0].lower()], text, flags=re.I
    )


def _is_whole_sentences(said: str, quote: str) -> bool:
    """Part of a sentence proves nothing: it could leave out a "not"."""
    if not (found := re.fullmatch(r"“(.*)”[.。]?", said)):
        return False
    return found[1] == quote or set(sentences_of(found[1])) <= set(sentences_of(quote))


def _sentences(text: str) -> list[str]:
    """With any last piece that has no full stop."""
    found = sentences_of(text)
    rest = text.rpartition(found[-1])[2].strip()
    return [*found, rest] if rest else found


def _nearest(quote: str, said: str) -> str:
    return max(sentences_of(quote), key=lambda sentence: len(stems(sentence) & stems(said)))
