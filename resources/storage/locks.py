"""Tests a lock file without waiting for it."""

import fcntl
from pathlib import Path


def is_locked(path: Path) -> bool:
    """Whether a process holds it. The test takes a shared lock, so two tests never conflict."""
    try:
        with path.open("rb", buffering=0) as file:
            fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except BlockingIOError:
        return True
    except FileNotFoundError:
        pass
    return False
