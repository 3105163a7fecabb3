"""Finds people and organisations in Chinese text, with jieba's part-of-speech tags."""

import re
from collections.abc import Iterator

from resources.text.languages import HAN

SAYS = "表示|认为|指出|强调|警告|透露|回应|宣布|说|称"
_TITLE = (
    "主席|总统|总理|首相|部长|局长|行长|市长|省长|院长|主任|书记|董事长|总裁|总经理|执行官"
    "|发言人|负责人|经济学家|分析师|工程师|教授|研究员|理事|委员|议员"
)
_TITLED_SPEAKER = re.compile(rf"(?:{_TITLE})([{HAN}·]{{2,6}}?)(?:{SAYS}|在|则|也|\d)")
_ORGANISATION_SUFFIX = re.compile(
    r"(公司|集团|银行|委员会|协会|研究院|大学|法院|政府|央行|联储|局|部)$"
)
_NOUN_TAG = re.compile(r"n|j|vn|eng")
MAX_NAME_CHARS = 14


def chinese_names(text: str) -> list[tuple[int, int, str]]:
    """Returns (start, end, "PER" or "ORG") for each name."""
    found = [(*speaker.span(1), "PER") for speaker in _TITLED_SPEAKER.finditer(text)]
    for start, end, kind in _tagged_names(text):
        if not any(start < other_end and other < end for other, other_end, _ in found):
            found.append((start, end, kind))
    return sorted(found)


def _tagged_names(text: str) -> Iterator[tuple[int, int, str]]:
    import rjieba

    end = run_start = 0
    for word, pos in rjieba.tag(text):
        start, end = end, end + len(word)
        if _ORGANISATION_SUFFIX.search(word) and (pos in ("nt", "j") or len(word) > 1):
            if 2 < end - run_start <= MAX_NAME_CHARS and (run_start < start or pos in ("nt", "j")):
                yield run_start, end, "ORG"
            run_start = end
        elif pos in ("nr", "nrt", "nrfg") and re.match(SAYS, text[end:]) and len(word) > 1:
            yield start, end, "PER"
        elif not _NOUN_TAG.match(pos) or re.search(f"({_TITLE})$", word):
            run_start = end
