"""The recordings that a background file is made from. Of each, the first channel is used."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import numpy as np
import soxr

from ..api import SECOND, Channel, Job, Recording, Source, Span, TurnscribeError, intervals, is_audio
from ..select.speech import Detector, detect
from .recipe import Piece

MARGIN = SECOND // 2
"""Left out on each side of speech."""
SHORTEST = SECOND // 2


def listed(paths: str) -> list[Path]:
    """One path on each line. A folder stands for the audio in it, at any depth."""
    found: list[Path] = []
    for path in (Path(line).expanduser() for line in paths.splitlines() if line.strip()):
        if not path.exists():
            raise TurnscribeError(f"{path}: no such file or folder")
        inside = (p for p in path.rglob("*") if not any(n[0] == "." for n in p.relative_to(path).parts))
        if not (own := sorted(filter(is_audio, inside if path.is_dir() else [path]))):
            raise TurnscribeError(f"{path}: there is no audio here")
        found += own
    return list(dict.fromkeys(path.resolve() for path in found))


@contextmanager
def opened(job: Job, path: Path) -> Iterator[tuple[Recording, Source]]:
    """One at a time, because a collection can have more files than a process may open."""
    with closing(Recording(job.recording.cache)) as recording:
        recording.load([path], job.progress)
        recording.set_channels([Channel(0, path=str(path))])
        if (source := recording.source(0)) and not recording.problems:
            yield recording, source
        if recording.problems:
            raise TurnscribeError(recording.problems[str(path)])


class Sources:
    def __init__(self, job: Job, paths: list[Path], detector: Detector = "automatic") -> None:
        self._job, self.paths = job, paths
        self._detector: Detector = detector
        self.left_out, self.found_by = 0, ""

    def whole(self, number: int) -> list[Span]:
        with opened(self._job, self.paths[number]) as (recording, _):
            return [(0, recording.duration)] if recording.duration >= SHORTEST else []

    def without_speech(self, number: int) -> list[Span]:
        with opened(self._job, self.paths[number]) as (recording, source):
            extent = 0, recording.duration
            if recording.duration < SHORTEST:
                return []
            speech, self.found_by = detect(
                self._job._replace(recording=recording), [source.channel], self._detector
            )
        free = intervals.gaps([(start - MARGIN, end + MARGIN) for start, end in speech[0]], extent)
        self.left_out += extent[1] - intervals.total(free)
        return [(start, end) for start, end in free if end - start >= SHORTEST]

    def joined(self, pieces: list[Piece], rate: int) -> np.ndarray:
        sound = np.zeros(sum(piece.end - piece.start for piece in pieces) * rate // SECOND, np.float32)
        time, known = 0, {}
        for piece in pieces:
            if piece not in known:
                known[piece] = self._samples(piece, rate)
            first, time = time * rate // SECOND, time + piece.end - piece.start
            samples = known[piece][: time * rate // SECOND - first]
            sound[first : first + len(samples)] = samples
        return sound

    def _samples(self, piece: Piece, rate: int) -> np.ndarray:
        with opened(self._job, self.paths[piece.source]) as (_, source):
            first, last = source.frame_at(piece.start), source.frame_at(piece.end)
            samples = np.ascontiguousarray(source.file.read(first, last - first)[:, 0])
            return samples if source.file.rate == rate else soxr.resample(samples, source.file.rate, rate)
