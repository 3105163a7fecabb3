"""What kind of answer a question wants, read from its grammar when that allows one reading."""

import re
import unicodedata
from typing import NamedTuple

from resources.text.languages import language_of
from resources.web.addresses import without_addresses
from schemas.intake import YES_NO, QuestionKind
from schemas.stops import BadInput


class Kind(NamedTuple):
    name: QuestionKind
    options: tuple[str, ...] = ()


YES_OR_NO, NUMBER, DATE, OPEN = Kind("options", YES_NO), Kind("number"), Kind("date"), Kind("open")
NAMED_KINDS = {
    **dict.fromkeys(("yes-no", "yes/no", "binary"), YES_OR_NO),
    **dict.fromkeys(("options", "multiple-choice"), Kind("options")),
    **dict.fromkeys(("number", "numeric"), NUMBER),
    "date": DATE,
    "open": OPEN,
}


class UnclearKind(BadInput):
    def __init__(self, why: str) -> None:
        super().__init__(
            f"The kind of question is unclear: {why}.",
            "Give `type=yes-no`, number, date or open, or each outcome as `options`.",
        )


_VERB = (
    r"(?:will|won't|would|is|isn't|are|was|were|does|do|did|has|have|can|could|should|shall|might)"
)
_WH = r"(?:what|which|(?-i:[Ww]ho)m?|whose|when|where|why|how)"
_PREPOSITION = r"(?:by|in|on|at|to|for|of|from|with|until|before|after|within|during|as of)"
_OPENS = re.compile(
    rf"(?:^|[,:;] | - )\W*(?P<clause>(?:{_PREPOSITION} )?(?P<wh>{_WH})\b|{_VERB}\b)", re.I
)
_OPENS_LATE = re.compile(rf"^(?:{_PREPOSITION}|if)\b.*? (?P<clause>(?P<wh>{_WH})|will)\b", re.I)
_SUBORDINATE = re.compile(rf"(?:when|where) (?!{_VERB}\b)\w", re.I)
_ASKS_AGAIN = re.compile(rf"\b(?:and|or|if so|if not),? (?:{_PREPOSITION} )?{_WH}\b", re.I)
_ASKS_THE_ODDS = re.compile(
    r"how (?:un)?(?:likely|probable)\b|(?:what(?:'s| is| are) the |^)(?:\w+ )?"
    r"(?:probability|chances?|odds|likelihood)"
    r"(?= (?:that|of|for|an?|the|it|he|she|they|we|there|this|(?-i:[A-Z]\w*))\b)",
    re.I,
)
_SIDE = "more|fewer|less|higher|lower|greater|above|below|over|under|better|worse|earlier|later"
_NO_CHOICE = re.compile(
    r"\(.*?\)|\bor not\b|\b(?:either|any|one of|both)\b.*?\bor\b|\b(?:on|at|in|by) or \w+"
    rf"|\bor (?:{_SIDE}|longer|sooner|equal)\b"
    r"|\b(?:reach|meet|match|equal) or (?:exceed|beat|surpass)\b|, (?:if|as|according)\b.*",
    re.I,
)
_OPPOSITES = re.compile(
    rf"\b(?:{_SIDE}|rais\w+)\b(?: than)?(?: \S+){{0,2}} or (?:{_SIDE})\b"
    r"|\bor lower (?:its|the|\w+s)\b",
    re.I,
)
_NO_CHANGE = r"(?:hold|maintain|keep|(?:stay|remain) (?:the same|flat|unchanged))"
_THREE_WAYS = re.compile(
    rf"(?<!,) ([a-z]+), ({_NO_CHANGE}|[a-z]+),? or ({_NO_CHANGE}|[a-z]+)\b(?!.*\bor\b)"
)
_MEASURE = re.compile(
    r"(rate|price|number|total|level|value|revenue|sale|share|percent(age)?|proportion|count|index"
    r"|yield|temperature|GDP|inflation|growth|turnout|margin|population|size|amount|cost|earning"
    r"|profit|deficit|debt|volume|output|unemployment|bound|cap|CPI|PMI|EPS|probability)s?",
    re.I,
)
_UNIT_OF_TIME = re.compile(r"date|day|month|quarter|year", re.I)
_IN_CHINESE = [
    (
        YES_OR_NO,
        r"[吗嗎]|是否|能否|[会會]否|可否|([会會能是有])[不没]\1|(概率|可能性|几率)有?是?多[大少高]",
    ),
    (DATE, r"何[时時]|什[么麼][时時]候|哪一?[天年日]|哪个月|几月"),
    (NUMBER, r"多少|多[高大]|几[个次名位家]"),
    (OPEN, r"[谁誰哪]|什[么麼]|如何|怎[么样]"),
]


def kind_named(name: str | None) -> Kind | None:
    return NAMED_KINDS.get(re.sub(r"[\s_]", "-", (name or "").strip().lower()))


def read_kind(text: str) -> Kind:
    """The kind that the wording asks for. Raises UnclearKind if it has more than one reading."""
    text = unicodedata.normalize("NFKC", without_addresses(text)).replace("’", "'")
    if language_of(text) == "zh":
        return _in_chinese(text)
    sentences = re.findall(r"[^?]*\w[^?]*\?", text) or [text]
    if len(sentences) > 1:
        raise UnclearKind("it asks more than one thing")
    return _of_sentence(sentences[0].strip())


def _of_sentence(sentence: str) -> Kind:
    clause = _main_clause(sentence)
    if _ASKS_AGAIN.search(clause):
        raise UnclearKind("it asks more than one thing")
    if _ASKS_THE_ODDS.match(clause):
        return YES_OR_NO
    if re.match(rf"{_VERB} you\b.*\b({_WH}|estimate|forecast|predict)\b", clause, re.I):
        raise UnclearKind("it asks one question inside another")
    if re.match(_VERB, clause, re.I):
        return _whether(clause)
    if kind := _by_question_word(clause):
        return kind
    raise UnclearKind("its answer could be a number, a date or something else")


def _main_clause(sentence: str) -> str:
    """The clause that asks: it opens with a verb or a question word, after any background."""
    new_sentence = rf"(?<=\w\w[.!]) (?=(?-i:(?=[A-Z]))(?:{_VERB}|{_WH})\b)"
    last = re.split(new_sentence, sentence, flags=re.I)[-1]
    if _ASKS_THE_ODDS.match(last):
        return last
    openings = [f for f in _OPENS.finditer(last) if not _SUBORDINATE.match(last, f.start("clause"))]
    openings = openings or list(_OPENS_LATE.finditer(last))
    if not openings:
        raise UnclearKind("it does not open as a question does, with “Will” or “Who” or the like")
    first = openings[0]
    if first.start() and first["wh"] and len(openings) > 1:
        raise UnclearKind("either of two clauses could be the question")
    return last[first.start("clause") :]


def _whether(clause: str) -> Kind:
    """Yes or no, unless an “or” may ask which. Up, down or no change can only ask which."""
    ways = _THREE_WAYS.search(clause)
    if ways and any(re.fullmatch(_NO_CHANGE, way) for way in ways.groups()):
        return Kind("options", ways.groups())
    if _OPPOSITES.search(clause) or re.search(r"\bor\b", _NO_CHOICE.sub("", clause), re.I):
        raise UnclearKind("its “or” may ask which one, or whether any")
    return YES_OR_NO


def _by_question_word(clause: str) -> Kind | None:
    found = re.match(rf"({_PREPOSITION} )?({_WH})\b(?:'s|'ll)? ?(.*)", clause, re.I)
    if not found:
        return None
    word, rest = found[2].lower(), found[3].rstrip("?. ")
    if word == "when":
        return DATE
    if word == "how":
        return _how(rest)
    if word == "where":  # "Where will the index close?" asks for a level
        return OPEN if re.search(r"\b(be (held|built|\w+ed)|take place)\b", rest) else None
    if word not in ("what", "which"):
        return OPEN
    thing, *predicate = re.split(rf"\b{_VERB}\b", rest, maxsplit=1, flags=re.I)
    if not thing.strip():
        return OPEN if word == "which" else _what("".join(predicate).strip())
    return _which(word, thing, is_led=bool(found[1]))


def _how(rest: str) -> Kind | None:
    if re.match(r"soon\b", rest, re.I):
        return DATE
    if re.match(
        r"(many|much|high|low|big|large|fast|old|long(?! (until|before|till)))\b", rest, re.I
    ):
        return NUMBER
    is_a_move = re.search(r"\b(change|move|perform|compare|grow)\b", rest, re.I)
    return OPEN if re.match(rf"{_VERB}\b", rest, re.I) and not is_a_move else None


def _which(word: str, thing: str, is_led: bool) -> Kind | None:
    """The kind asked by “Which bidder”, “What share of the vote” or “By what date”."""
    head = _head(thing)
    if _UNIT_OF_TIME.fullmatch(head):
        return DATE if is_led or word == "what" else None
    if word == "which" or re.match(r"happens\b|next\b", thing, re.I):
        return OPEN
    return NUMBER if _MEASURE.fullmatch(head) else None


def _what(predicate: str) -> Kind | None:
    """The kind asked by what follows “What will”. None if it may be a number or a name."""
    if re.search(r"(?<!\bto )\b(do|happen|decide|choose|be (called|named))\b", predicate, re.I):
        return OPEN
    if re.search(
        r"\b(close|stand|trade|settle|peak) at\b|\bbe worth\b|\b(cost|average)( (in|on|by)\b|$)",
        predicate,
        re.I,
    ):
        return NUMBER
    subject, *rest = re.split(r" (?:be|reach)\b", re.sub(r"(?i)^be ", "", predicate), maxsplit=1)
    head = _head(subject)
    if re.fullmatch(r"outcome|decision|verdict|name", head, re.I):
        return OPEN
    if _UNIT_OF_TIME.fullmatch(head):
        return DATE if head.lower() == "date" else None
    is_mass_noun = head.islower() and head != "it" and subject.split()[0] == head
    if re.search(r"(ship|cy|gy|[ae]nce|ment|ism)$", head):  # leadership and policy are no amounts
        is_mass_noun = False
    is_at_a_time = bool(rest and re.match(r" (in|on|at|by|next|this)\b", rest[0]))
    return NUMBER if _MEASURE.fullmatch(head) or (is_mass_noun and is_at_a_time) else None


def _head(phrase: str) -> str:
    """The noun that a phrase is about: the last word before its first preposition."""
    owned = re.sub(r"\(.*?\)", "", phrase)
    first = re.split(rf" {_PREPOSITION} (?!(?:[A-Z]\w+ ?)+'s)", owned)[0].split()
    if first and first[-1].istitle() and owned.split()[-1].islower():  # the Bank of Japan rate
        first = re.split(rf" (?!of ){_PREPOSITION} ", owned)[0].split()
    return first[-1] if first else ""


def _in_chinese(text: str) -> Kind:
    if re.search("还是|還是", text):
        raise UnclearKind("it offers a choice")
    kinds = []
    for kind, pattern in _IN_CHINESE:
        text, times = re.subn(pattern, "", text)
        if times:
            kinds.append(kind)
    if len(kinds) != 1:
        raise UnclearKind("it has no question word, or more than one")
    return kinds[0]
