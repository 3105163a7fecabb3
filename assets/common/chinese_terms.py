"""Translates a Chinese question's comparisons, so that the English parser reads them.

Both languages put the verb between the subject and the number, so each word is replaced in place.
"""

import re

from assets.common.chinese_periods import VAGUE_TIMES

# In order of precedence. The last few are words that the English parser asks about.
_WORDS = {
    r"会不会|是不是|能不能|是否|能否|会否|[吗呢]|的(?:概率|可能性|几率)有?是?多[大少高]": "",
    r"(?:不会|未能|不能|无法)": "not",
    r"(?:[是为有]|达到)?(?:多少|多高)[^\s?,]{0,4}": "be what",
    r"不[低少小]于|至少(?:达到|[为是有])?|达到或[超高][过于]|大于等于": "be at least",
    r"不[高多大]于|至多[为是有]?|小于等于": "be at most",
    r"不超过": "not exceed",
    r"[保维]持在?(?=[高低]于|[^高低])": "stay",
    r"收(?:盘价?)?[于在报]": "close",
    r"[高多大]于": "be above",
    r"[低少小]于|不足|不到": "be below",
    r"超过|超出": "exceed",
    r"[突升涨]破|站上": "break above",
    r"跌[破穿]": "fall below",
    r"触及|达到": "reach",
    r"(?:上|回)?[涨升][到至]": "rise to",
    r"(?:下|回)?[跌降落][到至]": "fall to",
    r"[及或]?以上|或更[高多]": "or more",
    r"[及或]?以下|或更[低少]": "or less",
    r"在?任何(?:时候|时间|时点)|曾经?|一度": "ever",
    r"一直|始终": "at all times",
    r"(?:目前|现在|当前)的?(?:水平|价格)?": "its current level",
    r"月平?均[价值]?": "monthly average",
    r"年平?均[价值]?": "annual average",
    r"平均值?|均[价值]": "average",
    r"最高[价值点]?|峰值": "highest",
    r"最低[价值点]?": "lowest",
    r"总[计和共]|[合累共]计|一共": "in total",
    r"通胀|通货膨胀": "inflation",
    r"[同环]比|[涨跌增降]幅|增[长速加]|减少|上[涨升]|下[跌降]|变[化动]|回报|[价利]差": "change",
    r"盘中": "intraday",
    r"连续|次(?!级)": "consecutive",
    r"之间|介于": "between",
    r"[和与且或]|如果|(?<![合兼])并": "and",
    r"[不未没]": "no",
    rf"(?![^年]年期)(?:{VAGUE_TIMES})(?!期)": "days",
    r"[将会能]|(?<=[\s,])[在是为的]|[在是为](?=[\s\d$])": "",
}
_THAN = re.compile(r"(than [^,]+),\s*更?([高低多少])|比(?:现在|目前)更?([高低多少])")
_SIDES = {"高": "higher", "多": "higher", "低": "lower", "少": "lower"}


def terms_in_english(text: str) -> str:
    """Takes a text whose periods are already in English. Names stay in Chinese."""
    text = re.sub(r"多少(?:个交易日|[天周次]|个月)", " days ", text.replace("。", ". "))
    text = _THAN.sub(lambda f: f" be {_SIDES[f[2] or f[3]]} {f[1] or 'than today'} ", text)
    for pattern, english in _WORDS.items():
        text = re.sub(pattern, f" {english} ", text)
    text = " ".join(text.split())
    text = re.sub(r"\b(stay|close) be\b", r"\1", text)
    return re.sub(r"(?<=[^\0-\x7f] )(?=[\d.$]+\S* or (?:more|less))", "be ", text)
