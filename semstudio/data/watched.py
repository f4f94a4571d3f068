"""A file that reports how far a parser has come, and ends early once the job is cancelled."""

import io
from typing import Any, BinaryIO

from semstudio.errors.cancel import Cancelled, checkpoint


class _Watched(io.RawIOBase):
    def __init__(self, source: BinaryIO, start: float, end: float) -> None:
        self._source, self._start = source, start
        at = source.tell()
        self._scale = (end - start) / max(source.seek(0, io.SEEK_END), 1)
        source.seek(at)

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = 0) -> int:
        return self._source.seek(offset, whence)

    def readinto(self, buffer: Any) -> int:
        try:
            checkpoint(self._start + self._scale * self._source.tell())
        except Cancelled:  # A C library cannot be trusted to pass an exception on.
            return 0
        data = self._source.read(len(buffer))
        buffer[: len(data)] = data
        return len(data)


def watched(source: BinaryIO, start: float, end: float) -> BinaryIO:
    """Reading it takes the job from `start` to `end`. Call `checkpoint` before using the result."""
    return io.BufferedReader(_Watched(source, start, end), 1 << 18)
