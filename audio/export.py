"""Writes spans of a recording as audio files, as they are heard."""

import os
import re
import shutil
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np
import soundfile

from ..core.intervals import Span, gaps, union
from ..core.model import Segment
from ..core.progress import Progress, no_progress
from ..core.time import MILLISECOND, SECOND, clock, from_frame, to_frame
from . import mixer
from .errors import AudioError
from .files import NARROW
from .recording import Recording, Source
from .scratch import draft_path

FORMATS = {".wav": "WAV", ".flac": "FLAC", ".sph": "NIST"}
MAX_WAV_BYTES = 2**31 - 2**16
"""Larger files are RF64, because many programs read a WAV's length as signed."""
_BITS = {"PCM_16": 16, "PCM_24": 24, "PCM_32": 32, "FLOAT": 32, "DOUBLE": 64}
_BLOCK = 2**16
CODINGS = {"pcm": None, "alaw": "ALAW", "ulaw": "ULAW"}


class Part(NamedTuple):
    recording: Recording
    channel_ids: Sequence[int]
    span: Span
    silenced: Sequence[Span] = ()


def export_audio(
    recording: Recording,
    channel_ids: Sequence[int],
    span: Span,
    path: Path,
    mix: bool,
    progress: Progress = no_progress,
    silenced: Sequence[Span] = (),
) -> None:
    """Replaces `path` with the whole result or not at all. Its rate is the highest among the channels."""
    export_parts([Part(recording, channel_ids, span, silenced)], path, mix, progress)


def export_parts(
    parts: Sequence[Part], path: Path, mix: bool, progress: Progress = no_progress, coding: str = "pcm"
) -> None:
    """Like `export_audio`, for parts that have as many channels each and follow one another."""
    chosen = [[_source(part.recording, id) for id in part.channel_ids] for part in parts]
    sources = [source for own in chosen for source in own]
    if not sources:
        raise AudioError(f"Cannot write {path.name}: no channel is chosen.")
    rate, tracks = max(source.file.rate for source in sources), 1 if mix else len(chosen[0])
    frames = 0
    for recording, _, (start, end), _ in parts:
        if (count := to_frame(end, rate) - to_frame(start, rate)) <= 0:
            raise AudioError(f"Cannot write {path.name}: {clock(start)} to {clock(end)} holds no sound.")
        frames += count
        _check_target(path, recording)
    check_coding(path, coding)
    format, subtype = _coding(path, sources, tracks, frames)
    subtype = CODINGS[coding] or subtype
    failures = [source.file.failed_reads for source in sources]
    with _replacing(path) as draft:
        with soundfile.SoundFile(str(draft), "w", rate, tracks, subtype, format=format) as file:
            for part, own in zip(parts, chosen, strict=True):
                for block in _blocks(part, [own] if mix else [[source] for source in own], rate):
                    progress(file.frames / frames)
                    file.write(_quantised(block, subtype))
        for source, before in zip(sources, failures, strict=True):
            if source.file.failed_reads > before:
                raise AudioError(f"Cannot write {path.name}: {source.file.fault}")
        if soundfile.info(str(draft)).frames != frames:
            raise OSError(0, "not all of it reached the disk")
        progress(1.0)


def check_coding(path: Path, coding: str) -> None:
    if _format(path) == "FLAC" and CODINGS[coding]:
        raise AudioError(f"Cannot write {path.name}: FLAC cannot hold {coding}. Use .sph or .wav.")


def export_segments(
    recording: Recording,
    segments: Iterable[Segment],
    folder: Path,
    suffix: str,
    progress: Progress = no_progress,
    silenced: Sequence[Span] = (),
    overwrite: bool = False,
) -> list[Path]:
    """A file for each segment, from its own channel. Those finished before a cancellation stay."""
    segments, suffix = list(segments), "." + suffix.lstrip(".")
    _format(folder / f"segments{suffix}")
    paths = [folder / f"{name}{suffix}" for name in _names(recording, segments)]
    if not overwrite and (taken := next(filter(os.path.lexists, paths), None)):
        raise AudioError(f"{taken} already exists; nothing has been written.")
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise AudioError(f"Cannot make the folder {folder}: {error.strerror}.") from None
    for index, (segment, path) in enumerate(zip(segments, paths, strict=True)):
        # A segment that marks an instant still gets a file.
        span = segment.start, segment.end if segment.end > segment.start else segment.start + MILLISECOND
        near = [each for each in silenced if each[0] < span[1] and span[0] < each[1]]
        export_audio(
            recording, [segment.channel], span, path, False,
            lambda share, index=index: progress((index + share) / len(paths)), near,
        )  # fmt: skip
    return paths


def _names(recording: Recording, segments: Sequence[Segment]) -> Iterator[str]:
    """Recording, speaker and milliseconds. Distinct even on a disk that ignores letter case."""
    counts: dict[str, int] = {}
    for segment in segments:
        source = _source(recording, segment.channel)
        words = [_safe(source.channel.recording or source.file.path.stem), _safe(segment.speaker)]
        times = [f"{edge // MILLISECOND:08}" for edge in segment.span]
        name = "_".join(filter(None, words + times))
        count = counts[name.casefold()] = counts.get(name.casefold(), 0) + 1
        yield name if count == 1 else f"{name}_{count}"


def _safe(text: str) -> str:
    """Letters and digits of any script, and short enough for any file system."""
    text = unicodedata.normalize("NFC", text)
    kept = "".join(each if unicodedata.category(each)[0] in "LMN" or each == "_" else "-" for each in text)
    return re.sub("-+", "-", kept).encode()[:80].decode(errors="ignore").strip("-")


def _source(recording: Recording, id: int) -> Source:
    if source := recording.source(id):
        return source
    channel = recording.channels.get(id)
    problem = recording.problems.get(channel.path) if channel else None
    name = (channel.name or channel.recording) if channel else ""
    raise AudioError(problem or f"Channel {name or id + 1} has no audio file.")


def _format(path: Path) -> str:
    if path.suffix.lower() not in FORMATS:
        raise AudioError(f"Cannot write {path.name}: audio is written as {', '.join(FORMATS)}.")
    return FORMATS[path.suffix.lower()]


def _coding(path: Path, sources: Sequence[Source], tracks: int, frames: int) -> tuple[str, str]:
    """The format, and the narrowest samples in it that lose nothing."""
    format = _format(path)
    if format == "FLAC" and tracks > 8:
        raise AudioError(f"Cannot write {path.name}: FLAC holds up to 8 channels. Use WAV, or mix them.")
    kinds = ["PCM_16" if source.file.subtype in NARROW else source.file.subtype for source in sources]
    subtype = max((kind if kind in _BITS else "PCM_24" for kind in kinds), key=list(_BITS).index)
    if not soundfile.check_format(format, subtype):
        subtype = "PCM_24"
    large = frames * tracks * _BITS[subtype] // 8 > MAX_WAV_BYTES
    return "RF64" if format == "WAV" and large else format, subtype


def _check_target(path: Path, recording: Recording) -> None:
    if not path.exists():
        return
    if not path.is_file() or not os.access(path, os.W_OK):
        raise AudioError(f"Cannot write {path}: it is read-only, or not a file.")
    for channel in recording.channels.values():
        with suppress(OSError):
            if path.samefile(channel.path):
                raise AudioError(f"Cannot write {path.name}: it is the recording itself.")


def _blocks(part: Part, groups: Sequence[Sequence[Source]], rate: int) -> Iterator[np.ndarray]:
    first, last = (to_frame(edge, rate) for edge in part.span)
    # Silence takes every frame that it touches.
    quiet = [(start * rate // SECOND, -(-end * rate // SECOND)) for start, end in union(part.silenced)]
    audible = gaps(quiet, (first, last))
    for at in range(first, last, _BLOCK):
        yield _block(groups, audible, rate, at, min(at + _BLOCK, last))


def _block(
    groups: Sequence[Sequence[Source]], audible: Sequence[tuple[int, int]], rate: int, first: int, last: int
) -> np.ndarray:
    """Each audible piece is mixed by itself, so that no silenced sound rings on in the resampler."""
    block = np.zeros((last - first, len(groups)))
    for start, end in audible:
        begin, finish = max(start, first), min(end, last)
        if begin < finish:
            span = from_frame(start, rate), from_frame(end, rate)
            for track, group in enumerate(groups):
                block[begin - first : finish - first, track] = _heard(group, span, rate, begin, finish)
    return block


def _heard(group: Sequence[Source], span: Span, rate: int, first: int, last: int) -> np.ndarray:
    channel, file, _ = source = group[0]
    untouched = len(group) == 1 and file.rate == rate and not channel.gain and not channel.skew_ppm
    if untouched and file.subtype in ("PCM_32", "DOUBLE"):  # Finer than the mixer's numbers.
        return file.read(source.frame_at(0) + first, last - first, np.float64)[:, channel.track]
    return mixer.mix(group, span, rate, first, last)


def _quantised(block: np.ndarray, subtype: str) -> np.ndarray:
    """Scales by a power of two, as reading does, so that samples come out as they went in."""
    if subtype in CODINGS.values():
        # libsndfile overflows on the lowest integer.
        return np.rint(block * 32768).clip(-32767, 32767).astype(np.int16)
    if not subtype.startswith("PCM"):
        return block
    bits = _BITS[subtype]
    full = 2 ** (bits - 1)
    return np.rint(block * full).clip(-full, full - 1).astype(np.int32) << (32 - bits)


@contextmanager
def _replacing(path: Path) -> Iterator[Path]:
    target = Path(os.path.realpath(path))
    draft = draft_path(target.parent)
    try:
        draft.touch(exist_ok=False)
        if target.exists():
            with suppress(OSError):
                shutil.copymode(target, draft)
        yield draft
        with draft.open("r+b") as file:
            os.fsync(file.fileno())
        draft.replace(target)
    except (OSError, soundfile.SoundFileError) as error:
        # libsndfile does not say why a write failed.
        cause = error.strerror if isinstance(error, OSError) else "the disk is full, or takes no more of it"
        raise AudioError(f"Cannot write {path}: {cause}.") from None
    finally:
        with suppress(OSError):
            draft.unlink()
