"""Classifies a statement by its wording: its kind, negation and absolute terms."""

import re

from schemas.research import ClaimKind

_RECOMMENDATION = re.compile(
    r"\b(should|ought to|must|needs? to|recommend\w*|urge[sd]?|call(s|ed)? for)\b"
    r"|应当|必须|建议|呼吁",
    re.I,
)
_PREDICTION = re.compile(
    r"\b(will|would|expect\w*|anticipat\w+|forecast\w*|predict\w*|intend\w*|plans?|believes?|thinks?"
    r"|in my view|willing|prepared to)\b|将|预计|计划|认为|打算",
    re.IGNORECASE,
)
_HEDGE = re.compile(
    r"\b((?-i:may)|might|could|would|if|unless|provided|assuming|(un)?likely|probably|possibl[ey]|perhaps"
    r"|appears?|seems?|suggests?|expect\w*|reportedly|alleged\w*)\b"
    r"|可能|或许|也许|如果|若|除非|一旦|预计|有望|似乎|据称",
    re.IGNORECASE,
)
_UNIVERSAL = re.compile(
    r"\b(all|every\w*|always|never|none|nobody|unanimous\w*"
    r"|(?<!less )(?<!more )certain(ly)?|definitely|guaranteed?)\b|所有|全部|从不|必然|肯定",
    re.IGNORECASE,
)
_NEGATION = re.compile(
    r"\b(not|no|never|cannot|unlikely)\b|n['’]t\b|不(?![断仅过少同])|没|未(?!来)|无法", re.I
)
_NEGATIVE_WORD = re.compile(
    r"\b(cut(s|ting)?|lower(s|ed|ing)?|reduc\w+|declin\w+|fall(s|en|ing)?|fell|diminish\w*|eas(e|es|ed|ing)"
    r"|weaken\w*|shr[iau]nk\w*|reced\w+|oppos\w+|against|reject\w*|block\w*|ban(s|ned)?|fail\w*|los(e|es|ing)|lost"
    r"|harm\w*|wrong|delay\w*)\b",
    re.IGNORECASE,
)


def kind_of(text: str) -> ClaimKind:
    if _RECOMMENDATION.search(text):
        return "recommendation"
    return "speculation" if _PREDICTION.search(text) or _HEDGE.search(text) else "factual"


def universals(text: str) -> set[str]:
    return {match[0].lower() for match in _UNIVERSAL.finditer(text)}


def is_negated(text: str) -> bool:
    return bool(_NEGATION.search(text))


def opposite_polarity(one: str, other: str) -> bool:
    """Whether just one statement is negative: negated or about a decrease, but not both."""
    first, second = (is_negated(text) != bool(_NEGATIVE_WORD.search(text)) for text in (one, other))
    return first != second
