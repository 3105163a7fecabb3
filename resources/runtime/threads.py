"""Runs calls side by side, and sees those in flight through when something stops the rest."""

import threading
import time
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from typing import TypeVar

from resources.runtime.progress import log, track

Item = TypeVar("Item")
Result = TypeVar("Result")

GRACE_SECONDS = 15


class Worker(threading.Thread):
    """Unlike a ThreadPoolExecutor's, it cannot keep the process alive for a server that hangs."""

    def __init__(self, work: Callable[[], None]) -> None:
        super().__init__(target=work, daemon=True)


def in_parallel(
    label: str,
    task: Callable[[Item], Result],
    items: Sequence[Item],
    width: int,
    halt: Callable[[], None],
) -> list[Result]:
    """The results in order. After a failure no more tasks start, and its error is raised."""
    futures: list[Future[Result]] = [Future() for _ in items]
    waiting = deque(zip(items, futures, strict=True))

    def work() -> None:
        while job := _next(waiting):
            try:
                job[1].set_result(task(job[0]))
            except Exception as error:
                waiting.clear()
                job[1].set_exception(error)

    workers = [Worker(work) for _ in range(min(width, len(items)))]
    try:
        for worker in workers:
            worker.start()
        for future in track(futures, label, len(futures)):
            if future.exception():
                break
        for worker in workers:
            worker.join()
    except BaseException:  # an interruption: what is in flight is paid for, so give it a moment
        waiting.clear()
        halt()
        _finish(workers)
        raise
    return [future.result() for future in futures]


def _next(waiting: deque[Item]) -> Item | None:
    try:
        return waiting.popleft()
    except IndexError:
        return None


def _finish(workers: list[Worker]) -> None:
    log.info("Waiting up to %d seconds for calls in flight", GRACE_SECONDS)
    deadline = time.monotonic() + GRACE_SECONDS
    for worker in filter(Worker.is_alive, workers):
        worker.join(max(0, deadline - time.monotonic()))
