"""Answers a question about the forecast itself with the section of the report that it asks for."""

import re
from dataclasses import replace

from assets.common.attribution import NAME
from assets.common.numbers import figures_in
from assets.publication.layout import markup
from assets.publication.layout.assembly import ReportLayout
from assets.publication.layout.extracts import AGAINST, FOR, OPENING, SIMULATION, UNSEEN, Extract
from resources.text.dates import months_in
from resources.text.words import stems

MOST_LINES = 16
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

CitedLine = tuple[str, tuple[str, ...]]  # its words and claim ids


def report_lines_on(question: str, whole: ReportLayout) -> list[CitedLine]:
    """The section's lines, after the title and any supposition, which say what they are about."""
    if not (section := _section_asked_for(question, whole)):
        return []
    title = _plain_lines(replace(whole, extract=Extract((), has_charts=False)))
    sections = (UNSEEN, section) if section == "Limits" else (section,)
    lines = _plain_lines(replace(whole, extract=Extract(sections, has_charts=False)))
    return lines[: len(title) + MOST_LINES]


def _section_asked_for(text: str, layout: ReportLayout) -> str | None:
    """The section that a question names, unless it also brings up words, figures or dates."""
    inputs, forecast = layout.inputs, layout.inputs.forecast
    names = layout.wording.outcomes(forecast)
    ours = " ".join([inputs.question.text, layout.title, *names.values()])
    label, rest = next((label for label, p in _PATTERNS.items() if p.search(text)), None), text
    for pattern in _PATTERNS.values():
        rest = pattern.sub(" ", rest)
    new_words = stems(rest) - stems(ours) - _FILLER
    if label == OPENING:  # it may be put in the evidence's words, but may name nothing else
        new_words -= stems(" ".join(cited.quote for cited in inputs.passages.values()))
        new_words |= {name for name in NAME.findall(rest[1:]) if name not in ours}
    if new_words or figures_in(rest) - figures_in(ours) or months_in(rest) - months_in(ours):
        return None
    others = [names[scenario.name] for scenario in forecast.ranked[1:]]
    if label == FOR and any(re.search(rf"(?i)(?<![a-z]){re.escape(n)}\W*$", text) for n in others):
        return AGAINST
    asks_it_again = re.match(r"(?i)(will|would) |.*(是否|会不会)", text) and stems(rest)
    return label or (OPENING if asks_it_again else None)


def _plain_lines(layout: ReportLayout) -> list[CitedLine]:
    """Renders an extract as lines of plain text. A table has one a row, and no heading row."""
    lines, words, claim_ids = list[CitedLine](), "", list[str]()
    for token in markup.flat_tokens(layout.markdown):
        if token.type in ("heading_close", "paragraph_close", "softbreak", "tr_close"):
            lines.append((words.strip().removesuffix(" ·"), tuple(claim_ids)))
            words, claim_ids = "", []
        elif token.type == "thead_close":
            lines.pop()
        elif token.type == "td_close":
            words = f"{words.strip()} · "
        elif token.type == "citation":
            claim_ids.append(token.content)
        else:
            words += token.content
    return lines
