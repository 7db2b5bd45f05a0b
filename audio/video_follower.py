"""A thread that keeps a picture in step with a time that moves. It serves only the latest wish."""

import threading
import time
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from .errors import NoPicture, VideoError

if TYPE_CHECKING:
    import av

    from .video import Video

SLICE_SECONDS = 0.04
"""How long decoding goes on before it looks for a newer wish."""
LATE_SECONDS = 0.25
CATCHING_UP = "Catching up…"


class Wish(NamedTuple):
    places: tuple[tuple[Path, float], ...]
    """Files, each with a time in it. The first that is a video is shown."""
    width: int
    height: int


class Sight(NamedTuple):
    pixels: np.ndarray | None = None
    message: str = ""
    """Why there are no pixels, or why they are out of date."""
    path: Path | None = None
    answers: Wish | None = None


class Follower:
    """Nothing here raises or waits. `sight` is replaced whenever there is something new to show."""

    def __init__(self) -> None:
        self.sight = Sight()
        self._wish: Wish | None = None
        self._video: Video | None = None
        self._refused: dict[Path, VideoError] = {}
        self._scaled: tuple[object, int, int] | None = None
        self._late_at = 0.0
        self._closed = False
        self._wake = threading.Event()
        threading.Thread(target=self._run, name="video", daemon=True).start()

    def want(self, wish: Wish) -> None:
        self._wish = wish
        self._wake.set()

    def close(self) -> None:
        self._closed = True
        self._wake.set()

    def _run(self) -> None:
        while self._wake.wait() and not self._closed:
            self._late_at = time.monotonic() + LATE_SECONDS
            self._wake.clear()
            while not self._closed and (wish := self._wish) and not self._serve(wish):
                if time.monotonic() > self._late_at:
                    self.sight = self.sight._replace(
                        message=CATCHING_UP, path=self._video and self._video.path
                    )
            if self._closed:
                break
        self._put_away()

    def _serve(self, wish: Wish) -> bool:
        problems: list[VideoError] = []
        for path, seconds in wish.places:
            if path not in self._refused:
                try:
                    return self._show(path, seconds, wish)
                except Exception as error:
                    # If this thread died, the picture would freeze with no reason given.
                    known = isinstance(error, VideoError)
                    message = str(error) if known else f"{path.name} cannot be shown: {error}"
                    self._refused[path] = (type(error) if known else VideoError)(message)
            problems.append(self._refused[path])
        faults = [problem for problem in problems if not isinstance(problem, NoPicture)]
        message = (
            str((faults or problems)[0]) if faults or len(problems) == 1 else "No channel has a picture."
        )
        self.sight = Sight(message=message, answers=wish)
        return True

    def _show(self, path: Path, seconds: float, wish: Wish) -> bool:
        from .video import Video  # It brings FFmpeg, which start-up need not wait for.

        video = self._video
        if not video or video.path != path:
            video = Video(path)
            self._put_away()
            self._video = video
        if not video.advance(seconds, SLICE_SECONDS):
            self._show_on_the_way(video, seconds, wish)
            return False
        if (frame := video.frame(seconds)) is None:
            self.sight = Sight(None, f"{path.name} has no picture at this time.", path, wish)
            return True
        self.sight = Sight(self._pixels(video, frame, wish), "", path, wish)
        return True

    def _show_on_the_way(self, video: "Video", seconds: float, wish: Wish) -> None:
        """A decoder that runs just behind playback never arrives, and the picture must move all the same."""
        if reached := video.reached():
            if near := abs(seconds - reached[0]) <= LATE_SECONDS:
                self._late_at = time.monotonic() + LATE_SECONDS
            if near or self.sight.message == CATCHING_UP:
                pixels = self._pixels(video, reached[1], wish)
                self.sight = Sight(pixels, "" if near else CATCHING_UP, video.path)

    def _pixels(self, video: "Video", frame: "av.VideoFrame", wish: Wish) -> np.ndarray:
        pixels, scaled = self.sight.pixels, (frame, wish.width, wish.height)
        if pixels is None or scaled != self._scaled:
            pixels, self._scaled = video.pixels(*scaled), scaled
        return pixels

    def _put_away(self) -> None:
        if self._video:
            self._video.close()
        self._video = self._scaled = None
