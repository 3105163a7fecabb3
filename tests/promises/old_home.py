"""Makes the fixtures for a format, with its release: `python -m tests.promises.old_home NUMBER`.

A fixture that was released is never made again. A new format gets a new one beside it.
"""

import json
import lzma
import sys
import tarfile
import tempfile
from pathlib import Path

import docx
import time_machine

from tests.standin import StandIn
from tests.support import KEY, User

# Where the user's documents were. The test puts its own folder here.
FOLDER = "/where/it/was"
DERIVED = ("dagster", "graphs", "limits", "staging", "readings", "status", "inputs", "lock")
REJECTED = "Traders expect Microsoft to complete the Activision acquisition, as the shares show"


def live_in(user):
    user.ask("--rounds", "1", "--actors", "2", "--every", "weekly")
    claim = user.json("why", KEY)["claims"][-1]["claim_id"]
    user.json("review", KEY, "--reject-claim", claim, "--reason", "It is out of date.")
    user.json("run", KEY)
    user.json("fork", KEY, "appeal", "--event", "The appeal is lost.", "--no-simulation")
    user.json("interview", KEY, "all", "Will it close?")
    user.json("predict", KEY, "0.8")
    user.json("resolve", KEY, "yes")
    user.json("score")


def decide_in(user):
    """Leaves a strike, a withdrawal and a rejection, on documents that another reader may cut."""
    rumour = "Microsoft will {} its acquisition of Activision Blizzard in October, says a {}."
    for name, verb in (("tip", "abandon"), ("undated", "finish")):
        document = docx.Document()
        document.add_paragraph("29 August 2023" if name == "tip" else "A memo")
        document.add_paragraph(rumour.format(verb, "banker"), style="List Paragraph")
        document.add_paragraph("Nobody else agrees with that.", style="Intense Quote")
        document.add_table(1, 2).cell(0, 0).merge(document.tables[0].cell(0, 1)).text = "The end"
        document.save(user.notes / f"{name}.docx")
    (user.notes / "leak.md").write_text(
        f"Date: 2023-08-28\n\n{rumour.format('~~not~~ drop', 'blog')}"
    )
    (user.notes / "view.md").write_text(f"Date: 2023-08-30\n\n{REJECTED}. We say so [1].")
    with time_machine.travel("2023-08-31T12:00"):
        user.ask("--no-simulation")
        user.json("withdraw", user.notes / "leak.md", "--reason", "It was retracted.")
    pack = user.packs()[-1]

    def row(name, words):
        return json.loads(next(n for n in (pack / name).read_text().splitlines() if words in n))

    claim = row("claims.jsonl", row("evidence.jsonl", REJECTED)["evidence_id"])["claim_id"]
    tip = row("sources.jsonl", '"tip"')["source_id"]
    user.json("review", KEY, "--reject-claim", claim, "--reason", "It is only an opinion.")
    user.json("review", KEY, "--strike-source", tip, "--reason", "It is hearsay.")


def archive(home, target, *others):
    for path in home.glob("keys/*/registration.json"):
        path.write_text(path.read_text().replace(str(home.parent), FOLDER))

    def kept(member):
        member.uname = member.gname = ""
        is_derived = Path(member.name).name in DERIVED or member.name.endswith((".lock", ".png"))
        return None if is_derived else member

    with tarfile.open(target, "w:xz", preset=9 | lzma.PRESET_EXTREME) as tar:
        for folder in (home, *others):
            tar.add(folder, folder.name, filter=kept)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, StandIn() as server:
        live_in(owner := User(Path(folder), server.url))
        archive(owner.home, Path(__file__).with_name(f"home-format-{int(sys.argv[1])}.tar.xz"))
    with tempfile.TemporaryDirectory() as folder, StandIn() as server:
        decide_in(owner := User(Path(folder), server.url))
        target = Path(__file__).with_name(f"decisions-format-{int(sys.argv[1])}.tar.xz")
        archive(owner.home, target, owner.notes.parent)
