"""What the user brings: a question, documents and settings."""

import re
from collections.abc import Iterable, Sequence
from datetime import date
from operator import not_
from typing import Annotated, Literal, NamedTuple, get_args

from pydantic import Field

from schemas.base import Artifact, Digest, Record, Stored
from schemas.inputs import Spelling
from schemas.model_names import MODEL_STAGES, with_effort
from schemas.quantities import Quantity

Depth = Literal["quick", "standard", "deep", "ultradeep"]
SearchService = Literal[
    "exa",
    "tavily",
    "firecrawl",
    "jina",
    "searxng",
    "wikipedia",
    "gdelt",
    "openalex",
    "semanticscholar",
]
DatedBy = Literal[
    "manifest", "text", "file name", "e-mail", "last row", "file properties", "assumption", "guess"
]
Language = Literal["en", "zh"]
LANGUAGES: dict[Language, str] = {"en": "English", "zh": "Chinese"}
QuestionKind = Literal["options", "number", "date", "open"]
THOROUGH: tuple[Depth, ...] = ("deep", "ultradeep")
YES_NO = ("yes", "no")
_YES_OR_NO = dict.fromkeys(("y", "true", "1", "1.0"), "yes")
_YES_OR_NO |= dict.fromkeys(("n", "false", "0", "0.0"), "no")
_MODEL_STAGE_OF = {"knowledge": "research", "publication": "report"}
MAX_OPTIONS = 200
MAX_ACTORS = 200
MAX_ROUNDS = 200
MAX_SEEDS = 20
NO_SERIES = "none"
SERVICE_SERIES = re.compile(r"([A-Za-z][\w-]+):(.*)", re.DOTALL)  # one letter is a drive


def option_named(text: str, options: Sequence[str]) -> str | None:
    """The option that the text names, whatever its case. A spreadsheet's TRUE or 1 is a yes."""
    names, said = {name.casefold(): name for name in options}, " ".join(text.casefold().split())
    return names.get(said) or names.get(_YES_OR_NO.get(said, ""))


class SeriesPath(NamedTuple):
    path: str
    column: str | None


class Sizes(NamedTuple):
    key_questions: int
    actors: int
    rounds: int
    draws: int
    passes: int  # gap-closing searches in each lane
    pages: int  # in each lane
    sections: int  # of the report's further evidence, at most
    reading_tokens: int  # of the sources, that a capable model reads
    passages: int  # that it keeps as evidence


SIZES: dict[Depth, Sizes] = {
    # key questions, actors, rounds, draws, passes, pages, sections, reading tokens, passages
    "quick": Sizes(3, 5, 3, 3, 1, 8, 2, 20_000, 20),
    "standard": Sizes(6, 8, 8, 5, 2, 16, 4, 54_000, 48),
    "deep": Sizes(10, 12, 16, 7, 4, 32, 6, 160_000, 80),
    "ultradeep": Sizes(14, 20, 24, 9, 6, 60, 8, 400_000, 120),
}


class Question(Artifact):
    text: str = Field(min_length=1)
    kind: QuestionKind = "options"
    options: tuple[str, ...] = Field(default=(), max_length=MAX_OPTIONS)
    as_of: date
    resolves: date | None = None
    criteria: str | None = None
    settled_by: str | None = None
    span: tuple[Quantity, Quantity] | None = Field(default=None, description="A plausible range")
    thresholds: tuple[Quantity, ...] = ()
    unit: str | None = None
    condition: str | None = Field(
        default=None, exclude_if=not_, description="What it asks of a number, said outright"
    )
    first_asked: date | None = Field(
        default=None, exclude_if=not_, description="For a later date of a question"
    )

    @property
    def counts_from(self) -> date:
        """The day that "today" means, and after which "before July" starts, for all its dates."""
        return self.first_asked or self.as_of

    @property
    def is_yes_no(self) -> bool:
        return {option.casefold() for option in self.options} == set(YES_NO)

    @property
    def with_options(self) -> str:
        return self.text if self.is_yes_no else f"{self.text} {', '.join(self.options)}".strip()


class Settings(Record):
    """The choices that are saved with a key. To add one, declare it here with a description."""

    model: str = Field(
        description="`local`, a hosted model, PROVIDER:MODEL, a GGUF file or a client."
    )
    fast_model: str | None = Field(
        default=None, description="A cheaper one, for research and simulation."
    )
    stage_models: Annotated[dict[str, str], Spelling("stage_model", metavar="STAGE=MODEL")] = Field(
        default_factory=dict, description="One stage's own model, as STAGE=MODEL."
    )
    fallback_model: str | None = Field(
        default=None, description="One to use when another is unavailable."
    )
    ensemble: Annotated[tuple[str, ...], Spelling(metavar="MODEL")] = Field(
        default=(), description="A further model to forecast with."
    )
    effort: Annotated[dict[str, str], Spelling(metavar="[STAGE=]EFFORT")] = Field(
        default_factory=dict,
        exclude_if=not_,
        description="How much to reason: none, low, medium, high or default.",
    )
    premortem: bool = Field(default=False, description="Ask how the forecast could be wrong.")
    model_files: dict[str, str] = Field(default_factory=dict)  # GGUF files, by name
    depth: Depth = Field(description="quick, standard, deep or ultradeep.")
    docs: Annotated[tuple[str, ...], Spelling(metavar="PATH")] = Field(
        description="A folder, a file, a list of URLs or a URL."
    )
    series: Annotated[str | None, Spelling(metavar="FILE[#COLUMN]")] = Field(
        default=None,
        exclude_if=not_,
        description="The number's own history: a table, PROVIDER:ID, or none.",
    )
    web: bool | None = Field(
        default=None, description="Search the web. Default: only with no documents or series."
    )
    markets: bool | None = Field(
        default=None, description="Read prediction markets. Default: with the web."
    )
    search: Annotated[tuple[SearchService, ...], Spelling(metavar="SERVICE")] = Field(
        default=(), description=f"One of {', '.join(get_args(SearchService))}."
    )
    assume_date: Annotated[date | None, Spelling(metavar="DATE")] = Field(
        default=None, description="The date of undated documents."
    )
    actors: int | None = Field(
        default=None, ge=1, le=MAX_ACTORS, description="How many actors to simulate."
    )
    rounds: int | None = Field(
        default=None, ge=1, le=MAX_ROUNDS, description="How many rounds to simulate."
    )
    seed: int = Field(default=0, description="The simulation's seed.")
    seeds: int = Field(default=1, ge=1, le=MAX_SEEDS, description="How many seeds to play.")
    simulate: Annotated[bool, Spelling(flag="simulation")] = Field(
        default=True, description="Simulate the actors."
    )
    guided: bool = Field(default=False, description="Pause at four gates for approval.")
    exemplar: Annotated[str | None, Spelling(metavar="FILE")] = Field(
        default=None, description="A report whose method to borrow."
    )
    language: Language | None = Field(
        default=None, description="The report's: en or zh. Default: the question's."
    )
    translate: bool = Field(default=False, description="Seal the report in the other language too.")

    def model_for(self, stage: str) -> str:
        """A stage's model. The main one forecasts and writes; the fast one takes the many calls."""
        stage = _MODEL_STAGE_OF.get(stage, stage)
        if stage in ("research", "simulation") and not self.reads_text:
            return "local"  # with nothing to read, its no-key steps make no call and load no model
        usual = self.model if stage in ("forecast", "report") else self.fast_model or self.model
        return with_effort(self.stage_models.get(stage, usual), self.effort_for(stage))

    def effort_for(self, stage: str) -> str | None:
        return self.effort.get(_MODEL_STAGE_OF.get(stage, stage))

    @property
    def models(self) -> set[str]:
        others = filter(None, [self.fallback_model, *self.forecasters])
        return {*map(self.model_for, MODEL_STAGES), *others}

    @property
    def forecasters(self) -> tuple[str, ...]:
        others = (with_effort(model, self.effort_for("forecast")) for model in self.ensemble)
        return tuple(dict.fromkeys([self.model_for("forecast"), *others]))

    @property
    def reads_markets(self) -> bool:
        return self.searches_web if self.markets is None else self.markets

    @property
    def searches_web(self) -> bool:
        return not (self.docs or self.has_series) if self.web is None else self.web

    @property
    def reads_text(self) -> bool:
        """Whether there are documents or pages to research. If not, there is only a series."""
        return bool(self.docs) or self.searches_web

    @property
    def simulates(self) -> bool:
        return self.simulate and self.reads_text  # actors come only from text

    @property
    def has_series(self) -> bool:
        """Whether one was given. Otherwise a table among the documents may still serve."""
        return self.series not in (None, NO_SERIES)

    @property
    def series_id(self) -> str | None:
        """PROVIDER:ID, if the series is a service's."""
        return self.series if SERVICE_SERIES.match(self.series or "") else None

    @property
    def series_file(self) -> SeriesPath | None:
        if not self.series or self.series == NO_SERIES or self.series_id:
            return None
        path, _, column = self.series.rpartition("#")  # a path with its own # ends in another
        return SeriesPath(path or column, column.replace("%23", "#") if path else None)

    @property
    def files(self) -> tuple[str, ...]:
        """The folders and files whose changes can make the key stale."""
        return (*self.docs, self.series_file.path) if self.series_file else self.docs

    @property
    def sizes(self) -> Sizes:
        usual = SIZES[self.depth]
        return usual._replace(
            actors=self.actors or usual.actors, rounds=self.rounds or usual.rounds
        )


class Registration(Stored):
    question: Question
    settings: Settings
    asked_on: date = Field(default_factory=date.today)

    @property
    def is_back_dated(self) -> bool:
        return (self.asked_on - self.question.as_of).days > 1  # a colleague's day may differ


class Link(Record):
    """An address to read, with whatever is known of it."""

    url: str
    title: str | None = None
    publisher: str | None = None
    author: str | None = None
    published: date | None = None
    visibility: str | None = Field(default=None, exclude_if=not_)


class Document(Record):
    """A file or a page that was read. Its text is in the store under `sha256`."""

    name: str
    sha256: Digest
    title: str
    url: str | None = None
    snapshot_url: str | None = None
    publisher: str | None = None
    author: str | None = None
    published: date | None = None
    dated_by: DatedBy | None = None
    revised: date | None = None
    seen_by_as_of: bool = False
    is_private: bool = False
    is_declared_public: bool = Field(default=False, exclude_if=not_)
    page_starts: tuple[int, ...] = ()
    unread_pages: tuple[int, ...] = ()
    ocr_pages: tuple[int, ...] = Field(default=(), exclude_if=not_)
    encoding: str | None = Field(default=None, exclude_if=not_, description="Unless it is UTF-8")
    language: str = Field(default="en", exclude_if="en".__eq__)
    is_table: bool = Field(default=False, exclude_if=not_)
    written_between: tuple[date, date] | None = Field(
        default=None, exclude_if=not_, description="For a date such as “December 2026”"
    )
    later_parts: int = Field(
        default=0, exclude_if=not_, description="Rows, columns and entries cut at the as-of date"
    )
    withheld: tuple[int, ...] = Field(
        default=(), exclude_if=not_, description="Offsets of passages that repeat a struck source"
    )
    other_texts: tuple[Digest, ...] = Field(
        default=(), exclude_if=not_, description="The same file uncut, and as it was once read"
    )

    @property
    def texts(self) -> tuple[str, ...]:
        return (self.sha256, *self.other_texts)

    def is_later_than(self, as_of: date) -> bool:
        """Whether it was written or revised after the date. A file's own time proves nothing."""
        written = None if self.dated_by in ("file properties", "guess") else self.published
        earliest = self.written_between and self.written_between[0]
        days = filter(None, [written, earliest, self.revised])
        return not self.seen_by_as_of and any(day > as_of for day in days)

    def is_known_by(self, as_of: date) -> bool:
        """Whether it surely existed by the date. A date that was only guessed proves nothing."""
        latest = self.written_between[1] if self.written_between else self.published
        is_early = self.dated_by != "guess" and (latest or date.max) <= as_of
        return self.seen_by_as_of or (is_early and not self.is_later_than(as_of))


class SkippedFile(Record):
    name: str
    cause: str


class Documents(Artifact):
    documents: tuple[Document, ...]
    links: tuple[Link, ...] = ()
    skipped: tuple[SkippedFile, ...] = ()


class Exemplar(Artifact):
    """A report whose method the plan borrows. Empty when there is none."""

    title: str | None = None
    text: Digest | None = None

    @property
    def objects(self) -> Iterable[str]:
        return filter(None, [self.text])


# Settings are split by what they shape, so that a change rebuilds nothing else.


class ResearchSettings(Artifact):
    model: str
    key_questions: int


class LaneSettings(Artifact):
    services: tuple[SearchService, ...] = Field(description="Empty when the web is not searched")
    passes: int
    pages: int
    actors: int
    is_thorough: bool


class GateSettings(Artifact):
    depth: Depth
    has_own_documents: bool
    has_judge: bool


class CastSettings(Artifact):
    simulate: bool
    actors: int


class SimulationSettings(Artifact):
    model: str
    rounds: int
    seed: int
    seeds: int


class ReportSettings(Artifact):
    model: str
    language: Language
    translation: Language | None
    sections: int


class ForecastSettings(Artifact):
    models: tuple[str, ...] = Field(description="The first also frames and criticises")
    draws: int
    premortem: bool
    reads_markets: bool

    @classmethod
    def of(cls, settings: Settings) -> "ForecastSettings":
        return cls(
            models=settings.forecasters,
            draws=settings.sizes.draws,
            premortem=settings.premortem,
            reads_markets=settings.reads_markets,
        )
