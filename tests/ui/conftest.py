import pytest
from PySide6.QtWidgets import QApplication

from semstudio.ui.window import Window
from tests.ui.user import User


@pytest.fixture
def launch(qtbot):
    """Return a function that opens a window, shown and active, and gives its user."""

    def start(project=None):
        window = Window()
        window.resize(1440, 900)
        with qtbot.waitActive(window):
            window.show()
            window.activateWindow()
        if project:
            window.document.load(project)
        return User(qtbot, window).settle()

    yield start
    QApplication.clipboard().clear()  # Qt would otherwise free its content after Python has ended.
    for window in list(Window.open_windows):
        window.document.load(window.document.project)  # so that closing asks nothing
        window.close()


@pytest.fixture
def user(launch):
    """A user who has the Holzinger-Swineford sample open."""
    user = launch()
    user.press(user.window.start_page.tiles["holzinger_swineford"])
    return user.settle()
