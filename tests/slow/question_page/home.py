"""One home with a question of every kind and in every state, for the tests of a question's page."""

from datetime import date, timedelta

from tests.assets.publication import series_keys
from tests.promises.test_promises import unpacked
from tests.support import ROOT

MARKUP = "<img src=x onerror=alert(1)><b>{{ 7*7 }}"
AS_OF = date.today() - timedelta(7)
DEADLINE = AS_OF + timedelta(90)
BRIDGE, WHEN, GUIDED, CAPPED, REFUSED = (
    f"{name}@{AS_OF}" for name in ("bridge", "when", "guided", "capped", "refused")
)
CHINESE = "metro@2025-05-01"
QUESTION = f"Will the Skarvik harbour bridge open to traffic on time? {MARKUP}"
SECRET = "quietly moved the opening of the Skarvik harbour bridge"
FILLER = "The minutes then turn to the library's roof, the parking fees and the school buses.\n\n"
NOTES = {
    "council.md": (
        "title: Council minutes\npublisher: Skarvik Council",
        f"{FILLER * 12}Ingrid Holm, the mayor, said that the Skarvik harbour bridge will open to "
        "traffic on time, because the deck is finished.\n\nSkarvik Council supports Norvald "
        f"Construction, and has paid for extra night shifts on the bridge.\n\n{FILLER * 12}",
    ),
    "inspection.md": (
        "title: Inspectors find cracks\npublisher: Coast Gazette\nurl: https://example.org/cracks",
        "The Roads Authority found cracks in two bearings of the Skarvik harbour bridge, and will "
        "not let it open to traffic until they are replaced.\n\nThe Roads Authority opposes "
        "Norvald Construction's plan to repair the bearings after the bridge opens.\n\nIngrid Holm "
        "said that new bearings for the bridge will arrive within six weeks.",
    ),
    "<i>rumour.md": (
        f"title: 'Rumour {MARKUP}'\nauthor: 'Pia {MARKUP} Lund'",
        f"I expect that the Skarvik harbour bridge will not open to traffic on time, `{MARKUP}`, "
        "since Norvald Construction has sent its crane away.\n\nI think that the load test of the "
        "Skarvik harbour bridge will slip by a month.",
    ),
    "desk.md": (
        "title: Desk note\nvisibility: private",
        f"Norvald Construction has {SECRET} to traffic by three weeks, our contact says.",
    ),
}


def write_note(path, about, text, day=AS_OF - timedelta(3)):
    path.parent.mkdir(exist_ok=True)
    path.write_text(f"---\n{about}\npublished: {day}\n---\n\n{text}\n")
    return path


def fill(user):
    """It starts from the first release's home, whose question is resolved and has a fork."""
    unpacked(ROOT / "tests" / "promises" / "home-format-1.tar.xz", user)
    notes, roses = user.folder / "bridge", user.folder / "roses"
    for name, (about, text) in NOTES.items():
        write_note(notes / name, about, text)
    write_note(roses / "roses.md", "title: Roses", "The roses bloomed late, and were pink.")

    def ask(key, text, *flags, docs=notes, exit_code=0):
        name, as_of = key.split("@")
        terms = ("--id", name, "--as-of", as_of, "--docs", docs, "--depth", "quick")
        user.json("ask", text, *terms, *flags, exit_code=exit_code)

    due = ("--resolves", DEADLINE)
    brief = (*due, "--no-simulation")
    ask(BRIDGE, QUESTION, *due, "--rounds", 2, "--actors", 5)
    ask(WHEN, "When will the Skarvik harbour bridge open to traffic?", "--type", "date", *brief)
    ask(GUIDED, QUESTION, *brief, "--guided", exit_code=4)
    ask(CAPPED, "Will the bearings be replaced on time?", *brief, "--max-tokens", 9, exit_code=4)
    ask(REFUSED, "Will the ferry strike end on time?", *brief, docs=roses, exit_code=3)
    in_chinese = ROOT / "tests" / "assets" / "publication" / "notes-zh"
    options = [word for name in ("按期开通", "推迟开通", MARKUP) for word in ("--option", name)]
    metro = "江城地铁五号线在2025年6月30日前的开通情况如何？"
    ask(CHINESE, metro, *options, "--no-simulation", "--translate", docs=in_chinese)
    series_keys.seal(user, series=str(series_keys.write_series(user.folder / "widgets.csv")))
