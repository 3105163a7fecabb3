"""Finds the quotations, figures, dates and names that a sentence has and its passages lack."""

import re
from collections.abc import Iterator

from assets.common.assertions import Assertion, Fault
from assets.common.attribution import NAME
from assets.common.numbers import currencies_in, unmatched_figures
from assets.common.periods import without_known_durations
from resources.encoders import Encoders
from resources.text.dates import dates_in_english, months_in
from resources.text.languages import has_chinese, language_of
from resources.text.subject import uses_any
from resources.text.words import is_stop_word

QUOTATION = re.compile(r"“([^“”]+)”|\"([^\"]+)\"|「([^「」]+)」")
SHARED_PREFIX = 5
_SHORT_FORMS = {"uk", "eu", "us", "un", "ceo", "mr", "ms", "mrs", "dr"}
_OMISSION = re.compile(r"…|\.\s?\.\s?\.")
_SAME_MARKS = str.maketrans('’‘“”"–—‑', "'''''---")


def without_quotations(text: str) -> str:
    return QUOTATION.sub("“”", re.sub(r"“[^“”]*(“[^“”]*”[^“”]*)+”", "“”", text))


def added_detail(assertion: Assertion, encoders: Encoders) -> Fault | None:
    """The worst detail that the sentence adds to its passages, if any."""
    faults = [
        *_misquotations(assertion),
        *_added_figures(assertion),
        *_added_months(assertion),
        *_added_names(assertion, encoders),
    ]
    return max(faults, key=lambda fault: fault.is_final, default=None)


def _further_text(assertion: Assertion) -> str:
    """The text beyond its passages from which it may take quotations, figures and dates."""
    return "" if assertion.kind == "fact" else assertion.allowed_text


def _misquotations(assertion: Assertion) -> Iterator[Fault]:
    """Finds quotations that no passage has. Marks can nest, so the outermost pair goes first."""
    texts = [text for e in assertion.excerpts for text in (e.quote, e.title, e.heading)]
    texts.append(_further_text(assertion))
    outermost = re.search(r"“(.*)”", assertion.text)
    if outermost and any(outermost[1] in text for text in texts):
        return
    for found in QUOTATION.finditer(assertion.text):
        words = found[found.lastindex or 0]
        pieces = [_folded(piece).strip(" .,;。，") for piece in _OMISSION.split(words)]
        in_order = re.compile(".*".join(map(re.escape, pieces)))
        if not any(in_order.search(_folded(text)) for text in texts):
            yield Fault(f"Its passages do not have the words “{words[:60]}”.", is_final=True)


def _added_figures(assertion: Assertion) -> Iterator[Fault]:
    """Compares figures by value. A small count in words may be the writer's own, as in "two"."""
    text, excerpts = _without_credits(assertion), assertion.excerpts
    if assertion.kind != "fact":
        text = without_known_durations(text, assertion.durations)
    years = [str(e.published.year) for e in excerpts if e.published]
    stated = [f"{e.quote} ; {e.title} ; {e.heading}" for e in excerpts]
    known = " ; ".join([*stated, *years, _further_text(assertion)])
    nearby = " ; ".join([known, *(e.with_neighbours for e in excerpts), assertion.allowed_text])
    far = unmatched_figures(text, nearby)
    for figure in unmatched_figures(text, known):
        could_be_implied = figure.is_small_word or (figure.is_date and figure not in far)
        reason = f"Its passages do not have the number {figure.value:.12g}."
        yield Fault(reason, is_final=not could_be_implied)
    spent = currencies_in(" ".join(e.quote for e in excerpts))
    if spent and (other := currencies_in(text) - spent - currencies_in(_further_text(assertion))):
        yield Fault(f"Its passages do not count in {min(other)}.", is_final=True)


def _added_months(assertion: Assertion) -> Iterator[Fault]:
    """Doubts unknown months. One may be a prediction, or may put a name to "last month"."""
    known = " ".join([*(e.with_context for e in assertion.excerpts), _further_text(assertion)])
    published = {f"{e.published:%B}" for e in assertion.excerpts if e.published}
    for month in sorted(months_in(_without_credits(assertion)) - months_in(known) - published):
        yield Fault(f"Its passages do not speak of {month}.")


def _without_credits(assertion: Assertion) -> str:
    """The sentence without the names of its sources and the days on which they were published."""
    text = dates_in_english(assertion.text)
    for excerpt in assertion.excerpts:
        text = text.replace(excerpt.origin, "") if excerpt.origin else text
        if day := excerpt.published:
            number, month = rf"\b{day.day}(?:st|nd|rd|th)?\b", rf"(?:{day:%B}|{day:%b}t?\b\.?)"
            text = re.sub(rf"{number} (?:of )?{month}|{month} {number}|{day}", "", text)
    return text


def _added_names(assertion: Assertion, encoders: Encoders) -> Iterator[Fault]:
    """Finds unknown names. Only a person's is final: a body or a place may describe a known one."""
    text, is_fact = assertion.text, assertion.kind == "fact"
    known = " ; ".join([*(e.with_context for e in assertion.excerpts), assertion.allowed_text])
    absent = [forms for forms in assertion.aliases if is_fact and not _has_any(forms, known)]
    known += " ; ".join(
        ["", *(f for forms in assertion.aliases if forms not in absent for f in forms)]
    )
    for form in (form for forms in absent for form in forms if has_chinese(form) and form in text):
        yield Fault(f"Its passages are neither by nor about {form}.", is_final=True)
    if has_chinese(known) and language_of(text) == "en":
        return  # a name that was put into Latin letters cannot be looked up
    words = _words_of(known) | _SHORT_FORMS
    other_actors = _words_of(" ".join(form for forms in absent for form in forms))
    for name in NAME.finditer(text):
        word = name[0].casefold()
        is_first = bool(re.search(r"(^|[.:!?] |[“\"])$", text[: name.start()]))
        if word in words or months_in(f"{name[0]} 1") or (is_first and is_stop_word(word)):
            continue
        if _is_variant(name[0], words, known):
            continue
        kind = _kind_of_name(name, encoders)
        if not is_first or kind in ("PER", "ORG") or word in other_actors:
            yield Fault(f"Its passages are neither by nor about {name[0]}.", is_final=kind == "PER")


def _has_any(forms: tuple[str, ...], text: str) -> bool:
    return any(form in text for form in forms)


def _is_variant(name: str, words: set[str], known: str) -> bool:
    """Whether it is the initials of a known name, or a form of one, as Israeli is of Israel."""
    if name.isupper():
        return uses_any([name], known)
    word = name.casefold()
    if len(word) == 3:
        return any(other.casefold().startswith(word) for other in NAME.findall(known))
    return any(word[:length] in words for length in (-1, -2) if len(word[:length]) >= SHARED_PREFIX)


def _kind_of_name(name: re.Match[str], encoders: Encoders) -> str | None:
    """Asks the name finder what a capitalised word names, if anything."""
    (names,) = encoders.find_names([name.string])
    return next((found.kind for found in names if found.start <= name.start() < found.end), None)


def _words_of(text: str) -> set[str]:
    return set(re.findall(r"[a-zà-ÿ]+", text.casefold()))


def _folded(text: str) -> str:
    return " ".join(text.casefold().translate(_SAME_MARKS).split())
