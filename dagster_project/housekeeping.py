"""Removes a key, and what no key uses."""

import re
import shutil
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from resources.home import Home
from resources.watchlist import Watchlist
from schemas.keys import id_of, is_fork
from schemas.knowledge import KnowledgeGraph
from schemas.stops import Pause

_DIGEST = re.compile(rb"[0-9a-f]{64}")
# Every record that can point into the store. A sealed revision does, since it can be forked.
HOLDERS = (
    "keys/*/*.json",
    "keys/*/assets/*.json",
    "backtests/*/assets/*.json",
    "packs/*/r*/provenance.json",
)


def remove_key(key: str, home: Home, with_packs: bool) -> None:
    """Its ledger rows stay, and so does all that a fork or a later date took from it."""
    slot = home.slot(key)
    slot.registration()
    with slot.running():
        (slot.folder / "registration.json").unlink()
        shelves = [slot.pack(0, kind).parent for kind in ("forecast", "research") if with_packs]
        for folder in (*shelves, slot.folder):
            shutil.rmtree(folder, ignore_errors=True)
    if all(map(is_fork, home.key_names(f"{id_of(key)}@*"))):
        Watchlist(home).remove(id_of(key))


def clean(home: Home, dry_run: bool) -> tuple[int, int]:
    """How many files it removed, and their size. Paid calls and embeddings always stay."""
    home.create()
    with home.alone():
        unused = list(_unused(home))
        size = sum(path.stat().st_size for path in unused)
        for path in () if dry_run else unused:
            path.unlink()
    return len(unused), size


def _unused(home: Home) -> Iterator[Path]:
    """Whatever looks like a digest is followed, so a new kind of reference cannot be missed."""
    objects = {path.name: path for path in home.store.root.glob("objects/*/*")}
    waiting = [path for pattern in HOLDERS for path in home.root.glob(pattern)]
    used: set[str] = set()
    while waiting:
        found = {digest.decode() for digest in _DIGEST.findall(waiting.pop().read_bytes())}
        waiting += [objects[digest] for digest in found - used if digest in objects]
        used |= found
    yield from (path for digest, path in objects.items() if digest not in used)
    graphs = set()
    for key in home.key_names():
        with suppress(Pause):  # its object is damaged, so the graph will be made again anyway
            graph = home.slot(key).artifact("knowledge_graph", KnowledgeGraph)
            graphs |= {graph.contents.digest} if graph else set()
    yield from (path for path in home.graphs.glob("*") if path.stem not in graphs)
    if not any(home.slot(key).ticket() for key in home.key_names()):  # or a run may yet draw on one
        yield from home.budgets.glob("*/*")
