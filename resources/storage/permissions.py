"""Creates a home that only its owner can read, whatever the umask."""

import stat
from contextlib import suppress
from pathlib import Path

FOLDERS = (
    *("keys", "store", "packs", "research", "ledger", "scoring", "backtests", "removed"),
    *("inbox", "watchlist", "graphs", "limits", "dagster"),
)
# A folder with only these was made to be a home.
NOT_CONTENTS = {"forecastle.toml", "inbox", "lost+found", ".DS_Store", ".gitkeep"}


def create_home(root: Path) -> None:
    """Creates the home before a first write. An existing one is left as it is.

    Only the home's own folder is restricted, so that one `chmod` can share it.
    """
    staging = root / "staging"
    if not (staging.exists() or (root / "keys").exists()):
        root.mkdir(stat.S_IRWXU, parents=True, exist_ok=True)
        _restrict(root)
    staging.mkdir(exist_ok=True)


def _restrict(root: Path) -> None:
    """Closes the folder to others. A group that may write to it was meant to, and keeps access."""
    mode = stat.S_IMODE(root.stat().st_mode)
    closed = stat.S_IRWXO if mode & stat.S_IWGRP else stat.S_IRWXO | stat.S_IRWXG
    if not mode & closed:
        return
    if {path.name for path in root.iterdir()} <= NOT_CONTENTS:
        with suppress(PermissionError):
            root.chmod(mode & ~closed)
            return
    for name in FOLDERS:  # the folder is someone else's, or has other uses
        (root / name).mkdir(0o777 & ~closed, exist_ok=True)
