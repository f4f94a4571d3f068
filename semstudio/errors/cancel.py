"""Lets another thread stop a long computation at its next checkpoint."""

from contextvars import ContextVar
from threading import Event

STOP: ContextVar[Event | None] = ContextVar("stop", default=None)
"""Set by whoever runs a job. The job ends soon after the event is set."""


class Cancelled(Exception):
    """Nobody wants the answer any more."""


def checkpoint() -> None:
    stop = STOP.get()
    if stop is not None and stop.is_set():
        raise Cancelled
