"""Parses what a sentence asks of a number: a threshold, a statistic, and when.

A yes/no sentence is a subject, a verb, one comparison and a tail. Words that this grammar does not
account for are handed on or refused, and never dropped.
"""

import re
from dataclasses import dataclass, replace
from datetime import date
from typing import Literal

from assets.common.chinese_terms import terms_in_english
from assets.common.deadlines import normalise
from assets.common.numbers import DIGITS, MONEY, SCALE, SCALE_LETTER
from assets.common.windows import EARLIER_VALUE, Times, read_times
from resources.text.languages import has_chinese
from resources.web.addresses import without_addresses
from schemas.series import Comparison, Statistic

# "Be" gives a level, "move" and "stay" give a path, and "pass" (exceed, close above) gives either.
Verb = Literal["be", "pass", "move", "stay"]
Quantifier = Literal["any", "every"]
OPPOSITE: dict[Comparison, Comparison] = {">": "<=", ">=": "<", "<": ">=", "<=": ">"}


class UnclearTerms(ValueError):
    """The sentence has no one reading. The message is a clause that says why."""


@dataclass(frozen=True)
class Threshold:
    comparison: Comparison | None  # None for "reach", whose direction depends on the last value
    amount: str
    is_negated: bool = False


@dataclass(frozen=True)
class Terms:
    times: Times
    subject: str = ""  # with anything in brackets
    verb: Verb | None = None
    threshold: Threshold | None = None
    tail: str = ""
    statistic: Statistic | None = None  # that the verb names, or a condition
    quantifier: Quantifier | None = None
    step: str | None = None  # the "month" of "in any month"
    remarks: str = ""  # what the criteria say in passing


def _one_of(patterns: dict[str, Comparison]) -> str:
    return "|".join(f"(?:{pattern})" for pattern in patterns)


_MORE, _LESS = "(?:more|higher|greater|larger)", "(?:less|lower|fewer|smaller)"
_BEFORE_AMOUNT: dict[str, Comparison] = {
    rf">=|≥|at least|at or (?:above|over)|no {_LESS} than|{_MORE} than or equal to"
    rf"|equal to or (?:above|{_MORE} than)|(?:reach|meet|match|equal)(?:e?s)? or exceeds?": ">=",
    rf"<=|≤|at most|at or (?:below|under)|no {_MORE} than|{_LESS} than or equal to"
    rf"|equal to or (?:below|{_LESS} than)": "<=",
    rf">|above|over|{_MORE} than|in excess of|exceeds?|tops?|surpass(?:es)?": ">",
    rf"<|below|under|beneath|{_LESS} than": "<",
}
_AFTER_AMOUNT: dict[str, Comparison] = {f"{_MORE}|above|over": ">=", f"{_LESS}|below|under": "<="}
_AMOUNT = (
    rf"(?:[-−+]|minus )?(?:{MONEY}|(?-i:USD|EUR|GBP|CNY) ?)?[-−]?(?:{DIGITS}|\.\d+|zero\b)"
    rf"(?:[ -]?{SCALE}| ?{SCALE_LETTER})?"
    r"(?: ?(?:%|美元|欧元|英镑"
    r"|(?:per ?cent|bps?|basis points|dollars|euros|pounds|USD|EUR|GBP)\b))?"
)
_COMPARISON = re.compile(
    rf"(?<![a-z])(?:(?P<before>{_one_of(_BEFORE_AMOUNT)})|(?P<reach>(?:reach|hit|touch)(?:e?s)?)"
    r"|(?P<past>past|through|beyond)|(?P<to>to)|(?:at )?(?<![\d.,$€£¥−-]))"
    rf" ?(?P<amount>{_AMOUNT}|{EARLIER_VALUE})"
    rf"(?:(?P<unit>(?: ?(?!or\b)[^\d\s]+){{0,3}}?) or (?P<after>{_one_of(_AFTER_AMOUNT)})\b)?",
    re.I,
)
_UP = "rise|climb|jump|surge|soar|spike|rally|rallies|increase|grow|rebound|recover"
_DOWN = "fall|drop|dip|slip|sink|slide|decline|decrease|plunge|tumble|crash|shrink"
_VERBS: dict[str, tuple[Verb, Statistic | None]] = {
    r"(?:there )?(?:be|is|are)(?: worth| priced| reported)?": ("be", None),
    r"stand|comes? in|print|cost": ("be", None),
    r"close|trade|settle": ("pass", None),
    r"end|finish|ends? up": ("be", "last"),
    r"average": ("be", "mean"),
    r"total|adds? up to|sums? to": ("be", "sum"),
    r"peak": ("be", "highest"),
    r"bottom|bottoms? out": ("be", "lowest"),
    r"stay|remain|hold|keep": ("stay", None),
    rf"{_UP}|{_DOWN}|go|get|move|break|cross|reach|hit|touch": ("move", None),
}
_VERB = rf"\b(?P<verb>{'|'.join(_VERBS)})(?:e?s)?(?: back)?(?P<join> at| to)?"
_ENDS_IN_A_VERB = re.compile(rf"{_VERB} ?$", re.I)
_ENDS_IN_A_NEGATION = re.compile(r"\b(?:(?:does |do )?not|fails? to|never)(?: still)? ?$", re.I)
_UNREAD_LOGIC = re.compile(
    r"\b(?:no|not|never|nor|neither|fails?|avoids?|without|stops?|ceases?|unless|or|either"
    r"|both|if|while|when|after|before|until|than|between|within|consecutive|straight|row|twice"
    r"|times|again|first time|higher|lower|above|below|more|less|apart|assuming|given|provided"
    r"|minus|plus|versus|vs)\b|n't\b",
    re.I,
)
# A subject is a noun phrase: it has no clause of its own, and no adverb before the verb.
_AROUND_A_SUBJECT = re.compile(r"^(?:.*[:.] )?(?:will|is|are|does|do) | will$| going to$", re.I)
_NO_NOUN_PHRASE = re.compile(
    r"\b(?:will|would|is|are|that|to be)\b|\b(?:first|almost|often|[a-z]+(?<!pp)ly)$"
)
_PERFECT = re.compile(
    r"\bha(?:ve|s) (?:(rise|fall|go)[ne]{1,2}|(hit)|(reach|touch|exceed|climb|surpass)ed"
    r"|(close|trade|settle|average)d|(drop|dip|top)ped)\b"
)
_QUANTIFIERS: dict[Quantifier, re.Pattern[str]] = {
    "any": re.compile(
        r"\b(?:at (?:any|some) (?:time|point|stage)|any ?time|ever|(?:at least|even) once"
        r"|(?:[oi]n |for )?any (?:single |one |trading )?(?P<step>day|week|month|quarter)"
        r"(?: of)?)\b",
        re.I,
    ),
    "every": re.compile(
        r"\b(?:at all times|always|continuously|(?=throughout)|for (?:the whole|all) of"
        r"|(?:[oi]n |for )?(?:every|each) (?:single |trading )?(?P<step>day|week|month|quarter)"
        r"(?: of)?)\b",
        re.I,
    ),
}
_OPENING = re.compile(
    r"^\W*(?:what (?:is|are) the (?:\w+ )?(?:odds|chances?|probability|likelihood)(?: that)?"
    r"|how likely is it that)",
    re.I,
)
_SOURCE = re.compile(
    r"\b(?:according to|as (?:first )?(?:reported|published|measured) (?:by|in)|per the)\b"
    r"(?: (?!(?:be|will|and|or|if)\b)[^\s\d,?]+){1,5}?(?= ?(?:[,?.]|$))",
    re.I,
)
_ASKS_A_NUMBER = re.compile(
    r"(?P<first>.*?)\b(?P<how>(?<!by )how (?:many|much|high|low)|what|where)\b(?P<thing>.*?)"
    rf"(?:\bwill be (?=the )|\b(?:is|are) |'s |\bwill (?P<subject>.*?) ?{_VERB}$)(?P<rest>.*)"
    r"|(?P<statement>.*) be what",
    re.I,
)
_STATISTIC_NAMES: dict[str, Statistic] = {
    **dict.fromkeys(("last", "value"), "last"),
    **dict.fromkeys(("highest", "max", "maximum"), "highest"),
    **dict.fromkeys(("lowest", "min", "minimum"), "lowest"),
    **dict.fromkeys(("mean", "average"), "mean"),
    **dict.fromkeys(("sum", "total"), "sum"),
}
_CONDITION = re.compile(
    rf"(?P<statistic>{'|'.join(_STATISTIC_NAMES)})\b"
    rf"(?: ?(?P<comparison>[<>]=?|[≤≥]) ?(?P<amount>{_AMOUNT}(?:e[-+]?\d\d?)?))?(?P<time> .*)?",
    re.I,
)


def parse_condition(text: str, today: date) -> Terms:
    """Parses terms that are given outright, as in "highest >= 100" or "mean in March 2025"."""
    found = _CONDITION.fullmatch(normalise(text, today))
    if not found:
        raise UnclearTerms("it does not start with a statistic and a comparison")
    times = read_times(found["time"] or "", today)
    if times.doubt or times.compared_with or times.rest.strip(" ,"):
        raise UnclearTerms(f"“{found['time'].strip()}” is not one day or period")
    threshold = None
    if found["comparison"]:
        threshold = Threshold(_look_up(found["comparison"], _BEFORE_AMOUNT), _amount(found))
    statistic = _STATISTIC_NAMES[found["statistic"].lower()]
    return Terms(times, threshold=threshold, statistic=statistic)


def plain(text: str, today: date) -> str:
    """The text with one spelling of each mark, and with its Chinese grammar in English."""
    text = normalise(without_addresses(text), today)
    return terms_in_english(text) if has_chinese(text) else text


def parse_terms(text: str, today: date, is_yes_no: bool) -> Terms:
    """Parses a question, or a clause of its criteria. It may turn out to have no threshold."""
    text = _PERFECT.sub(lambda found: found[found.lastindex or 0], plain(text, today))
    text, quantifier, step = without_quantifier(text)
    times = read_times(re.sub(r"(?i)\b(?:not )?seasonally adjusted", "", text), today)
    asides = re.findall(r"\(([^()]*)\)", times.rest)
    if any(map(_UNREAD_LOGIC.search, asides)):
        raise UnclearTerms("what is in its brackets may change its terms")
    text = _SOURCE.sub("", _OPENING.sub("", re.sub(r"\([^()]*\)", "", times.rest)))
    text = " ".join(re.sub(r",(?!\d{3})|[?;]|\.(?=\s*$)", " ", text).split())
    terms = Terms(times, quantifier=quantifier, step=step)
    terms = _with_threshold(terms, text) if is_yes_no else _with_verb_of_number(terms, text)
    return replace(terms, subject=" ".join([terms.subject, *asides]))


def without_quantifier(text: str) -> tuple[str, Quantifier | None, str | None]:
    """The text without its "at any time" or "every month", which of them it has, and its step."""
    found = {name: hit for name, words in _QUANTIFIERS.items() if (hit := words.search(text))}
    if len(found) > 1:
        raise UnclearTerms("it speaks of any time and of all times")
    for name, hit in found.items():
        rest = " ".join(_QUANTIFIERS[name].sub(" ", text).split())
        return rest, name, hit["step"] and hit["step"].lower()
    return text, None, None


def has_threshold(text: str, today: date) -> bool:
    return bool(_comparisons(read_times(plain(text, today), today).rest))


def _comparisons(text: str) -> list[re.Match[str]]:
    """Each number that is compared with. One in a name, as in "S&P 500", is not."""

    def is_compared(found: re.Match[str]) -> bool:
        follows_a_move = re.search(rf"\b({_UP}|{_DOWN})s?(?: back)? $", text[: found.start()], re.I)
        is_a_way = found["past"] or (found["to"] and follows_a_move)
        return bool(found["before"] or found["reach"] or found["after"] or is_a_way)

    return list(filter(is_compared, _COMPARISON.finditer(text)))


def _with_threshold(terms: Terms, text: str) -> Terms:
    comparisons = _comparisons(text)
    if len(comparisons) > 1 or re.search(rf"\bbetween (?:{_AMOUNT})", text, re.I):
        raise UnclearTerms("it has more than one threshold")
    if not comparisons:
        return replace(terms, subject=text)
    found = comparisons[0]
    lead, tail = text[: found.start()].rstrip(), f"{found['unit'] or ''}{text[found.end() :]}"
    lead, is_negated = re.subn(r"(?<=\b(?:be|is) )not$|(?<=\bare )not$", "", lead)
    verb = _ENDS_IN_A_VERB.search(lead)
    is_own_verb = found["reach"] or re.search(r"(exceed|top|surpass)", found["before"] or "", re.I)
    if is_own_verb:
        terms, verb = replace(terms, verb="move" if found["reach"] else "pass"), None
    elif verb:
        terms, lead = _with_verb(terms, verb["verb"]), lead[: verb.start()]
    if negation := _ENDS_IN_A_NEGATION.search(lead):
        lead, is_negated = lead[: negation.start()], not is_negated
        if negation[0].lower().startswith("never"):
            terms = replace(terms, quantifier="any")
    subject = _AROUND_A_SUBJECT.sub("", lead.strip())
    unread = _UNREAD_LOGIC.search(f"{lead} {tail}") or re.search(r"\band\b", tail)
    if unread := unread or _NO_NOUN_PHRASE.search(subject):
        raise UnclearTerms(f"its “{unread[0]}” may add a condition")
    if re.search(r"\b(?:by|up|down)$", subject, re.I):
        raise UnclearTerms("it asks about a change, and not a level")
    threshold = Threshold(_comparison(found, verb), _amount(found), bool(is_negated))
    return replace(terms, subject=lead, threshold=threshold, tail=tail.strip())


def _comparison(found: re.Match[str], verb: re.Match[str] | None) -> Comparison | None:
    """The comparison, which must agree with a verb that has a direction."""
    word = verb["verb"].lower() if verb else ""
    way = ">" if re.fullmatch(_UP, word) else "<" if re.fullmatch(_DOWN, word) else None
    said = {_look_up(found["before"], _BEFORE_AMOUNT)} if found["before"] else set()
    said |= {_look_up(found["after"], _AFTER_AMOUNT)} if found["after"] else set()
    if found["reach"] and not said:
        return None
    if not (said or way):
        raise UnclearTerms("it does not say which side of the threshold counts")
    comparison = said.pop() if said else _look_up(f"{way}{'=' * bool(found['to'])}", _BEFORE_AMOUNT)
    if said or (way and way != comparison[0]):
        raise UnclearTerms("its comparison may be read either way, or as a change")
    is_a_level = re.search(r"above|below|under|beneath|er than", found["before"] or "", re.I)
    if way and verb and not (is_a_level or found["past"] or found["to"] or verb["join"]):
        raise UnclearTerms("it asks about a change, and not a level")
    return comparison


def _with_verb_of_number(terms: Terms, text: str) -> Terms:
    if _comparisons(text) or _UNREAD_LOGIC.search(text):
        raise UnclearTerms("it asks for a number, and compares or has a condition")
    found = _ASKS_A_NUMBER.fullmatch(text)
    if not found:
        is_a_title = not re.search(r"\b(?:will|would|how|what|which|when)\b", text, re.I)
        return replace(terms, subject=text, verb="be" if is_a_title else None)
    parts = found.group("first", "thing", "subject", "rest", "statement")
    terms = _with_verb(replace(terms, subject=" ".join(filter(None, parts))), found["verb"] or "be")
    extremes: dict[str, Statistic] = {"how high": "highest", "how low": "lowest"}
    if terms.verb == "move":
        extreme = extremes.get(found["how"].lower())
        return replace(terms, verb="be" if extreme else None, statistic=extreme)
    return replace(terms, verb="be")


def _with_verb(terms: Terms, word: str) -> Terms:
    verb, statistic = next(v for words, v in _VERBS.items() if re.fullmatch(words, word, re.I))
    return replace(terms, verb=verb, statistic=statistic)


def _look_up(words: str, comparisons: dict[str, Comparison]) -> Comparison:
    return next(c for pattern, c in comparisons.items() if re.fullmatch(pattern, words, re.I))


def _amount(found: re.Match[str]) -> str:
    """The amount as a user would type it alone."""
    amount = re.sub(r"(?i)zero", "0", re.sub(r"(?i)minus ", "-", found["amount"]))
    return re.sub(r"(USD|EUR|GBP|CNY) ?(.+)", r"\2 \1", amount)
