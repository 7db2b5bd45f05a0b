"""Makes the manual's pictures from the synthetic demo. It needs no screen, sound device or network.

python tools/make_screenshots.py
"""

import os
import shutil
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from unittest.mock import patch

import numpy as np
from PyQt6.QtCore import Qt, QTimer, qInstallMessageHandler
from PyQt6.QtGui import QImage, QKeySequence
from PyQt6.QtTest import QTest
from PyQt6.QtWidgets import QApplication, QDialog, QFileDialog

from turnscribe.app import api
from turnscribe.app.opening import open_paths
from turnscribe.app.window import MainWindow
from turnscribe.resources import RESOURCES
from turnscribe.storage.settings import Settings

ROOT = Path(__file__).parents[1]
sys.path.append(str(ROOT / "tests"))
from support.fake_output import FakeOutput  # noqa: E402

SIZE = (1280, 760)
DOCUMENT, MICROPHONES = "synthetic-meeting.scribe", ("mic1.flac", "mic2.flac", "mic3.flac")


class Scene:
    """A window on a fresh copy of the demo."""

    def __init__(self, folder: Path, *names: str) -> None:
        os.environ["TURNSCRIBE_HOME"] = str(folder / "home")
        self.folder = Path(shutil.copytree(RESOURCES / "demo", folder / "demo"))
        if DOCUMENT not in names:
            (self.folder / DOCUMENT).unlink()
        Settings(annotator="reviewer", theme="light", engines={"sad": {"detector": "model-free"}}).save()
        self.window = MainWindow(FakeOutput())  # pyright: ignore[reportArgumentType]
        self.window.resize(*SIZE)
        self.window.show()
        open_paths(self.window, [self.folder / name for name in names])
        self.settle()

    def settle(self) -> None:
        """Waits for background work, and accepts each dialog as it stands."""

        def accept() -> None:
            if isinstance(dialog := QApplication.activeModalWidget(), QDialog):
                QTest.keyClick(dialog.focusWidget() or dialog, Qt.Key.Key_Return)

        self._answering = QTimer(interval=50, timeout=accept)  # pyright: ignore[reportCallIssue]
        self._answering.start()
        busy = time.monotonic()
        while time.monotonic() < busy + 0.3:
            QTest.qWait(20)
            busy = time.monotonic() if self.window.jobs.running else busy
        self.window.activateWindow()
        QTest.qWait(20)

    def run(self, command: str) -> None:
        self.window.run(command)
        self.settle()

    def press(self, *keys: str) -> None:
        for key in (QKeySequence(key)[0] for key in keys):
            QTest.keyClick(self.window.focusWidget(), key.key(), key.keyboardModifiers())

    def type(self, text: str) -> None:
        QTest.keyClicks(self.window.focusWidget(), text)

    def save(self, path: Path) -> None:
        editor = self.window.editor
        editor.transport.stop()
        self.settle()
        if problems := [banner.text for banner in self.window.banners.shown() if banner.problem]:
            sys.exit(f"{path.name}: {problems[0]}")
        # Banners can name folders.
        self.window.banners.clear()
        self.settle()
        with_256_colours(self.window.grab().toImage()).save(str(path), quality=0)
        self.window.set_editor(None)
        editor.close(discard=True)
        self.window.close()


def with_256_colours(image: QImage) -> QImage:
    """The commonest, so that flat areas keep their exact colour and the file is small."""
    image = image.convertToFormat(QImage.Format.Format_RGB32)
    pixels = np.frombuffer(image.constBits().asstring(image.sizeInBytes()), np.uint32)
    colours, counts = np.unique(pixels, return_counts=True)
    colours = colours[np.argsort(-counts, kind="stable")]
    # One for each family of near colours, or the greys of text would crowd out the rest.
    firsts = np.sort(np.unique(colours & 0xF0F0F0, return_index=True)[1])
    table = list(dict.fromkeys([*colours[:48].tolist(), *colours[firsts].tolist()]))[:256]
    return image.convertToFormat(QImage.Format.Format_Indexed8, table)


def overview(folder: Path) -> Scene:
    scene = Scene(folder, DOCUMENT)
    scene.press(*["Up"] * 3)
    return scene


def transcribing(folder: Path) -> Scene:
    scene = Scene(folder, DOCUMENT)
    scene.type("Yes, I remember.")
    scene.press("Return")
    scene.type("Can we switch")
    scene.press("Ctrl+U")
    scene.type(" it off")
    return scene


def correcting(folder: Path) -> Scene:
    scene = Scene(folder, *MICROPHONES)
    scene.run("detect_speech")
    scene.run("correct_segments")
    scene.press(*["Return"] * 3)
    return scene


def second_pass(folder: Path) -> Scene:
    scene = Scene(folder, DOCUMENT)
    scene.run("review_pass")
    scene.press(*["Return"] * 3)
    return scene


def silences(folder: Path) -> Scene:
    scene = Scene(folder, DOCUMENT)
    scene.run("check_silences")
    return scene


def adjudicating(folder: Path) -> Scene:
    scene, demo = Scene(folder, *MICROPHONES), api.read(RESOURCES / "demo" / DOCUMENT)
    misheard = {"Thursday": "Tuesday", "until, %um,": "till", "headsets": "handsets", "fan": "van"}
    for name, changes in (("first", {}), ("second", misheard)):
        segments = [segment for segment in demo.segments if segment.text]
        for right, wrong in changes.items():
            segments = [api.replace(s, text=s.text.replace(right, wrong)) for s in segments]
        version = api.Transcript(segments, demo.ordered_speakers(), demo.ordered_channels())
        api.write(version, scene.folder / f"{name}.tdf")
    chosen = sorted(map(str, scene.folder.glob("*.tdf")))
    with patch.object(QFileDialog, "getOpenFileNames", return_value=(chosen, "")):
        scene.run("compare_versions")
    scene.press("1")
    return scene


PICTURES: dict[str, Callable[[Path], Scene]] = {
    "screenshot.png": overview,
    "pictures/transcribing.png": transcribing,
    "pictures/correcting.png": correcting,
    "pictures/second-pass.png": second_pass,
    "pictures/silences.png": silences,
    "pictures/adjudicating.png": adjudicating,
}

if __name__ == "__main__":
    qInstallMessageHandler(lambda _kind, _place, text: None if "This plugin" in text else print(text))
    application = QApplication(["turnscribe", "-platform", "offscreen", "-style", "Fusion"])
    for name, make in PICTURES.items():
        with tempfile.TemporaryDirectory() as scratch:
            make(Path(scratch)).save(ROOT / "docs" / name)
        print(f"docs/{name}: {(ROOT / 'docs' / name).stat().st_size // 1000} kB")
