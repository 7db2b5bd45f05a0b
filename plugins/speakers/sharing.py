"""Lists the recordings in a folder that are likely to share a speaker."""

from collections.abc import Iterator
from contextlib import closing
from functools import partial
from pathlib import Path

import numpy as np

from ..api import SECOND, Channel, Job, Recording, Result, TurnscribeError, is_audio
from ..dsp.stream import HOP, RATE, WINDOW, blocks_16k, on_all_cores
from ..sad import neural
from .encoder import Encoder
from .voices import identify, speakers_among, voices_in

MOST_FILES, MOST_PAIRS, _MOST_MATCHES = 20_000, 10_000, 100
_WINDOWS, _LENGTH = 30, WINDOW * SECOND // RATE
"""A long channel is sampled by this many windows, evenly spread."""
_ENOUGH = 150
"""Frames of someone's speech that are worth comparing."""
_SUFFIXES = {".wav", ".flac", ".sph", ".mp3", ".ogg", ".opus", ".m4a", ".aif", ".aiff", ".mp4"}
"""Files so named that turn out not to be audio are reported, and not passed over."""
_STRICTER = 0.05
"""Nearly all pairs are of strangers, so a pair needs this much more likeness."""


def share(job: Job, encoder: Encoder, model: neural.Model, folder: Path) -> Result:
    paths = _audio_in(job, folder)
    prints, places, skipped = [], [], []
    for done, path in enumerate(paths):
        name = path.relative_to(folder).as_posix()
        if name != (legible := name.encode(errors="replace").decode()):
            skipped.append(f"{legible}: its name is not UTF-8")
            continue
        try:
            found = list(_speakers(job, encoder, model, path, done / len(paths)))
        except _Unreadable as error:
            skipped.append(f"{name}: {error}".replace(f": {path.name} ", " ", 1))
            continue
        if not found:
            skipped.append(f"{name}: too little speech")
        prints += [voice for voice, _ in found]
        places += [(name, *place) for _, place in found]
    matrix, best = np.array(prints), {}
    for a, (name, *_) in enumerate(places):
        job.progress(1.0)
        likeness = matrix[a:] @ matrix[a]
        near = np.flatnonzero(likeness > encoder.alike + _STRICTER)
        for b in near[np.argsort(-likeness[near])[:_MOST_MATCHES]].tolist():
            pair, score = (name, places[a + b][0]), float(likeness[b])
            if pair[0] != pair[1] and score > best.get(pair, (0,))[0]:
                best[pair] = (score, places[a], places[a + b])
    rows = [
        dict(zip(("files", "channels", "starts"), zip(a, b, strict=True), strict=True), score=round(score, 4))
        for score, a, b in sorted(best.values(), reverse=True)[:MOST_PAIRS]
    ]
    report = (
        f"Recordings compared: {len(paths) - len(skipped):,}. Pairs likely to share a speaker: {len(best):,}."
    )
    if len(best) > len(rows):
        report += f" The first {len(rows):,} are listed."
    return Result(report=report, data={"pairs": rows, "skipped": skipped})


class _Unreadable(TurnscribeError):
    pass


def _audio_in(job: Job, folder: Path) -> list[Path]:
    if not folder.is_dir():
        raise TurnscribeError(f"{folder}: no such folder")
    paths = []
    for path in folder.rglob("*"):
        job.progress(0.0)
        hidden = any(part.startswith(".") for part in path.relative_to(folder).parts)
        if not hidden and (path.suffix.lower() in _SUFFIXES and not path.is_dir() or is_audio(path)):
            paths.append(path)
        if len(paths) > MOST_FILES:
            raise TurnscribeError(f"{folder} holds more than {MOST_FILES:,} recordings.")
    if len(paths) < 2:
        raise TurnscribeError(f"{folder} holds fewer than two recordings.")
    return sorted(paths)


def _speakers(
    job: Job, encoder: Encoder, model: neural.Model, path: Path, done: float
) -> Iterator[tuple[np.ndarray, tuple[int, float]]]:
    """Each speaker's print, with the channel from 1 and the second at which to hear them."""
    with closing(Recording(job.recording.cache)) as recording:
        recording.load([path], lambda _: job.progress(done))
        recording.set_channels([Channel(0, path=str(path))])
        if not (source := recording.source(0)):
            raise _Unreadable(recording.problems.get(str(path), "it cannot be read"))
        tracks = range(source.file.tracks)
        recording.set_channels(Channel(track, path=str(path), track=track) for track in tracks)
        count = min(_WINDOWS, -(-recording.duration // _LENGTH))
        starts = np.linspace(0, max(0, recording.duration - _LENGTH), count).astype(int).tolist()

        def sampled(track: int) -> Iterator[tuple[int, np.ndarray]]:
            for start in starts:
                job.progress(done)
                span = (start, min(start + _LENGTH, recording.duration))
                blocks = [np.zeros(0, np.float32), *blocks_16k(recording, track, span)]
                yield start * RATE // SECOND, np.concatenate(blocks)

        for track in tracks:
            heard = list(filter(None, on_all_cores(partial(voices_in, model, encoder), sampled(track))))
            if not heard:
                continue
            voices = [voice for window in heard for voice in window]
            speakers = speakers_among(voices, encoder.alike)
            whose = [speaker for window in heard for speaker in identify(window, speakers)]
            for number, speaker in enumerate(speakers):
                own = [voice for voice, who in zip(voices, whose, strict=True) if who == number]
                if sum(voice.alone for voice in own) >= _ENOUGH:
                    clearest = max(own, key=lambda voice: voice.alone)
                    yield (
                        speaker,
                        (track + 1, (clearest.first + int(clearest.speaking.argmax())) * HOP / RATE),
                    )
        for problem in recording.problems.values():
            raise _Unreadable(problem)
