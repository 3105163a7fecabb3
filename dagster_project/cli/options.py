"""Options that several commands share."""

from pathlib import Path
from typing import Annotated, get_args

from typer import Argument, Option

from schemas.intake import SearchService

SAVED = "Settings, saved with the key"
LIVE = "For this command only"

Json = Annotated[bool, Option("--json", help="Print one JSON value on standard output.")]
Docs = Annotated[
    list[str] | None,
    Option(
        metavar="PATH",
        help="A folder, a file, a list of URLs or a URL. Repeats.",
        rich_help_panel=SAVED,
    ),
]
Web = Annotated[
    bool | None,
    Option(
        "--web/--no-web",
        help="Search the web. Default: only with no --docs.",
        rich_help_panel=SAVED,
    ),
]
Search = Annotated[
    list[str] | None,
    Option(
        metavar="SERVICE",
        help=f"One of {', '.join(get_args(SearchService))}. Repeats.",
        rich_help_panel=SAVED,
    ),
]
Model = Annotated[
    str | None,
    Option(
        help="`local`, a GGUF file, `claude-cli`, `codex-cli`, or a model at the endpoint.",
        rich_help_panel=SAVED,
    ),
]
Depth = Annotated[
    str | None, Option(help="quick, standard, deep or ultradeep.", rich_help_panel=SAVED)
]
AssumeDate = Annotated[
    str | None, Option(metavar="DATE", help="The date of undated documents.", rich_help_panel=SAVED)
]
Actors = Annotated[int | None, Option(help="How many actors to simulate.", rich_help_panel=SAVED)]
Rounds = Annotated[int | None, Option(help="How many rounds to simulate.", rich_help_panel=SAVED)]
Seed = Annotated[int | None, Option(help="The simulation's seed.", rich_help_panel=SAVED)]
Seeds = Annotated[int | None, Option(help="How many seeds to play.", rich_help_panel=SAVED)]
Simulation = Annotated[
    bool | None,
    Option("--simulation/--no-simulation", help="Whether to simulate.", rich_help_panel=SAVED),
]
FastModel = Annotated[
    str | None, Option(help="A cheaper one, for research and simulation.", rich_help_panel=SAVED)
]
StageModel = Annotated[
    list[str] | None,
    Option(metavar="STAGE=MODEL", help="One stage's own model. Repeats.", rich_help_panel=SAVED),
]
FallbackModel = Annotated[
    str | None, Option(help="One to use when another is unavailable.", rich_help_panel=SAVED)
]
Ensemble = Annotated[
    list[str] | None,
    Option(metavar="MODEL", help="A further one to draw from. Repeats.", rich_help_panel=SAVED),
]
Premortem = Annotated[
    bool | None,
    Option("--premortem/--no-premortem", help="Ask how it could be wrong.", rich_help_panel=SAVED),
]
Markets = Annotated[
    bool | None,
    Option(
        "--markets/--no-markets",
        help="Read prediction markets. Default: with the web.",
        rich_help_panel=SAVED,
    ),
]
Guided = Annotated[
    bool | None,
    Option("--guided/--no-guided", help="Pause at four gates for approval.", rich_help_panel=SAVED),
]
Exemplar = Annotated[
    str | None,
    Option(metavar="FILE", help="A report whose method to borrow.", rich_help_panel=SAVED),
]
Language = Annotated[
    str | None,
    Option(help="The report's: en or zh. Default: the question's.", rich_help_panel=SAVED),
]
Translate = Annotated[
    bool | None,
    Option(
        "--translate/--no-translate",
        help="Seal the report in the other language too.",
        rich_help_panel=SAVED,
    ),
]

MaxCost = Annotated[
    float | None,
    Option(metavar="DOLLARS", help="Pause rather than spend more.", rich_help_panel=LIVE),
]
MaxTokens = Annotated[
    int | None, Option(help="Pause rather than use more, in and out.", rich_help_panel=LIVE)
]
DryRun = Annotated[
    bool,
    Option("--dry-run", help="Only show the question as read, and the cost.", rich_help_panel=LIVE),
]
Replay = Annotated[
    bool,
    Option("--replay", help="Rebuild all from recorded calls, making none.", rich_help_panel=LIVE),
]
Refetch = Annotated[
    bool,
    Option("--refetch", help="Try again the searches and pages that failed.", rich_help_panel=LIVE),
]
ResearchOnly = Annotated[
    bool, Option("--research-only", help="Stop at a sealed research pack.", rich_help_panel=LIVE)
]

File = Annotated[Path | None, Option(help="A JSON, YAML, CSV or XLSX file of questions.")]
Outcomes = Annotated[list[str] | None, Option(help="An outcome. Repeats; none for yes/no.")]
AsOf = Annotated[str | None, Option(metavar="DATE", help="Use nothing later. Default: today.")]
Resolves = Annotated[
    str | None, Option(metavar="DATE", help="Its deadline. Default: by its wording.")
]
Criteria = Annotated[str | None, Option(help="What exactly settles it.")]
Id = Annotated[str | None, Option("--id", help="The key's first part.")]
SettledBy = Annotated[str | None, Option(help="The source that will settle it.")]
Type = Annotated[
    str | None, Option("--type", help="yes-no, number, date or open. Default: by its wording.")
]
Range = Annotated[
    str | None, Option("--range", metavar="LOW..HIGH", help="Plausible numbers or dates.")
]
Thresholds = Annotated[
    list[str] | None, Option(help="A number or date to give the odds of reaching. Repeats.")
]
Unit = Annotated[str | None, Option(help="A number's unit.")]
Key = Annotated[str, Argument(help="A key that `status` lists.", show_default=False)]
Revision = Annotated[str, Argument(help="A key, or one revision as KEY:r2.", show_default=False)]
Every = Annotated[str | None, Option(help="Rerun it: daily, weekly, monthly, 3d or 2w.")]
Until = Annotated[
    str | None, Option(metavar="DATE", help="The last day for reruns. Default: when it resolves.")
]
