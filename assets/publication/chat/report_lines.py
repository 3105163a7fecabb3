"""A question about the forecast itself is answered with the report's own lines."""

import re
from itertools import groupby

from assets.common.numbers import figures_in
from assets.publication.auditing.lines import Line, lines_of
from assets.publication.auditing.odds import OPENING
from assets.publication.grounding.attribution import NAME
from assets.publication.grounding.sentence_check import Checker
from assets.publication.layout.editions import SIMULATION, Edition
from resources.text.dates import months_in
from resources.text.words import stems
from schemas.forecast import Forecast

MOST_LINES = 16
FOR, AGAINST = "What drives it", "The best case against"
# The words that ask for each section. The first to match decides.
_SECTION_WORDS = {
    AGAINST: r"(case|argu\w+|evidence) against|counter\w*|wrong|反面|反对的理由",
    "Signposts": r"signposts?|watch( for)?|look out for|change your mind|信号|留意",
    "How it resolves": r"resol\w+|settled?|criteria|判定",
    "The base rate": r"base rate|outside view|基准概率",
    "Limits": r"limit\w*|caveats?|weakness\w*|assum\w+|局限",
    "Sources": r"sources?|documents|来源",
    "The actors": r"actors|players|各方",
    SIMULATION: r"simulat\w+|模拟",
    FOR: r"why|drivers?|drives?|reasons?|evidence( for)?|依据|为什么|理由",
    OPENING: r"probabilit\w+|chances?|odds|likel\w+|forecast|predict\w*|outcome|summar\w+"
    r"|conclusion|bottom line|概率|可能性?|预测|结论|结果|总结",
}
_PATTERNS = {
    label: re.compile(rf"(?i)(?<![a-z])({words})(?![a-z])")
    for label, words in _SECTION_WORDS.items()
}
_FILLER = stems(
    "report think main key strongest best top give tell say says you your me use used happen "
    "happened go succeed 报告 主要 多大 怎么 这么 认为 完成 发生 成功"
)

Said = tuple[str, tuple[str, ...]]


def own_lines_on(text: str, edition: Edition, checker: Checker) -> list[Said]:
    """They begin with the question and any supposition, so that nobody takes them for another's."""
    if not (label := _section_asked_for(text, edition, checker)):
        return []
    lines = lines_of(edition)
    heading = [line for line in lines if line.part.level == 1]
    own = [
        line for line in lines if line.part.label == label and line.kind not in ("heading", "head")
    ]
    shown = [(line.words, line.citations) for line in heading] + _with_rows_joined(own)
    return shown[: len(heading) + MOST_LINES] if own else []


def _section_asked_for(text: str, edition: Edition, checker: Checker) -> str | None:
    forecast = edition.files.one("forecast.json", Forecast)
    names = edition.wording.outcomes(forecast)
    ours = " ".join([checker.question.text, edition.parts[0].heading, *names.values()])
    label, rest = next((label for label, p in _PATTERNS.items() if p.search(text)), None), text
    for pattern in _PATTERNS.values():
        rest = pattern.sub(" ", rest)
    new_words = stems(rest) - stems(ours) - _FILLER
    if label == OPENING:  # it may be put in the evidence's words, but may name nothing else
        new_words -= stems(" ".join(cited.quote for cited in checker.grounds.values()))
        new_words |= {name for name in NAME.findall(rest[1:]) if name not in ours}
    if new_words or figures_in(rest) - figures_in(ours) or months_in(rest) - months_in(ours):
        return None
    others = [names[scenario.name] for scenario in forecast.ranked[1:]]
    if label == FOR and any(re.search(rf"(?i)(?<![a-z]){re.escape(n)}\W*$", text) for n in others):
        return AGAINST
    asks_it_again = re.match(r"(?i)(will|would) |.*(是否|会不会)", text) and stems(rest)
    return label or (OPENING if asks_it_again else None)


def _with_rows_joined(lines: list[Line]) -> list[Said]:
    said = []
    for _, run in groupby(lines, lambda line: (line.kind, line.row or id(line))):
        cells = list(run)
        cited = tuple(claim_id for cell in cells for claim_id in cell.citations)
        said.append((" · ".join(cell.words for cell in cells), cited))
    return said
