"""Saves and opens `.semproj` files: a zip of readable JSON and the data. Nothing is pickled."""

import os
import zipfile
import zlib
from pathlib import Path

from semstudio.data.dataset import Dataset
from semstudio.errors import DataError, FileError
from semstudio.errors.cancel import checkpoint
from semstudio.errors.language import tr
from semstudio.project import format
from semstudio.project.project import Project
from semstudio.project.swap import replacing

SUFFIX = ".semproj"
CONTENTS = "project.json"
MAX_UNPACKED = 8 << 30
MAX_CONTENTS = 200 << 20
COMPRESS_BELOW = 20 << 20
"""Larger data are stored as they are, since compressing 100 MB takes many seconds."""


def save_project(project: Project, path: str | Path, *, with_data: bool = True) -> None:
    """Write the project. If that fails, a file already at `path` stays whole."""
    path, members = Path(path), dict[str, bytes]()

    def store(folder: str, dataset: Dataset | None) -> format.Data | None:
        if dataset is None or not with_data:
            return None
        from semstudio.project import stored_data  # pandas loads only where there are data

        members.update(
            {f"{folder}/{n}": content for n, content in stored_data.members(dataset).items()}
        )
        return stored_data.describe(dataset, _relative(dataset.source, path))

    contents = format.encode(
        project, store("data", project.data), store("second_sample", project.second_sample)
    )
    with replacing(path) as file, zipfile.ZipFile(file, "w") as archive:
        for name, content in {CONTENTS: contents, **members}.items():
            small = len(content) < COMPRESS_BELOW
            archive.writestr(name, content, zipfile.ZIP_DEFLATED if small else None, 1)
            checkpoint()


def _relative(source: Path | None, project: Path) -> str:
    """A whole path would tell everyone who gets the file the user's name and folders."""
    if source is None:
        return ""
    folder = project.resolve().parent
    nearby = source.resolve().is_relative_to(folder.parent)
    return Path(os.path.relpath(source.resolve(), folder)).as_posix() if nearby else source.name


def open_project(path: str | Path) -> Project:
    path = Path(path)
    try:
        with zipfile.ZipFile(path) as archive:
            unpacked = sum(member.file_size for member in archive.infolist())
            if unpacked > MAX_UNPACKED or archive.getinfo(CONTENTS).file_size > MAX_CONTENTS:
                message = tr("{name} is too large: a project holds 8 GB of data at most.")
                raise FileError(message.format(name=path.name), "too_large")
            contents = format.decode(archive.read(CONTENTS), path.name)
            data = _restore(archive, "data", contents.data, path)
            second = _restore(archive, "second_sample", contents.second_sample, path)
    except OSError as error:
        message = tr("{name} could not be opened: {reason}.")
        reason = error.strerror or error
        raise FileError(message.format(name=path.name, reason=reason), "open_failed") from None
    except (
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        KeyError,
        ValueError,
        RuntimeError,
        DataError,
    ) as error:
        raise format.damaged(path.name, error) from None
    return contents.project(data, second)


def _restore(
    archive: zipfile.ZipFile, folder: str, data: format.Data | None, path: Path
) -> Dataset | None:
    if data is None:
        return None
    from semstudio.project import stored_data

    source = path.parent / data.source if data.source else None
    return stored_data.restore(data, lambda name: archive.read(f"{folder}/{name}"), source)
