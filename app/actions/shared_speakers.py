"""Commands that list the recordings in a folder that are likely to share a speaker."""

from contextlib import closing
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PyQt6.QtCore import QObject, Qt, QTimer
from PyQt6.QtWidgets import QFileDialog

from ...audio.player import Player
from ...audio.recording import Recording
from ...core.errors import EditError, TurnscribeError
from ...core.model import Channel
from ...core.progress import Progress
from ...core.proposal import Result
from ...core.time import SECOND, from_seconds
from ...storage.folders import cache_folder
from ...widgets.dialogs.shared_speakers import Pair, Place, SharedSpeakers
from ..commands import Menu
from ..opening import open_paths
from ..voice_jobs import TOPIC, start_voice_job

if TYPE_CHECKING:
    from ..window import MainWindow

SAMPLE = 6 * SECOND
menu = Menu("Detect/Voices", first_group=20)


class _Listed(QObject):
    """The last comparison. It belongs to the window, and so outlasts the recordings opened from it."""

    def __init__(self, window: "MainWindow", folder: Path, result: Result) -> None:
        super().__init__(window)
        self.folder, self.report, self.skipped = folder, result.report, result.data["skipped"]
        self.pairs = [
            Pair(
                list(map(Place, row["files"], row["channels"], map(from_seconds, row["starts"]))),
                row["score"],
            )
            for row in result.data["pairs"]
        ]
        self.row = 0


@menu.command("Find recordings that share a speaker…", on_window=True)
def find_shared_speakers(window: "MainWindow") -> None:
    start = str(window.editor.document.path.parent) if window.editor else ""
    if not (folder := QFileDialog.getExistingDirectory(window, "A folder of recordings", start)):
        return

    def done(result: Result) -> None:
        if old := window.findChild(_Listed):
            old.setParent(None)
        _offer(window, _Listed(window, Path(folder), result))

    start_voice_job(window, None, "Comparing recordings", {"task": "shared", "folder": folder}, done)


def _offer(window: "MainWindow", listed: _Listed) -> None:
    news = listed.report + f" Left out: {len(listed.skipped):,}." * bool(listed.skipped)
    offers = {"Show the list": partial(window.run, "show_shared_speakers")}
    window.banners.say(news, offers=offers if listed.pairs or listed.skipped else {}, topic=TOPIC)


@menu.command("Show the recordings that share a speaker", on_window=True)
def show_shared_speakers(window: "MainWindow") -> None:
    if not (listed := window.findChild(_Listed)):
        raise EditError("Choose Detect ▸ Voices ▸ Find recordings that share a speaker first.")
    if window.editor:
        window.editor.transport.stop()
    note = f"{listed.report} Likeness is only a hint: hear both."
    dialog = SharedSpeakers(window, listed.pairs, note, listed.skipped)
    dialog.list.setCurrentItem(dialog.list.topLevelItem(listed.row))
    with closing(Recording(cache_folder())) as silence, closing(Player(silence, window.output)) as player:
        player.device = window.settings.device
        dialog.hear.connect(
            lambda row, side: _hear(window, player, listed.folder, listed.pairs[row].places[side])
        )
        # The device is opened on another thread, so a refusal comes late.
        watch = QTimer(dialog)
        watch.timeout.connect(lambda: dialog.say(player.problem and f"No sound. {player.problem}"))
        watch.start(300)
        row = dialog.pick()
        window.jobs.abandon(player)
    player.recording.close()
    if row is not None:
        listed.row = row
        _open(window, listed, listed.pairs[row].places[dialog.side])


def _hear(window: "MainWindow", player: Player, folder: Path, place: Place) -> None:
    path = folder / place.file

    def load(progress: Progress) -> Recording:
        recording = Recording(cache_folder())
        recording.load([path], progress)
        recording.set_channels([Channel(0, path=str(path), track=place.channel - 1)])
        if problem := recording.problems.get(str(path)):
            recording.close()
            raise TurnscribeError(problem)
        return recording

    def play(recording: Recording) -> None:
        old, player.recording, player.channels = player.recording, recording, [0]
        old.close()
        player.play(place.start, min(place.start + SAMPLE, recording.duration))

    player.stop()
    window.jobs.abandon(player)
    window.jobs.start(f"Reading {path.name}", load, play, owner=player)


def _open(window: "MainWindow", listed: _Listed, place: Place) -> None:
    path = listed.folder / place.file

    def opened() -> None:
        editor = window.editor
        if editor and any(Path(channel.path) == path for channel in editor.transcript.channels.values()):
            editor.transport.seek(place.start)
        _offer(window, listed)

    window.jobs.delivered.connect(opened, Qt.ConnectionType.SingleShotConnection)  # pyright: ignore
    open_paths(window, [path])
