import os

import pytest
from hypothesis import settings

import semstudio
from semstudio.cli.libraries import require_qt

os.environ["QT_QPA_PLATFORM"] = os.environ.get("SEMSTUDIO_TEST_PLATFORM", "offscreen")
try:
    require_qt(window=False)
except semstudio.SemError as error:
    raise pytest.UsageError(error.message) from None

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def own_settings(tmp_path, monkeypatch):
    monkeypatch.setenv("SEMSTUDIO_HOME", str(tmp_path / "home"))


@pytest.fixture(scope="session", autouse=True)
def application(qapp):
    """Made first, since a figure would otherwise make an application that has no widgets."""
    from semstudio.ui import theme

    theme.apply()


@pytest.fixture
def hs():
    return semstudio.open_sample("holzinger_swineford").data.table.copy()
