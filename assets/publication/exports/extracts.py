"""The brief and the digest. Both are lines of the audited report, with nothing simulated."""

from collections.abc import Iterator

from assets.common.markdown import CITATION, link
from assets.publication.exports.pdf import credit_of, page_count, pdf_of
from assets.publication.grounding.grounds import grounds_in
from assets.publication.layout import markup
from assets.publication.layout.editions import Edition, Part
from schemas.stops import BadInput

PAGES = 2
ALWAYS = ("Part I: The forecast", "The market", "Since the last forecast", "Compared with the base")
ARGUED = ("What drives it", "The best case against", "Signposts")
CAVEATS = ("Gaps and waivers", "Open contradictions")
EXTRACT = "This brief is an extract. The full report has the rest of the evidence, and every limit."
# From the fullest: the points in a section, the rows of a table, and whether charts are kept.
SIZES = ((4, 12, True), (3, 12, True), (2, 10, True), (2, 8, False), (1, 6, False), (0, 4, False))


def brief_markdown(edition: Edition, size: tuple[int, int, bool] = SIZES[1]) -> str:
    points, rows, has_charts = size
    kept = []
    for part in edition.parts:
        if part.level == 1 or part.label in (*ALWAYS, "How it resolves"):
            blocks = [_fewer_rows(b, rows) for b in _blocks(part) if has_charts or b[:2] != "!["]
        elif part.label in CAVEATS or (part.label in ARGUED and points):
            blocks = _first_points(part, max(points, 1))
        else:
            continue
        heading = part.markdown.partition("\n")[0].lstrip("# ")
        kept += (
            [] if part.label == ALWAYS[0] else [f"{'#' if part.level == 1 else '###'} {heading}"]
        )
        kept += blocks
    return "\n\n".join([*kept, edition.wording.label(EXTRACT)]) + "\n"


def brief_pdf(edition: Edition, seal: str) -> tuple[bytes, str]:
    """The fullest that fits, with its Markdown."""
    for size in SIZES:
        markdown = brief_markdown(edition, size)
        pdf = pdf_of(markdown, edition, seal, is_brief=True)
        if page_count(pdf) <= PAGES:
            return pdf, markdown
    raise BadInput("The question's own terms do not fit two pages.", "Export it with `format=pdf`.")


def digest_markdown(edition: Edition) -> str:
    """Short enough for an email: the answer, the table, and one point on each side."""
    kept = []
    for part in edition.parts:
        if part.level == 1:
            kept.append(part.markdown.strip())
        elif part.label == ALWAYS[0]:
            kept += [_fewer_rows(block, 6) for block in _blocks(part) if block[:2] != "!["]
        elif part.label in ARGUED[:2]:
            kept += _first_points(part, 1)
    return "\n\n".join(kept) + "\n"


def with_numbered_sources(markdown: str, edition: Edition, seal: str) -> str:
    """For a reader who has neither the pack nor its charts."""
    grounds = grounds_in(edition.files)
    credits = {
        claim_id: link(credit_of(grounds[claim_id], edition), grounds[claim_id].source.url)
        for claim_id in CITATION.findall(markdown)
    }
    numbers = {credit: n for n, credit in enumerate(dict.fromkeys(credits.values()), start=1)}
    text = CITATION.sub(lambda found: f"[{numbers[credits[found[1]]]}]", markdown)
    blocks = [block for block in text.strip().split("\n\n") if block[:2] != "!["]
    sources = [f"- [{number}] {credit}" for credit, number in numbers.items()]
    footer = f"{edition.wording.label('Seal')} {seal}"
    return "\n\n".join(filter(None, [*blocks, "\n".join(sources), footer])) + "\n"


def as_plain_text(markdown: str) -> str:
    ends = {"td_close": "  ", "th_close": "  ", "tr_close": "\n", "table_close": "\n"}
    ends |= {"heading_close": "\n\n", "paragraph_close": "\n\n", "softbreak": " "}
    tokens = [
        part for token in markup.parser().parse(markdown) for part in token.children or [token]
    ]
    return "".join(token.content or ends.get(token.type, "") for token in tokens).strip() + "\n"


def _blocks(part: Part) -> Iterator[str]:
    lines = part.markdown.split("\n")
    for token in markup.parser().parse(part.markdown)[1:]:
        if token.level == 0 and token.map:
            yield "\n".join(lines[slice(*token.map)]).strip()


def _first_points(part: Part, most: int) -> list[str]:
    """A point is a quotation, a list's item or a cited sentence."""
    kept, left = [], most
    for block in _blocks(part):
        if block.startswith("- "):
            points = [f"- {item}" for item in f"\n{block}".split("\n- ")[1:]]
        else:
            points = [block] if block.startswith(">") else block.split("\n")
        shown = [
            point for place, point in enumerate(points) if place < left or _is_a_decision(point)
        ]
        kept += ["\n".join(shown)] * bool(shown)
        left -= len(points) * bool(block.startswith("- ") or CITATION.search(block))
    return kept


def _is_a_decision(point: str) -> bool:
    """A brief always tells of what the analyst waived or set aside."""
    return point.startswith(("- The analyst ", "- 分析师"))


def _fewer_rows(block: str, most: int) -> str:
    """The likeliest rows of a table, in their own order."""
    lines = block.split("\n")
    if not block.startswith("|") or len(lines) - 2 <= most:
        return block

    def odds(row: str) -> float:
        return float(row.rsplit(" | ", lines[0].count(" | "))[1].rstrip("% |"))

    likeliest = sorted(lines[2:], key=odds, reverse=True)[:most]
    return "\n".join([*lines[:2], *(row for row in lines[2:] if row in likeliest)])
