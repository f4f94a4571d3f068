"""On Linux, Qt needs system libraries, and aborts without a usable word if one is lacking."""

import ctypes
import os
import re
import sys
from importlib import import_module
from pathlib import Path

from semstudio.errors import SemError
from semstudio.errors.language import tr

FOR_DRAWING = (
    "libegl1 libgl1 libglib2.0-0 libdbus-1-3 libfontconfig1 libxkbcommon0 fonts-dejavu-core"
)
FOR_WINDOW = (
    "libxkbcommon-x11-0 libx11-xcb1 libxcb-cursor0 libxcb-icccm4 libxcb-keysyms1 libxcb-image0 "
    "libxcb-randr0 libxcb-render-util0 libxcb-shape0 libxcb-sync1 libxcb-xfixes0"
)


def require_qt(window: bool) -> None:
    """Raise a SemError that names the packages to install, unless Qt can start."""
    if not sys.platform.startswith("linux"):
        return
    platform = os.environ.get("QT_QPA_PLATFORM") or (
        "wayland" if "WAYLAND_DISPLAY" in os.environ else "xcb"
    )
    on_x11 = window and platform == "xcb"
    try:
        widgets = import_module("PySide6.QtWidgets")
        if on_x11:
            plugins = Path(str(widgets.__file__)).parent / "Qt" / "plugins"
            for plugin in plugins.glob("platforms/libqxcb.so"):
                ctypes.CDLL(str(plugin))
    except (ImportError, OSError) as error:
        if not (lacking := re.search(r"lib[\w+.-]+\.so[\d.]*(?=: cannot open)", str(error))):
            raise
        message = tr(
            "Qt needs the system library {library}, which is not installed. On Debian or Ubuntu, "
            "run:\n\n    sudo apt-get install {packages}"
        )
        packages = f"{FOR_DRAWING} {FOR_WINDOW}" if window else FOR_DRAWING
        raise SemError(message.format(library=lacking[0], packages=packages), "no_qt") from None
    if on_x11 and not os.environ.get("DISPLAY"):
        message = tr("There is no screen to open the window on. The commands in --help need none.")
        raise SemError(message, "no_display")
