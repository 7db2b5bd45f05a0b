"""Opens audio files, finds their faults, and reads any part of them from any thread."""

import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

import numpy as np
import soundfile

from ..core.progress import Progress, no_progress
from ..core.time import Time, clock, from_frame
from . import headers
from .copies import Copy, Decode, Description, Samples, open_copy
from .decoder import READ_ERRORS, Decoder
from .errors import AudioError as AudioError
from .limits import MAX_HOURS, check_layout, check_length

_SALVAGE_FRAMES = 4096
_UNKNOWN_LENGTH = 2**62
NARROW = {"PCM_16", "PCM_S8", "PCM_U8", "ULAW", "ALAW"}
_PLAIN = {"PCM_U8", "PCM_16", "PCM_24", "PCM_32", "FLOAT", "DOUBLE", "ULAW", "ALAW"}


class AudioFile:
    """Made by `open_audio`."""

    def __init__(self, path: Path, new_decoder: Callable[[], Decoder | Copy]) -> None:
        self.path = path
        self.status = path.stat()
        self.failed_reads = 0
        decoder = new_decoder()
        self.fault = f"{path.name} {decoder.fault}" if isinstance(decoder, Copy) and decoder.fault else ""
        """What is wrong with the file, if anything. Reading can find a fault that opening did not."""
        self.rate: int = decoder.samplerate
        self.tracks: int = decoder.channels
        self.frames: int = decoder.frames
        self.subtype: str = decoder.subtype
        # Each reading thread borrows a decoder, so drawing never waits for playback or for peaks.
        self._new_decoder = new_decoder
        self._idle = [decoder]
        self._lock = threading.Lock()
        self._closed = False

    @property
    def duration(self) -> Time:
        return from_frame(self.frames, self.rate)

    def read(self, first_frame: int, count: int, dtype: type = np.float32) -> np.ndarray:
        """`count` rows of `tracks` samples. Silence stands for whatever is outside the file or unreadable."""
        out = np.zeros((max(count, 0), self.tracks), dtype)
        first, last = max(first_frame, 0), min(first_frame + count, self.frames)
        if first >= last or not self._is_there():
            return out
        inside = out[first - first_frame : last - first_frame]
        if not self._fill(first, inside):
            for at in range(0, len(inside), _SALVAGE_FRAMES):
                piece = inside[at : at + _SALVAGE_FRAMES]
                if not self._fill(first + at, piece):
                    piece[:] = 0
                    self._fail(f"is damaged at {self._clock(first + at)}; what cannot be read is silent.")
        if self.subtype in ("FLOAT", "DOUBLE") and not (finite := np.isfinite(inside)).all():
            inside[~finite] = 0
            where = self._clock(first + int(finite.all(axis=1).argmin()))
            self._fail(f"is damaged at {where}; samples that are not numbers are silent.")
        return out

    def read_narrow(self, first_frame: int, count: int) -> tuple[np.ndarray, float]:
        """Like `read`, but as integers where they lose nothing, which is quicker. Also gives full scale."""
        if self.subtype in NARROW:
            return self.read(first_frame, count, np.int16), 32768.0
        return self.read(first_frame, count), 1.0

    def close(self) -> None:
        with self._lock:
            self._closed = True
            while self._idle:
                self._idle.pop().close()

    def _clock(self, frame: int) -> str:
        return clock(from_frame(frame, self.rate))

    def _fail(self, fault: str) -> None:
        self.failed_reads += 1
        self.fault = self.fault or f"{self.path.name} {fault}"

    def _is_there(self) -> bool:
        if self._closed:
            self._fail("has been closed.")
            return False
        try:
            size = self.path.stat().st_size
        except OSError:
            self._fail("has been moved or removed, or its drive is gone. Put it back, or relink it.")
            return False
        if size != self.status.st_size:
            self._fail("has been changed by another program. Close the transcript and open it again.")
        return True

    def _fill(self, first: int, out: np.ndarray) -> bool:
        with self._lock:
            decoder = self._idle.pop() if self._idle else None
        whole = False
        with suppress(*READ_ERRORS, ValueError):
            decoder = self._new_decoder() if decoder is None else decoder
            whole = decoder.fill(first, out) == len(out)
        if decoder is not None:
            with self._lock:
                # A FLAC decoder that has failed once never recovers. A copy is shared, and must stay.
                if (whole or isinstance(decoder, Copy)) and not self._closed:
                    self._idle.append(decoder)
                else:
                    decoder.close()
        return whole

    def _readable_frames(self) -> int:
        """FLAC claims its full length even when cut, so the real end is found by bisection."""
        probe = np.zeros((1, self.tracks), np.float32)
        good, bad = 0, min(self.frames, MAX_HOURS * 3600 * self.rate + 1)
        if self._fill(bad - 1, probe):
            return bad
        while bad - good > 1:
            middle = (good + bad) // 2
            good, bad = (middle, bad) if self._fill(middle - 1, probe) else (good, middle)
        return good


def is_audio(path: Path) -> bool:
    """True also for audio that `open_audio` refuses, so that the user hears why."""
    with suppress(OSError, ValueError):
        if path.is_file():
            with path.open("rb") as file:
                return bool(headers.identify(file))
    return False


def open_audio(path: Path, cache: Path, progress: Progress = no_progress) -> AudioFile:
    try:
        if not path.is_file():
            raise AudioError(f"{path.name} is {'not a file' if path.exists() else 'missing'}: {path}")
        with path.open("rb") as file:
            kind = headers.identify(file)
            data = headers.find_data(file) if kind in ("WAV", "W64", "AIFF") else None
            promised = headers.sphere_number(file, "sample_count") if kind == "SPHERE" else 0
        if not kind:
            raise AudioError(f"{path.name} is not audio in a known format.")
        audio = AudioFile(path, _choose_decoder(path, kind, data, cache, progress))
    except soundfile.LibsndfileError as error:
        raise AudioError(f"{path.name} is damaged or cut short in its header: {error.error_string}") from None
    except OSError as error:
        raise AudioError(f"{path.name} cannot be read: {error.strerror}.") from None
    if kind == "FLAC":
        promised = audio.frames if audio.frames < _UNKNOWN_LENGTH else 0
        audio.frames = audio._readable_frames()
    try:
        check_length(path, audio.rate, audio.frames)
    except AudioError:
        audio.close()
        raise
    audio.fault = audio.fault or _length_fault(audio, data, promised)
    return audio


def _choose_decoder(
    path: Path, kind: str, data: headers.Data | None, cache: Path, progress: Progress
) -> Callable[[], Decoder | Copy]:
    def copied(decode: Decode) -> Callable[[], Copy]:
        copy = open_copy(path, decode, cache, progress)
        return lambda: copy

    if kind == headers.SHORTEN or kind in headers.DEMUXERS:
        return copied(partial(_decode_with_ffmpeg, kind))
    with Decoder(path) as decoder:
        rate, tracks, subtype = decoder.samplerate, decoder.channels, decoder.subtype
        check_layout(path, rate, tracks)
        if not decoder.seeks_exactly:
            return copied(_decode_in_order)
        if data and (data.overruns or data.promised is None) and kind != "AIFF" and subtype in _PLAIN:
            endian = "BIG" if decoder.endian == "BIG" else "LITTLE"
            return partial(
                Decoder, path, data.offset, samplerate=rate, channels=tracks, subtype=subtype, endian=endian
            )
    return partial(Decoder, path)


def _decode_with_ffmpeg(kind: str, path: Path, about: Description, progress: Progress) -> Samples:
    from . import media, shorten  # FFmpeg is slow to load, and most files do not need it.

    return (shorten if kind == headers.SHORTEN else media).decode(path, about, progress)


def _decode_in_order(path: Path, about: Description, progress: Progress) -> Samples:
    """Some codings in WAV, such as GSM, can only be read from the start."""
    with Decoder(path) as decoder:
        about.rate, about.tracks = decoder.samplerate, decoder.channels
        while len(block := decoder.read(2**16, "int16")):
            yield block
            progress(min(1.0, about.frames / decoder.frames))


def _length_fault(audio: AudioFile, data: headers.Data | None, promised: int) -> str:
    name, end = audio.path.name, clock(audio.duration)
    if data and data.promised and data.promised > data.present:
        promised = max(audio.frames + 1, audio.frames * data.promised // data.present)
    if promised > audio.frames:
        return f"{name} is cut short: it ends at {end} of {clock(from_frame(promised, audio.rate))}."
    if data and data.promised and data.overruns:
        return f"{name} is damaged: it holds more than its header says. It is read up to {end}."
    return ""
