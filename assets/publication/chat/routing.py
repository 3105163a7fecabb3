"""Decides which section of the report a question asks for, by its nearest example question."""

import re
import tomllib
from collections.abc import Mapping
from pathlib import Path

from assets.common.attribution import NAME
from assets.common.numbers import figures_in
from assets.publication.layout.assembly import ReportLayout
from assets.publication.layout.extracts import AGAINST, FOR, OPENING, RECENT, RECORD, SIMULATION
from resources.encoders import Encoders
from resources.text.dates import months_in
from resources.text.languages import has_chinese
from resources.text.words import content_words, stem, stems

MIN_SIMILARITY = 0.55

_EXAMPLES = tomllib.loads(Path(__file__).with_name("example_questions.toml").read_text("utf-8"))
_SECTIONS = {
    "forecast": OPENING,
    "reasons": FOR,
    "against": AGAINST,
    "signposts": "Signposts",
    "resolution": "How it resolves",
    "base_rate": "The base rate",
    "limits": "Limits",
    "sources": "Sources",
    "actors": "The actors",
    "simulation": SIMULATION,
    "claims": None,
}
_SERIES_SECTIONS = _SECTIONS | {"base_rate": RECORD, "values": RECENT, "record": RECORD}


def section_asked_for(text: str, layout: ReportLayout, encoders: Encoders) -> str | None:
    """The section, unless the question has a name, figure or month that the forecast lacks."""
    forecast = layout.inputs.forecast
    names = layout.wording.outcomes(forecast)
    ours = " ".join([layout.inputs.question.text, layout.title, *names.values()])
    has_new_name = any(name not in ours for name in NAME.findall(text[1:]))
    if has_new_name or figures_in(text) - figures_in(ours) or months_in(text) - months_in(ours):
        return None
    known = _SERIES_SECTIONS if layout.inputs.target else _SECTIONS
    section = _nearest_section(_without_subject(text, ours), known, encoders)
    others = [re.escape(names[scenario.name]) for scenario in forecast.ranked[1:]]
    names_another_outcome = any(re.search(rf"(?i)(?<![a-z]){name}\W*$", text) for name in others)
    return AGAINST if section == FOR and names_another_outcome else section


def _without_subject(text: str, ours: str) -> str:
    """Puts "it" for the forecast's own words, since the examples are about no subject."""
    known = stems(ours)
    own = [re.escape(word) for word in content_words(text) if stem(word) in known]
    if not own:
        return text
    word = rf"(?<![a-z])(?:{'|'.join(own)})(?:['’]s)?(?![a-z])"
    phrase = rf"(?i)(?:\bthe )?{word}(?:(?: [a-z]{{1,3}})? ?{word})*"
    return re.sub(phrase, "它" if has_chinese(text) else "it", text)


def _nearest_section(text: str, known: Mapping[str, str | None], encoders: Encoders) -> str | None:
    sections = {
        example: section
        for key, section in known.items()
        for example in _EXAMPLES[key]
        if has_chinese(text) or not has_chinese(example)
    }
    asked, *vectors = encoders.suited_to(text).embed([text, *sections])
    similarity = {one: vector @ asked for one, vector in zip(sections, vectors, strict=True)}
    nearest = max(similarity, key=similarity.__getitem__)
    return sections[nearest] if similarity[nearest] >= MIN_SIMILARITY else None
