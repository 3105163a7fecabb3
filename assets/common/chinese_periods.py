"""Translates the time phrases of a Chinese question, so that the English parser reads them."""

import re

from assets.common.numbers import value_of_numeral
from resources.text.dates import MONTH_NAMES

_NUMBER = r"(?:\d+|[一二两三四五六七八九十百]+)"
_DIGITS = str.maketrans("〇零一二三四五六七八九", "00123456789")
_NAMED = {
    **dict.fromkeys(("今年", "本年度", "本年"), "this year"),
    **dict.fromkeys(("本月", "这个月"), "this month"),
    **dict.fromkeys(("下个月", "下月"), "next month"),
    **dict.fromkeys(("本季度", "这个季度"), "this quarter"),
    **dict.fromkeys(("下个季度", "下季度"), "next quarter"),
    **{"明年": "next year", "去年": "last year", "今天": "today", "明天": "tomorrow"},
}
_UNITS = {"天": "days", "日": "days", "周": "weeks", "星期": "weeks"}
_UNITS |= {"个月": "months", "年": "years"}
_DURATION = re.compile(
    rf"(?P<ahead>未来|今后|接下来的?)?(?<![\d后起])(?P<count>{_NUMBER}|半) ?"
    rf"(?P<unit>{'|'.join(_UNITS)})"
    r"(?(ahead)(?:[之以]?内)?|[之以]?内)"
)
_TIME = re.compile(
    r"(?P<lead>截至|截止到?|[在于到至比较自从])? ?"
    r"(?P<time>(?:(?P<digits>(?<!\d)\d{4}|二[〇零][〇零一二三四五六七八九]{2}) ?年"
    rf"|(?P<named>{'|'.join(_NAMED)})|(?P<this_year>(?<![\d半])年(?=[底末内])))? ?"
    rf"(?:(?P<month>{_NUMBER}) ?月份?(?: ?(?P<day>{_NUMBER}) ?[日号])?"
    r"|第?(?P<quarter>[1-4一二三四])季度|Q(?P<q>[1-4])(?=[^\0-\x7f])|(?P<half>[上下])半年)?)"
    r"(?P<end>[年月]?[底末]|结束)?(?P<tail>或?[之以]?前|为止|[之以]?[内后]|以来|起|的|[至到](?=\d))?"
)
_MODAL = re.compile(r"[，,？?]|会|能|将|是|有|可|还|吗|$")
# "Early", "mid" and the seasons.
_IMPRECISE = re.compile(r"年?初|[上中下]旬|年?中(?![国央美欧俄日东])|[春夏秋冬]")
VAGUE_TIMES = (
    r"(?<![目当提此空眼面])[之以]?前(?![景往进者任总首列三五十\d])|[之以]后|期间|届时|为止|截[至止]|任期"
    r"|财年|财季|赛季|年度|季度|[春夏秋冬][天季节]"
    r"|[上中下]旬|[年月][初中底末内]"
    r"|[本下这上]个?(?:周|星期)|(?:周|星期)[一二三四五六日天末]"
    r"|下一?[次届轮]|[本这][次届轮]|[后前]年|近期|短期|未来|很快|农历|国庆|元旦|圣诞|中秋|两会|大选"
    r"|(?:\d|[一二两三四五六七八九十半几数])个?[年月日天周]"
)


def periods_in_english(text: str, as_of_year: int) -> str:
    """Translates each time phrase that it can, and leaves the rest for VAGUE_TIMES."""
    text = _DURATION.sub(_translate_duration, text)
    return _TIME.sub(lambda found: _translate_time(found, as_of_year), text)


def _translate_duration(found: re.Match[str]) -> str:
    if found["count"] == "半":
        return " within 6 months, " if found["unit"] == "年" else found[0]
    is_a_date = found["unit"] == "年" and len(found["count"]) == 4
    if is_a_date or found.string[: found.start()].endswith(("月", "上", "下")):
        return found[0]
    return f" within {_number(found['count'])} {_UNITS[found['unit']]}, "


def _translate_time(found: re.Match[str], as_of_year: int) -> str:
    if not (period := _period(found)) or _IMPRECISE.match(found.string, found.end()):
        return found[0]
    lead, tail, is_exact = found["lead"] or "", found["tail"] or "", found["end"] or found["day"]
    if lead in ("比", "较"):
        return f" than {period}, "
    if lead in ("自", "从") or tail.endswith(("后", "来", "起", "至", "到")):
        return f" from {period}, "
    if tail.endswith("前") and not is_exact:  # 六月前 is "before June" to some, "by June" to others
        return found[0]
    if tail.endswith(("前", "止")) or lead.endswith(("至", "到", "止")):
        return f" by {period}, "
    is_bare_year = found["digits"] and period.isdigit()
    stands_alone = lead or tail.endswith("内") or _MODAL.match(found.string, found.end())
    is_far = is_bare_year and int(period) > as_of_year + 1
    if tail == "的" or (is_bare_year and not stands_alone and (found.start() or is_far)):
        return f" the {period} 的"  # as in 2030年气候目标, it describes a thing
    return f" {'on' if found['day'] else 'in'} {period}, "


def _period(found: re.Match[str]) -> str | None:
    year = (found["digits"] or "").translate(_DIGITS) or _NAMED.get(found["named"], "")
    if found["month"] and not 1 <= _number(found["month"]) <= 12:
        return None
    quarter = found["quarter"] or found["q"]
    parts = [
        found["day"] and str(_number(found["day"])),
        found["month"] and MONTH_NAMES[_number(found["month"]) - 1],
        quarter and f"Q{_number(quarter)}",
        found["half"] and f"H{'上下'.index(found['half']) + 1}",
        "this year" if found["this_year"] else year,
    ]
    period = " ".join(filter(None, parts))
    return f"the end of {period}" if period and found["end"] else period


def _number(written: str) -> int:
    return int(written[:9]) if written.isdecimal() else value_of_numeral(written)
