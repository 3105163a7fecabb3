"""Decides which statistic of a series a parsed sentence asks about, if it allows just one."""

import re

from assets.common.chinese_terms import terms_in_english
from assets.common.observations import period_ends
from assets.common.thresholds import Terms, UnclearTerms
from assets.common.windows import Window
from schemas.series import Condition, Frequency, History, Statistic

# In lower case only, since the Dow Jones Industrial Average is a name.
_NAMED: dict[Statistic, str] = {
    "mean": r"average|mean",
    "sum": r"total|sum",
    "highest": r"highest|maximum|peak|high(?= ?(?:of\b|for\b|$))",
    "lowest": r"lowest|minimum|trough|low(?= ?(?:of\b|for\b|$))",
}
_STEPS: dict[str, Frequency] = {"day": "daily", "week": "weekly", "month": "monthly"}
_STEPS |= {"quarter": "quarterly", "year": "yearly", "annual": "yearly"}
_DAYS_IN = {"daily": 1, "weekly": 7, "monthly": 30, "quarterly": 91, "yearly": 365}
LENGTH_TOLERANCE = 2  # February has 28 days
_FREQUENCY = re.compile(rf"\b(?:{'|'.join(_DAYS_IN)}|annual)\b", re.I)
# Each makes another number out of the series, unless it is in the series' own name.
_DERIVED = re.compile(
    r"\b(?:change|growth|inflation|return|gain|loss|rise|fall|drop|increase|decrease|decline|move"
    r"|difference|gap|spread|premium|discount|ratio|share(?= of)|percentage|median|volatility|range"
    r"|deviation|variance|percentile|cumulative"
    r"|moving|rolling|trailing|annuali[sz]ed|intraday|record|real|(?<!seasonally )adjusted|second"
    r"|\w+-(?:on|over|to)-(?:year|quarter|month|week|date)|[ymq][o/][ymq]|ytd"
    r"|\w+-(?:day|week|month) (?:average|mean|total|high|low))(?=s?\b)",
    re.I,
)
_STRAY_TIME = re.compile(
    r"(?<!-)(?<!\d )(?<!\bper )(?<!\ba )\b(?:day|week|month|quarter|year)\b(?!-(?!end))"
    r"|\b(?:days|weeks|months|quarters|years|fiscal|FY\d*|spring|summer|autumn|winter|season)\b",
    re.I,
)
_UNIT = re.compile(
    r"(?:(?!(?:in|on|at|for|of|by|from|with|to)\b)(?:[a-z°]+\d?|[^\0-\x7f]{1,3})\b ?){0,2}"
    r"(?:(?:an? |per |/ ?|每|(?:against|to) the )\w+(?: \w+)?)?|in total|on average",
    re.I,
)


def statistic_of(
    terms: Terms, window: Window, condition: Condition | None, history: History | None
) -> Statistic:
    """`condition` is before any negation. With no series, whatever is no path is a level."""
    path = _path(terms, window, condition)
    if not history:
        return terms.statistic or (path if window.first < window.last else None) or "last"
    _check_words(terms, history)
    _check_frequency(terms, window, history)
    named = _named(terms, history)
    is_one_row = window.shape == "period" and len(period_ends(*window[1:], history)) == 1
    if is_one_row or window.shape == "week ending" or window.first == window.last:
        if terms.quantifier and terms.step is None and history.frequency != "daily":
            raise UnclearTerms(f"it asks about every moment, and the series is {history.frequency}")
        if is_one_row or not named & {"highest", "lowest"}:
            return "last"
    if len(named) > 1 or (named and (terms.quantifier or terms.verb in ("move", "stay"))):
        raise UnclearTerms("it names more than one statistic")
    if named <= {"last"} and not path:
        is_a_day = window.shape == "day" or (window.shape == "by" and not condition)
        if named or is_a_day:
            return "last"
        raise UnclearTerms("it may mean the last value, the average, or any one value")
    statistic = path if not named and path else named.pop()
    if window.shape == "day" and not path:
        raise UnclearTerms("it names a statistic of many values, and one day")
    if statistic in ("mean", "sum") and window.shape not in ("period", "until"):
        raise UnclearTerms("it does not say when the average or total starts")
    return statistic


def _path(terms: Terms, window: Window, condition: Condition | None) -> Statistic | None:
    """For a question on any or every value, the extreme that decides it."""
    quantifier = terms.quantifier
    if not condition:
        return None
    if terms.threshold and terms.threshold.is_negated and window.shape == "until":
        raise UnclearTerms("its “not … until” may ask that it does so then")
    if terms.verb == "stay":
        if quantifier == "any" or (window.shape == "by" and terms.times.window):
            raise UnclearTerms("it may ask about every value, or only the last")
        quantifier = "every" if window.shape != "day" else quantifier
    elif (
        terms.verb == "move"
        or (terms.verb == "pass" and window.shape in ("by", "before"))
        or (terms.verb == "be" and window.shape == "before" and not terms.statistic)
    ):
        quantifier = quantifier or "any"
    if not quantifier:
        return None
    is_above = condition.comparison.startswith(">")
    return "highest" if is_above == (quantifier == "any") else "lowest"


def _named(terms: Terms, history: History) -> set[Statistic]:
    """The statistics that it names, bar those that describe the series itself."""
    words = f"{terms.subject.strip()}\n{terms.tail}\n{terms.remarks}"
    words = re.sub(rf"\b{history.frequency} (?:average|mean|total)\b", "", words)
    named = {
        statistic
        for statistic, pattern in _NAMED.items()
        for word in re.findall(rf"\b(?:{pattern})\b(?!-)", words, re.M)
        if word not in _own_words(history)
    }
    return named | ({terms.statistic} if terms.statistic else set())


def _check_words(terms: Terms, history: History) -> None:
    """Refuses words that may make it a question on something other than the series' own values."""
    own, words = _own_words(history), f"{terms.subject} {terms.tail}"
    if not terms.verb:
        raise UnclearTerms("its verb may ask for something other than the series' value")
    for found in _DERIVED.finditer(f"{words} {terms.remarks}"):
        if found[0].lower() not in own:
            raise UnclearTerms(f"its “{found[0]}” may be worked out from the series")
    strays = [found[0] for found in _STRAY_TIME.finditer(words) if found[0].lower() not in own]
    if terms.threshold and " and " in terms.subject and " and " not in own:
        strays.append("and")
    if not _UNIT.fullmatch(terms.tail):
        strays.append(terms.tail)
    if strays:
        raise UnclearTerms(f"its “{strays[0]}” may add a condition")


def _check_frequency(terms: Terms, window: Window, history: History) -> None:
    """Refuses a question on days, months or years that the series' rows are not."""
    if terms.step and _STEPS[terms.step] != history.frequency:
        raise UnclearTerms(
            f"it asks about each {terms.step}, and the series is {history.frequency}"
        )
    length = (window.last - window.first).days + 1
    if window.shape == "period" and length < _DAYS_IN[history.frequency] - LENGTH_TOLERANCE:
        raise UnclearTerms(f"it asks about a shorter time than a {history.frequency} row covers")
    for word in map(str.lower, _FREQUENCY.findall(f"{terms.subject} {terms.tail}")):
        frequency = _STEPS.get(word, word)
        is_as_long = abs(length - _DAYS_IN[frequency]) <= LENGTH_TOLERANCE
        is_the_window = window.shape == "period" and is_as_long and _named(terms, history)
        if not (frequency == history.frequency or word in _own_words(history) or is_the_window):
            raise UnclearTerms(f"it says “{word}”, and the series is {history.frequency}")


def _own_words(history: History) -> str:
    return terms_in_english(f"{history.name} {history.unit or ''}").lower().replace("_", " ")
