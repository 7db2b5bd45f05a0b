"""The sound device. rtmixer's callback is written in C, so the device never waits for the GIL."""

import threading
from contextlib import suppress
from typing import Any, Protocol

import numpy as np

from .files import AudioError

LATENCY_SECONDS = 0.03
ANSWER_SECONDS = 3.0
"""How long a sound system may take to answer before it counts as hung."""

_portaudio = threading.Lock()
_streams: set[Any] = set()


class Output(Protocol):
    """Plays from a ring buffer that the caller fills. One thread calls everything but `taken`."""

    rate: int
    channels: int
    latency: int
    """Frames between being taken and being heard."""

    def open(self, device: str) -> None:
        """Sets the attributes above, or raises `AudioError`."""

    def start(self, ring: np.ndarray) -> None:
        """Drops what is playing. Frame n of the new sound is `ring[n % len(ring)]`."""

    def offer(self, frames: int) -> None:
        """Lets the device take that many frames in all since `start`. It is silent if they run out."""

    def taken(self) -> int:
        """Frames taken since `start`."""
        ...

    def stop(self) -> None: ...

    def close(self) -> None: ...


class DeviceOutput:
    """The `Output` of a real device."""

    rate = channels = latency = 0

    def __init__(self) -> None:
        self._stream: Any = None
        self._ring: Any = None
        self._offered = 0
        self._reading: tuple[int, Any] = 0, None
        """Frames taken by earlier actions of the stream, and the action that is taking them now."""

    def open(self, device: str) -> None:
        with _portaudio:
            try:
                self._open(device, refresh=False)
            except AudioError:
                self._open(device, refresh=True)

    def start(self, ring: np.ndarray) -> None:
        import rtmixer

        self.stop()
        self._ring = rtmixer.RingBuffer(ring.strides[0], buffer=ring)
        self._offered = 0
        self._reading = 0, None

    def offer(self, frames: int) -> None:
        if frames > self._offered:
            self._ring.advance_write_index(frames - self._offered)
            self._offered = frames
        # An action ends when it finds the ring empty.
        if self._reading[1] not in self._stream.actions and self.taken() < frames:
            self._reading = self.taken(), self._stream.play_ringbuffer(self._ring)

    def taken(self) -> int:
        before, action = self._reading
        return before if action is None else before + action.done_frames

    def stop(self) -> None:
        if self._reading[1] in self._stream.actions:
            self._stream.cancel(self._reading[1])
        self._reading = self.taken(), None

    def close(self) -> None:
        def close(stream: Any) -> None:
            stream.close(ignore_errors=True)
            _streams.discard(stream)

        if self._stream is not None:
            # Closing an unplugged device can hang.
            closing = threading.Thread(target=close, args=[self._stream], daemon=True)
            self._stream = None
            closing.start()
            closing.join(ANSWER_SECONDS)

    def _open(self, device: str, refresh: bool) -> None:
        devices = _devices(refresh)
        import rtmixer
        import sounddevice

        if device and device not in devices:
            raise AudioError(f"The sound device {device} is not connected. Plug it in or choose another.")
        if not devices:
            raise AudioError("There is no sound device.")
        stream = None
        try:
            info: Any = devices[device] if device else sounddevice.query_devices(kind="output")
            self.channels = min(2, info["max_output_channels"])
            stream = rtmixer.Mixer(
                device=info["index"],
                channels=self.channels,
                samplerate=info["default_samplerate"],
                latency=max(LATENCY_SECONDS, info["default_low_output_latency"]),
                qsize=1024,
            )
            stream.start()
        except sounddevice.PortAudioError as error:
            if stream is not None:
                stream.close(ignore_errors=True)
            raise AudioError(f"The sound device cannot be opened: {error.args[0]}.") from None
        latency: Any = stream.latency
        self.rate, self.latency = round(stream.samplerate), round(latency * stream.samplerate)
        self._stream = stream
        _streams.add(stream)


def output_devices() -> list[str]:
    """Names for `Player.device`. Empty if the sound system is absent or does not answer."""
    names: list[str] = []

    def ask() -> None:
        with _portaudio, suppress(AudioError):
            names.extend(_devices(refresh=True))

    asking = threading.Thread(target=ask, daemon=True)
    asking.start()
    asking.join(ANSWER_SECONDS)
    return list(names)


def _devices(refresh: bool) -> dict[str, Any]:
    """By name and host API, since PortAudio's numbers change when a device is plugged in."""
    try:
        # Importing starts PortAudio, which can be absent, fail or hang.
        import sounddevice

        if refresh and not _streams:
            # PortAudio lists devices only as it starts, and restarting it closes every stream.
            with suppress(sounddevice.PortAudioError):
                sounddevice._terminate()
            sounddevice._initialize()
        apis: Any = sounddevice.query_hostapis()
        devices: Any = sounddevice.query_devices()
    except OSError:
        raise AudioError("There is no sound because PortAudio (libportaudio2) is not installed.") from None
    except Exception as error:  # PortAudioError cannot be named when it is the import that raises it.
        raise AudioError(f"The sound system cannot be started: {error}.") from None
    return {
        f"{info['name']} ({apis[info['hostapi']]['name']})": info
        for info in devices
        if info["max_output_channels"]
    }
