"""Atomic writes: a file or folder is made out of sight, then renamed into place."""

import errno
import fcntl
import os
import re
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from resources.storage.permissions import create_home
from schemas.stops import Pause

# A new draft is unlocked for an instant, and must not be swept then.
GRACE_SECONDS = 2


@dataclass(frozen=True)
class Staging:
    """A folder of drafts, on the same file system as their targets, and the home it is in."""

    root: Path
    home: Path | None = None

    def write(self, target: Path, data: bytes, *, durable: bool = True) -> None:
        with self.draft(target) as draft, draft.open("wb") as file:
            file.write(data)
            if durable:
                file.flush()
                os.fsync(file.fileno())

    @contextmanager
    def draft(self, target: Path) -> Iterator[Path]:
        """A path to make a file or folder at, which becomes `target` if the block succeeds."""
        if self.home:
            create_home(self.home)
        self.root.mkdir(parents=True, exist_ok=True)
        folder = Path(tempfile.mkdtemp(dir=self.root))
        try:
            with _claimed(folder):
                yield folder / "draft"
                target.parent.mkdir(parents=True, exist_ok=True)
                (folder / "draft").replace(target)
        finally:
            shutil.rmtree(folder, ignore_errors=True)

    def sweep(self) -> None:
        """Removes the drafts of writers that were killed."""
        for folder in self.root.glob("*"):
            with suppress(BlockingIOError, FileNotFoundError):
                if time.time() - folder.stat().st_mtime > GRACE_SECONDS:
                    with _claimed(folder):
                        shutil.rmtree(folder, ignore_errors=True)


@contextmanager
def pausing_when_full() -> Iterator[None]:
    """Whatever library met it, and however it wrapped the error."""
    try:
        yield
    except Exception as error:
        if not _is_of_a_full_disk(error):
            raise
        raise Pause(
            "The disk is full. Nothing that was sealed or stored is harmed.",
            "Free some space, as with `forecastle clean`, and run it again.",
        ) from None


def _is_of_a_full_disk(error: BaseException | None) -> bool:
    if error is None:
        return False
    is_full = isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT)
    is_said = re.search("disk is full|disk I/O error|No space left on device", str(error))
    return is_full or bool(is_said) or _is_of_a_full_disk(error.__cause__ or error.__context__)


@contextmanager
def _claimed(folder: Path) -> Iterator[None]:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        yield
    finally:
        os.close(descriptor)
