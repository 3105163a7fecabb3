"""Writes an extract as Markdown or plain text, for a reader who does not have the pack."""

import re

from assets.common.markdown import CITATION, link
from assets.publication.layout import markup
from assets.publication.layout.assembly import ReportLayout


def with_numbered_sources(layout: ReportLayout, seal: str) -> str:
    """The Markdown with a number for each citation, then the list of sources and the seal."""
    credits = {
        claim_id: link(layout.wording.credit(cited), cited.source.url)
        for claim_id, cited in layout.cited.items()
    }
    numbers = {credit: n for n, credit in enumerate(dict.fromkeys(credits.values()), start=1)}
    body, disclaimer = layout.body_and_disclaimer
    text = CITATION.sub(lambda found: f"[{numbers[credits[found[1]]]}]", body)
    text = re.sub(r"(\[\d+\])( \1)+", r"\1", text)  # two passages of one source
    sources = "\n".join(f"- [{number}] {credit}" for credit, number in numbers.items())
    footer = f"{layout.wording.label('Seal')} {seal}"
    return "\n\n".join(filter(None, [text.strip(), sources, disclaimer.strip(), footer])) + "\n"


def as_plain_text(markdown: str) -> str:
    ends = {"td_close": "  ", "th_close": "  ", "tr_close": "\n", "table_close": "\n"}
    ends |= {"heading_close": "\n\n", "paragraph_close": "\n\n", "softbreak": " "}
    tokens = markup.flat_tokens(markdown)
    return "".join(token.content or ends.get(token.type, "") for token in tokens).strip() + "\n"
