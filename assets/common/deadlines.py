"""Reads a question's deadline, but only when its words allow just one reading.

Each period that the question names gets a role from the words around it. There is a deadline if the
periods that could be one agree, and no other time word is left unexplained.
"""

import re
import unicodedata
from datetime import date, timedelta
from typing import Literal, NamedTuple

from assets.common.chinese_periods import VAGUE_TIMES, periods_in_english
from assets.common.periods import Mention, periods_in
from resources.text.dates import BEFORE_A_NUMBER
from resources.text.languages import has_chinese

NEAR_YEARS = 10  # within so many, four digits are as likely a year as a number
FARTHEST_BARE_YEAR = 50  # "rise by 2100" may be a number of points

# A limit follows "by", a setting follows "in", a start follows "from" and a baseline follows
# "than". An aside is where something was announced, a label describes a noun, as in "the 2030
# target", and a word is a number or a verb that only looks like a time.
Role = Literal["limit", "setting", "start", "baseline", "aside", "label", "word", "unclear"]


class Deadline(NamedTuple):
    day: date
    words: str


class AmbiguousDeadline(ValueError):
    """The deadline is ambiguous. The message is a whole sentence."""


class Phrase(NamedTuple):
    mention: Mention
    role: Role
    start: int  # of the lead-in, such as "by"
    day: date


def _ending(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?:{pattern})\s*$", re.I)


_DETERMINER = r"(?:\b(?:the|an?|its|his|her|their|our)|\w's)"
_INCLUSIVE = _ending(
    r"\b(?:by|until|till|through|thru|up to|(?:on|at|in|by) or (?:before|by|prior to)"
    r"|before or (?:on|in|during)|not? later than|up to and including)"
)
_EXCLUSIVE = _ending(r"\b(?:before|prior to|ahead of|(?:earlier|sooner) than)")
_SETTING = _ending(
    r"\b(?:in|on|at|during|throughout|within|as (?:of|at)|later)"
    r"|\b[io]n (?:any|every|each) (?:day|week|month|quarter) of"
    r"|\b(?:(?:\w+ months|year|quarter|week) )?ending(?: in| on)?|\b(?:\w+ months|year|quarter) to"
)
_AT_AN_EVENT = _ending(rf"\bat {_DETERMINER}")
_START = _ending(r"\b(?:from|between|after|(?:starting|beginning)(?: in| on)?)")
_BASELINE = _ending(
    r"\b(?:since|than|versus|vs\.?|compared (?:with|to)|relative to|(?:those|that) (?:of|in|on)"
    r"|(?:than|as)(?: (?:it|they) \w+)? (?:in|on|at))"
)
_PAST_VERB = r"\b(?:\w{2,}[^e\W]ed|agreed|set|made|began|begun|met|held|seen|won|struck|took)"
_ASIDE = _ending(
    r"(?<!\bbe)(?<!\bbeen)(?<!\bget)(?<!\band)(?<!\bor)(?<!ly)(?<!\bhave)(?<!,) "
    rf"{_PAST_VERB} (?:in|on)"
)
_NUMBER = _ending(rf"\b(?:{'|'.join(BEFORE_A_NUMBER)})s?")
_IMPRECISE = _ending(
    r"\b(?:early|late|mid|around|about|(?:start|beginning|middle) of)[ -]?"
    r"|\b(?:delay|postpone|defer|extend|push|put)\w*(?: \w+){0,3} (?:until|till)"  # no sooner than
    r"|\bnot? (?:before|(?:earlier|sooner) than)|\b(?:day|week|month|year)s? (?:before|prior to)"
)
_IN_RELATIVE_CLAUSE = re.compile(r", (?:which|who|whose|now)\b[^,]*$")
_TO = re.compile(r",? ?(?:-|to|through|until|till|by) ?", re.I)
_OR = re.compile(r"(?:,|,? ?(?:or|and|/)) ?", re.I)
_CLAUSE_ENDS = re.compile(
    r" ?(?:$|[?.,;:!()\[]|- |(?:will|and|or|if|in|on|at|as|to|for|with|without|according|per"
    r"|be|inclusive|than|that|when|after|under|from|despite)\b)",
    re.I,
)
_PLURAL = re.compile(r" (?!(?:unless|versus|across|its|has|was|does|this|plus)\b)[a-z]{2,}s\b")
_COMPARES = re.compile(
    r"\b(than|exceed|beat|top|surpass|match|outs\w+|outp\w+|above|below)\b", re.I
)
_CLOCK = re.compile(
    r"(?:\bat )?(?:\b\d\d?(?::\d\d)? ?[ap]\.?m\b\.?|\b\d\d?:\d\d\b|\bnoon\b)"
    r"(?: (?-i:[A-Z]{1,3}T|UTC)\b)?(?: on\b)?",
    re.I,
)

# Words of time that no period accounts for. The first kind may be a deadline of its own.
_OTHER_DEADLINE = re.compile(
    r"\b(?:before|until|till|prior to|ahead of|by the (?:time|end|start)|whichever|fiscal"
    r"|(?:financial|tax|academic|school|crop|marketing) year|(?:earlier|sooner) than)\b"
    r"|\bFY ?'?\d*\b|\b(?:days?|weeks?|months?|years?|hours?) (?:of|after|from|following)\b"
    r"|\bwithin\b(?! [\d.]+ ?%)|\bor (?:by|later)\b|财年|财季|农历|[之以]前",
    re.I,
)
_VAGUE = re.compile(
    r"\b(?:in|for) a (?:(?!single)\w+ )?(?:day|week|fortnight|month|year|decade)\b(?!-)"
    r"|(?<!\w-)(?<!\bper )(?<!\ba )(?<!\bany )(?<!\bsingle )(?<!\bone )"
    r"\b(?:(?:hour|day|night|week|weekend|fortnight|month|quarter|year"
    r"|decade|season|semester)s?|century|spring|summer|autumn|winter|(?:this|the|in|last) fall"
    r"|tonight|yesterday|soon|ever|eve|easter|christmas|thanksgiving|halloween|ramadan|diwali"
    r"|(?:near|short|medium|long)-term|term(?! sheet| limit| loan)"
    r"|eo[dwmq]|[cy][ye] ?'?\d+|\d{2,4}s|\d\d?/\d\d?|\d{4}[-/]\d\d?)\b(?!-(?!end))"
    rf"|(?<!\w)'\d\d\b|\bthe \d\d?(?:st|nd|rd|th)\b(?! \w)|{VAGUE_TIMES}",
    re.I,
)
# These tie the question to an event, whose date only the user knows.
_EVENT = re.compile(
    r"(?<!\bbe the )(?<!\bbecome the )(?<!'s )\bnext(?= (?!to\b|if\b|about\b|with\b|in\b|on\b)\w)"
    r"|\b(?:upcoming|forthcoming|coming|during|after|following|while|once|as (?:long|soon) as"
    r"|immediately|p(?:re|ost)-\w+|in \w+'s|at (?-i:[A-Z])\w+|(?<=\w )when(?! will)"
    r"|on (?:time|schedule)|in time|deadline|at (?:its|their|this|the)(?= \w+))\b"
    r"|\bin (?:the|its|their) (?-i:[a-z\d])|(?<=\w{3} )(?<!\bwill )\bthis \w+\W*$",
    re.I,
)
_BY = re.compile(
    r"\bby (?![$€£]?\d+(?:\.\d+)?(?![\d/.:-]|st|nd|rd|th)|(?:more|less|at|over|how|what|which)\b)",
    re.I,
)
_AGENT = re.compile(rf"(?:{_PAST_VERB}|\w+[ew]n|\w+ght|hit|sold|built) $", re.I)


def read_deadline(text: str, as_of: date) -> Deadline | None:
    """Returns the deadline, even if past, or None if no time is named. Raises AmbiguousDeadline."""
    text = normalise(text, as_of)
    phrases = time_phrases(text, as_of)
    for phrase in phrases:
        if phrase.role == "unclear":
            raise AmbiguousDeadline(f"“{_text_of(text, phrase)}” does not name one day.")
    chosen = _choose(phrases, text, as_of)
    if stray := _unexplained(text, phrases, chosen):
        raise AmbiguousDeadline(f"“{stray}” may set a time, and names no day.")
    if phrases and not chosen:
        raise AmbiguousDeadline(f"“{_text_of(text, phrases[-1])}” may or may not be the deadline.")
    return chosen and Deadline(chosen.day, _text_of(text, chosen))


def deadline_in(text: str, as_of: date) -> date | None:
    """Returns the deadline if the text has a clear one that has not passed."""
    try:
        deadline = read_deadline(text, as_of)
    except AmbiguousDeadline:
        return None
    return deadline.day if deadline and deadline.day >= as_of else None


def without_deadline(text: str, as_of: date) -> str:
    """Removes the phrases that say by when or on what day something is to happen."""
    phrases = time_phrases(shorter := normalise(text, as_of), as_of)
    timing = [phrase for phrase in phrases if phrase.role in ("limit", "setting")]
    for phrase in reversed(timing):
        shorter = shorter[: phrase.start].rstrip(" ,") + shorter[phrase.mention.end :]
    return shorter.strip(" ,") if timing and not has_chinese(text) else text


def names_a_time(text: str, as_of: date) -> bool:
    """Whether a text that is not a question, such as its criteria, names a future time."""
    text = normalise(text, as_of)
    phrases = time_phrases(text, as_of)
    is_ahead = any(p.role in ("unclear", "limit") or _is_near(p.day, as_of) for p in phrases)
    return is_ahead or bool(_OTHER_DEADLINE.search(text))


def last_day_named(text: str, as_of: date) -> date | None:
    """Returns the deadline, or else the end of the last period named, to compare two texts.

    "This year" and "within 90 days" count from when they were written, and so are left out.
    """
    phrases = time_phrases(normalise(text, as_of), as_of)
    days = [phrase.day for phrase in phrases if phrase.mention.form not in ("relative", "duration")]
    if deadline := deadline_in(text, as_of):
        return deadline if deadline in days else None
    return max((day for day in days if day >= as_of), default=None)


def normalise(text: str, as_of: date) -> str:
    text = unicodedata.normalize("NFKC", text).translate(str.maketrans("’‘–—‑‐", "''----"))
    if has_chinese(text):
        text = periods_in_english(text, as_of.year)
    if not re.search(r"\bbefore\b", text, re.I):  # "before 5pm on 1 May" takes in some of that day
        text = _CLOCK.sub(" ", text)
    return " ".join(text.split())


def time_phrases(text: str, as_of: date) -> list[Phrase]:
    phrases: list[Phrase] = []
    for mention in periods_in(text, as_of):
        role, start = _role(mention, text, as_of)
        day = mention.period.last if mention.period else date.min
        if mention.period and role == "limit" and _is_exclusive(mention, text[: mention.start]):
            day = mention.period.first - timedelta(days=1)
        phrase = Phrase(
            mention, role if mention.period or role == "word" else "unclear", start, day
        )
        phrases[-1:] = _merge_adjacent(phrases[-1], phrase, text, as_of) if phrases else [phrase]
    return [phrase for phrase in phrases if phrase.role != "word"]


def _is_exclusive(mention: Mention, before: str) -> bool:
    return bool(_EXCLUSIVE.search(before)) and not (mention.is_an_end or _INCLUSIVE.search(before))


def _role(mention: Mention, text: str, as_of: date) -> tuple[Role, int]:
    before, after = text[: mention.start], text[mention.end :]
    leads: list[tuple[Role, re.Pattern[str]]] = [
        ("unclear", _IMPRECISE),
        ("limit", _INCLUSIVE),
        ("limit", _EXCLUSIVE),
        ("baseline", _BASELINE),
        ("start", _START),
        ("aside", _ASIDE),
        ("setting", _SETTING),
    ]
    if _is_a_word(mention, text, as_of):
        return "word", mention.start
    if re.match(r"[-/]\d\d?\b|\d|,? (at )?\d| of\b", after) and mention.form != "year":
        return "unclear", mention.start
    if _IN_RELATIVE_CLAUSE.search(before) and after.startswith(", ") and not mention.has_year:
        return "label", mention.start
    for role, pattern in leads:
        if lead := pattern.search(before):
            if role in ("limit", "setting", "aside"):
                role = _role_if_standalone(role, mention, lead[0], after, as_of)
            return role, lead.start()
    if mention.form != "year" and (lead := _AT_AN_EVENT.search(before)):
        return "setting", lead.start()
    is_adverb = mention.form in ("relative", "duration") or mention.is_an_end
    needs_no_lead = is_adverb and not after.startswith("'")
    if mention.is_an_end and not _CLAUSE_ENDS.match(after):
        return "label", mention.start
    if needs_no_lead and not re.search(rf"(\bof|\bfor|{_DETERMINER}) $", before, re.I):
        return "setting", mention.start
    return "label", mention.start


def _is_a_word(mention: Mention, text: str, as_of: date) -> bool:
    words, before = text[mention.start : mention.end], text[: mention.start]
    if words.isdigit():
        if before.endswith(tuple("$€£¥#")) or re.match(r" ?[%+]", text[mention.end :]):
            return True
        return bool(_NUMBER.search(before)) and not _is_near(date(int(words), 12, 31), as_of)
    is_led = any(lead.search(before) for lead in (_INCLUSIVE, _EXCLUSIVE, _SETTING, _START))
    return words.rstrip(".") in ("may", "march", "mar") and not is_led


def _role_if_standalone(role: Role, mention: Mention, lead: str, after: str, as_of: date) -> Role:
    """Keeps the role unless the time modifies a noun, as in "by 2050 points"."""
    is_bare = mention.form == "year" or (mention.form == "month" and not mention.has_year)
    if re.match(r"'|[-/]\d\d?\b", after) or (is_bare and _PLURAL.match(after)):
        return "unclear" if role == "limit" else "label"
    is_period = mention.form in ("year", "month", "part")
    if role == "limit" and is_period and not _CLAUSE_ENDS.match(after):
        return "unclear"
    if mention.form == "day" and lead.strip().lower() == "in":
        return "unclear"
    first = mention.period.first if mention.period else as_of
    if mention.form == "year" and first.year > as_of.year + FARTHEST_BARE_YEAR:
        return role if mention.is_an_end else "unclear"
    return "setting" if role == "aside" and mention.has_year and first > as_of else role


def _merge_adjacent(earlier: Phrase, phrase: Phrase, text: str, as_of: date) -> list[Phrase]:
    """Merges the two ends of a range, and gives the second of two choices the first's role."""
    gap = text[earlier.mention.end : phrase.mention.start]
    if "unclear" in (earlier.role, phrase.role) or "word" in (earlier.role, phrase.role):
        return [earlier, phrase]
    is_between = text[earlier.start :].lower().startswith("between") and gap.lower() == " and "
    if is_between or (_TO.fullmatch(gap) and earlier.role in ("start", "setting")):
        are_numbers = earlier.mention.form == "year" and earlier.day.year < as_of.year
        is_a_season = earlier.mention.form == "year" and gap == "-"
        is_backwards = earlier.day > phrase.day and not phrase.mention.has_year
        role: Role = "unclear" if are_numbers or is_a_season or is_backwards else "limit"
        return [phrase._replace(role=role, start=earlier.start)]
    if _OR.fullmatch(gap) and earlier.role in ("limit", "setting") and phrase.role == "label":
        return [earlier, phrase._replace(role=earlier.role)]
    return [earlier, phrase]


def _choose(phrases: list[Phrase], text: str, as_of: date) -> Phrase | None:
    """Picks the deadline, or raises on a tie. A past setting counts only if it is alone."""
    candidates = [phrase for phrase in phrases if phrase.role in ("limit", "setting")]
    current = [phrase for phrase in candidates if phrase.role == "limit" or phrase.day >= as_of]
    if not candidates:
        return None
    chosen = min(current or candidates[-1:], key=lambda phrase: phrase.role != "limit")
    for other in phrases:
        is_rival = other in current or _may_outlast(other, chosen, text, as_of)
        if is_rival and other.day != chosen.day:
            both = "” and “".join(_text_of(text, phrase) for phrase in _in_order(chosen, other))
            raise AmbiguousDeadline(f"“{both}” could each be the deadline.")
    return chosen


def _may_outlast(other: Phrase, chosen: Phrase, text: str, as_of: date) -> bool:
    """Whether the question may have to wait for a later time that it names in passing."""
    if other.day <= chosen.day:
        return False
    if other.role in ("start", "baseline"):
        return not text[other.start :].lower().startswith("since")
    if chosen.role == "limit":
        return False
    if other.role == "aside":
        return other.start < chosen.start
    first, second = _in_order(chosen, other)
    is_compared = _COMPARES.search(text, first.mention.end, second.start)
    return bool(is_compared) and _is_near(other.day, as_of)


def _unexplained(text: str, phrases: list[Phrase], chosen: Phrase | None) -> str | None:
    """Returns time words that no phrase accounts for. A looser deadline tolerates fewer."""
    rest = text
    for phrase in phrases:
        start, end = phrase.start, phrase.mention.end
        rest = rest[:start] + "\0" * (end - start) + rest[end:]
    strays = list(_OTHER_DEADLINE.finditer(rest))
    vague, events = list(_VAGUE.finditer(rest)), list(_EVENT.finditer(rest))
    if not chosen:
        strays += [*vague, *events, *_BY.finditer(rest)]
    elif chosen.role == "limit" or chosen.mention.form in ("day", "duration"):
        end = chosen.mention.end
        beside = (found for found in [*vague, *events] if found.start() >= end)
        strays += [f for f in beside if re.fullmatch(r",? ?(or .*|\w+ )?", rest[end : f.start()])]
    else:
        strays += [*vague, *(found for found in _BY.finditer(rest) if not _names_an_agent(found))]
    if not strays:
        return None
    start = min(found.start() for found in strays)
    return " ".join(text[start:].split()[:4])[:40].rstrip("?.,")


def _names_an_agent(by: re.Match[str]) -> bool:
    """Whether "by" names an agent ("approved by Ofcom"), and so cannot name a time."""
    before, after = by.string[: by.start()], by.string[by.end() :]
    return bool(_AGENT.search(before)) and not re.match(r"(the|its|their) [a-z]", after)


def _is_near(day: date, as_of: date) -> bool:
    return day >= as_of and day.year <= as_of.year + NEAR_YEARS


def _in_order(*phrases: Phrase) -> list[Phrase]:
    return sorted(phrases, key=lambda phrase: phrase.start)


def _text_of(text: str, phrase: Phrase) -> str:
    return text[phrase.start : phrase.mention.end].strip()
