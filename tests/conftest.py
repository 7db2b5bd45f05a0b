import os
from concurrent.futures import Executor, Future
from pathlib import Path

import pytest
from hypothesis import settings

os.environ["QT_QPA_PLATFORM"] = "offscreen"
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def user_folder(tmp_path_factory, monkeypatch):
    """Keeps settings, journals and caches away from those of the person who runs the tests."""
    folder = tmp_path_factory.mktemp("user")
    monkeypatch.setenv("TURNSCRIBE_HOME", str(folder))
    return folder


@pytest.fixture(scope="session")
def data():
    """Real recordings and transcripts, which may not be redistributed with the project."""
    folder = Path(os.environ.get("TURNSCRIBE_DATA", Path(__file__).parents[2] / "shared" / "data"))
    if not folder.is_dir():
        pytest.skip("no corpus samples: set TURNSCRIBE_DATA to their folder")
    return folder


class AtOnce(Executor):
    def submit(self, work, *arguments):
        (future := Future()).set_result(work(*arguments))
        return future


@pytest.fixture
def start_window(qtbot, monkeypatch):
    from support.driver import Driver

    # What a picture of the window shows must not depend on the machine's load.
    for module in ("sound_pictures", "overview"):
        monkeypatch.setattr(f"turnscribe.widgets.timeline.{module}._maker", AtOnce())
    drivers = []

    def start():
        drivers.append(Driver(qtbot))
        return drivers[-1]

    yield start
    for driver in drivers:
        driver.shut()


@pytest.fixture
def meeting(start_window, tmp_path):
    """Opens the window on a three-microphone meeting with the given segments."""
    from support.driver import write_meeting

    return lambda *segments: start_window().open(write_meeting(tmp_path, segments))
