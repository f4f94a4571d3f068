"""What is remembered between runs, apart from projects."""

import os
from pathlib import Path

from PySide6.QtCore import QSettings, QStandardPaths

MAX_RECENT = 8


def folder() -> Path:
    """Return the user's own folder for settings and logs. SEMSTUDIO_HOME chooses another."""
    standard = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericDataLocation)
    path = Path(os.environ.get("SEMSTUDIO_HOME") or Path(standard) / "semstudio")
    path.mkdir(mode=0o700, parents=True, exist_ok=True)
    return path


def store() -> QSettings:
    return QSettings(str(folder() / "settings.ini"), QSettings.Format.IniFormat)


def recent_files() -> list[Path]:
    names = store().value("recent", [], list)
    return [Path(name) for name in names] if isinstance(names, list) else []


def remember(path: Path) -> None:
    paths = dict.fromkeys([path.resolve(), *recent_files()])
    store().setValue("recent", [str(entry) for entry in paths][:MAX_RECENT])


def last_folder() -> Path:
    return next((path.parent for path in recent_files()), Path.home())
