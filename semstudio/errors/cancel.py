"""Lets another thread follow a long computation, and stop it at its next checkpoint."""

from collections.abc import Callable
from contextvars import ContextVar
from threading import Event

STOP: ContextVar[Event | None] = ContextVar("stop", default=None)
"""Set by whoever runs a job. The job ends soon after the event is set."""

PROGRESS: ContextVar[Callable[[float], object] | None] = ContextVar("progress", default=None)
"""Set by whoever shows a job's progress. It is called in the job's thread."""


class Cancelled(Exception):
    """Nobody wants the answer any more."""


def checkpoint(done: float | None = None) -> None:
    """Raise Cancelled if the job is to stop. `done` is the share of it that is done, if known."""
    stop = STOP.get()
    if stop is not None and stop.is_set():
        raise Cancelled
    if done is not None and (report := PROGRESS.get()):
        report(done)
