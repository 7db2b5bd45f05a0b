"""Playback as the window sees it. Calls only note what is wanted; one thread does the rest."""

import sys
import threading
import time
from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass

from ..core.giving_way import way_wanted
from ..core.intervals import Span
from ..core.time import Time, from_seconds
from .files import AudioError
from .output import ANSWER_SECONDS, DeviceOutput, Output
from .output import output_devices as output_devices
from .plan import Settings
from .playback import BLOCK_SECONDS, Playback
from .recording import Recording

MIN_SPEED, MAX_SPEED = 0.25, 2.0
TICK_SECONDS = 0.01
FIRST_TICK_SECONDS = 0.04
"""The first block lasts far longer than this, so mixing ahead can wait until the key press has been drawn."""
IDLE_SECONDS = 30.0
"""An open device costs a little CPU, so it is closed after this long without sound."""
SWITCH_SECONDS = 0.0001


@dataclass(eq=False)
class _Request:
    """One call of `play`."""

    span: Span
    loop: bool
    position: Time
    """Holds while there is no `playback`."""
    active: bool = True
    playback: Playback | None = None

    def now(self) -> Time:
        playback = self.playback
        return playback.position if playback and self.active else self.position

    def halt(self) -> None:
        self.position = self.now()
        self.active = False


class Player:
    """Nothing here raises or waits for the device: `problem` says why there is no sound.

    `recording`, `channels`, `speed` and `device` may be set at any time, also during playback.
    """

    def __init__(self, recording: Recording, output: Output | None = None) -> None:
        self.recording = recording
        self.channels: list[int] = []
        """The ids of the channels to mix."""
        self.device = ""
        """One of `output_devices()`, or empty for the system's default."""
        self._speed = 1.0
        self._output = output or DeviceOutput()
        self._request = _Request((0, 0), False, 0, active=False)
        self._problem = ""
        self._expected: deque[tuple[int, Time]] = deque()
        self._open_device: str | None = None
        self._opening_since: float | None = None
        self._warm = self._closed = False
        self._wake = threading.Event()
        self._thread = threading.Thread(target=self._run, name="player", daemon=True)

    @property
    def speed(self) -> float:
        return self._speed

    @speed.setter
    def speed(self, speed: float) -> None:
        self._speed = min(MAX_SPEED, max(MIN_SPEED, round(speed, 6)))

    @property
    def playing(self) -> bool:
        self._notice_hang()
        return self._request.active

    @property
    def position(self) -> Time:
        """What is being heard, or where playback stopped."""
        return self._request.now()

    @property
    def span(self) -> Span:
        return self._request.span

    @property
    def looping(self) -> bool:
        return self._request.loop and self.playing

    @property
    def problem(self) -> str:
        self._notice_hang()
        return self._problem

    def play(self, start: Time, end: Time, loop: bool = False) -> None:
        """Replaces whatever is playing."""
        self._request = _Request(
            (start, max(start, end)), loop, start, active=end > start and not self._closed
        )
        self._signal()

    def expect(self, places: Iterable[tuple[int, Time]]) -> None:
        """Channels and times that may be played next, likeliest first. They are decoded in spare time."""
        self._expected = deque(places)
        if not self._request.active:
            self._wake.set()

    def retime(self, start: Time, end: Time) -> None:
        """Moves the bounds of what is playing, without starting again."""
        if self._request.active:
            self._request.span = start, max(start, end)
            self._wake.set()

    def stop(self) -> None:
        self._request.halt()
        self._wake.set()

    def warm_up(self) -> None:
        """Opens the device in the background, so that the first `play` is quick."""
        self._warm = True
        self._signal()

    def close(self) -> None:
        self._closed = True
        self.stop()
        if self._thread.is_alive():
            self._thread.join(0.5)

    def _signal(self) -> None:
        if self._thread.ident is None and not self._closed:
            # Mixing lets go of the GIL hundreds of times a second. At Python's usual 5 ms to get it
            # back from a busy main thread, the mix would fall behind.
            sys.setswitchinterval(min(sys.getswitchinterval(), SWITCH_SECONDS))
            self._thread.start()
        self._wake.set()

    def _notice_hang(self) -> None:
        since = self._opening_since
        if since is not None and time.monotonic() - since > ANSWER_SECONDS:
            self._problem = "The sound device does not answer."
            self._request.halt()

    def _run(self) -> None:
        served = self._request
        while not self._closed:
            self._wake.clear()
            request, fresh = self._request, False
            try:
                if served.playback and (served is not request or not served.active):
                    served.playback = None
                    self._output.stop()
                fresh, served = served is not request, request
                if request.active:
                    self._serve(request)
                elif self._warm:
                    self._open()
                if not (fresh and request.active):
                    self._decode_expected()
            except Exception as error:  # If this thread died, there would be silence with no reason given.
                self._problem = str(error) if isinstance(error, AudioError) else f"Playback failed: {error!r}"
                request.halt()
                self._close_device(request)
            if request.active or request.playback or self._expected:
                self._wake.wait(FIRST_TICK_SECONDS if fresh and request.active else TICK_SECONDS)
            elif not self._wake.wait(None if self._open_device is None else IDLE_SECONDS):
                self._close_device(request)
        self._close_device(served)

    def _serve(self, request: _Request) -> None:
        if self._open_device != self.device:
            request.position = request.now()
            self._close_device(request)
        self._open()
        if request is not self._request or not request.active:
            return
        sources = filter(None, map(self.recording.source, dict.fromkeys(self.channels)))
        settings = Settings(request.span, request.loop, self._speed, tuple(sources))
        if request.playback is None:
            request.playback = Playback(self._output, settings, request.position)
        request.playback.feed(settings)
        if request.playback.finished and request.span == settings.span:
            request.halt()

    def _decode_expected(self) -> None:
        expected, until = self._expected, time.monotonic() + FIRST_TICK_SECONDS
        while expected and not (self._wake.is_set() or way_wanted()) and time.monotonic() < until:
            channel, start = expected.popleft()
            self.recording.samples(channel, start, start + from_seconds(1.1 * BLOCK_SECONDS))

    def _open(self) -> None:
        self._warm = False
        device = self.device
        if self._open_device != device:
            self._output.close()
            self._open_device, self._opening_since = None, time.monotonic()
            try:
                self._output.open(device)
            finally:
                self._opening_since = None
            self._open_device, self._problem = device, ""

    def _close_device(self, request: _Request) -> None:
        request.playback = self._open_device = None
        self._output.close()
