"""Makes the fixture for a format: `python -m tests.promises.old_home NUMBER`.

A fixture that was released is never made again. A new format gets a new one beside it.
"""

import lzma
import sys
import tarfile
import tempfile
from pathlib import Path

from tests.standin import StandIn
from tests.support import KEY, User

# Where the user's documents were. The test puts its own folder here.
FOLDER = "/where/it/was"
DERIVED = ("dagster", "graphs", "limits", "staging", "readings", "status", "inputs", "lock")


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


def archive(home, target):
    for path in home.glob("keys/*/registration.json"):
        path.write_text(path.read_text().replace(str(home.parent), FOLDER))

    def kept(member):
        member.uname = member.gname = ""
        is_derived = Path(member.name).name in DERIVED or member.name.endswith((".lock", ".png"))
        return None if is_derived else member

    with tarfile.open(target, "w:xz", preset=9 | lzma.PRESET_EXTREME) as tar:
        tar.add(home, "home", filter=kept)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, StandIn() as server:
        live_in(owner := User(Path(folder), server.url))
        archive(owner.home, Path(__file__).with_name(f"home-format-{int(sys.argv[1])}.tar.xz"))
