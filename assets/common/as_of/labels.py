"""Patterns for a paragraph's own date: a date that opens it, or a label such as "Update"."""

import re

from resources.text.dates import DAY, MONTH, WEEKDAY_NAMES, YEAR

_FULL_DATE = (
    rf"{YEAR}[-/]\d\d?[-/]\d\d?|\b\d\d?[-/.]\d\d?[-/.](?:{YEAR}|\d\d\b(?!\.\d))"
    rf"|(?:{DAY}\.? (?:of |de )?[^\W\d]{{3,10}}\.?(?: de)?|(?i:{MONTH}) {DAY}),? {YEAR}"
    r"|\d{4}年\d\d?月\d\d?日"
)
_WEEKDAY = "|".join(f"{name[:3]}(?:{name[3:]})?" for name in WEEKDAY_NAMES)
_TIME = r"\d\d?:\d\d(?::\d\d)?(?: ?(?i:[ap]\.?m\.?))?(?: [A-Z]{2,4}\b)?"
# Every pattern that includes this one has the groups `date` and `yearless`.
_DATE = (
    rf"(?:(?:{_WEEKDAY})\.?,? )?(?P<date>{_FULL_DATE}|\b{MONTH} {YEAR}"
    rf"|(?P<yearless>{DAY} (?i:{MONTH})|\b(?i:{MONTH}) {DAY}|\b\d\d?/\d\d?\b(?!/)))"
    rf"(?:,? (?:at )?{_TIME})?"
)
_UPDATE = (
    r"(?P<label>(?i:updated?|correct(?:ion|ed)|edit(?:or.s note)?|added|addendum|postscript"
    r"|nachtrag|mise à jour|actualización|更新))(?: #?\d\b(?! [^\W\d]|/))?"
)
_DATED_UPDATE = rf"{_UPDATE}(?: on| as of| at)?[\W_]*(?:{_TIME}\W+)?{_DATE}"

DATED_UPDATE = re.compile(rf"[\W_]*{_DATED_UPDATE}")
UNDATED_UPDATE = re.compile(rf"[\W_]*{_UPDATE}[*_\])]*(?:[:：]| [-–—] |$)")
BRACKETED_UPDATE = re.compile(rf"(?<=\S )[\[(]{_DATED_UPDATE}[^\])]*[\])]")
OPENING_DATE = re.compile(rf"[\W_]*(?:Sent: )?{_DATE}[*_]*(?: ?[:：)\]|–—]| -|\.?[*_]*$|\.[*_]+)")
DATED_HEADING = re.compile(
    rf"(?:^(?:Week (?:of|\w+ing) )?|(?:[:,(|–—]| -) ?(?=[^:]{{,30}}$)){_DATE}"
)
DAY_IN_PROSE = re.compile(rf"(?P<date>{_FULL_DATE}|(?P<yearless>{DAY} {MONTH}|\b{MONTH} {DAY}))")
