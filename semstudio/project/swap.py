"""Writes a file so that a failure leaves the old one whole."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from semstudio.errors import FileError
from semstudio.errors.language import tr


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Yield a new file, which takes the place of `path` once it is wholly on the disk."""
    target = path.resolve()  # so that a link goes on pointing at the saved file
    fresh = target.with_name(f".{target.name[:60]}.saving")
    try:
        fresh.unlink(missing_ok=True)  # left by a save that was killed
        with fresh.open("xb") as file:
            if target.exists():
                shutil.copymode(target, fresh)  # private data stay private
            yield file
            file.flush()
            os.fsync(file.fileno())
        fresh.replace(target)
    except OSError as error:
        message = tr("{name} could not be saved: {reason}. Nothing on the disk was changed.")
        reason = error.strerror or error
        raise FileError(message.format(name=path.name, reason=reason), "save_failed") from error
    finally:
        with suppress(OSError):
            fresh.unlink()
