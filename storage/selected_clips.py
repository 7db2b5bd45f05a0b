"""Writes chosen clips with the audio metadata of the Multi-language Speech corpus, and their checksums."""

import hashlib
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from ..audio.export import Part, export_parts
from ..audio.recording import Recording, Source
from ..core.intervals import Span
from ..core.progress import Progress
from ..core.redaction import Redaction
from ..core.time import SECOND, Time, from_frame
from .outgoing import recording_label
from .spreadsheet import table

COLUMNS = (
    "audio_id", "datetime", "btime", "duration", "file_size", "file_type", "md5_checksum", "source_duration",
    "source_file", "source", "segment_type", "origin_info", "label", "parts",
)  # fmt: skip
_FIRST_ID, _IDS = 1_000_000, 9_000_000


class Origin(NamedTuple):
    """What the table says that the audio cannot tell."""

    segment_type: str
    recorded: str = ""
    info: str = ""


def segment_type(recipe: str, broadcast: bool) -> str:
    """SAFE-T's headsets are neither telephone nor broadcast."""
    return "BNBS" if broadcast else "" if recipe == "safet" else "CTS"


class ClipFolder:
    def __init__(self, folder: Path, origin: Origin) -> None:
        self._folder, self._origin = folder, origin
        self._rows: dict[int, list[object]] = {}

    def add(
        self,
        recording: Recording,
        channel: int,
        clips: Sequence[tuple[str, Sequence[Span]]],
        redaction: Redaction,
        progress: Progress,
    ) -> list[str]:
        """Each clip is a label and the spans to join. Returns the names of their files."""
        source, names = recording.source(channel), []
        assert source
        file, track = recording_label(source.file.path.name, redaction), source.channel.track + 1
        for done, (label, spans) in enumerate(clips):
            number = self._new_id(f"{file} {track} {source.file.frames} {spans}")
            path = self._folder / f"{number}.flac"
            parts = [Part(recording, [channel], span, redaction.silenced) for span in _audible(source, spans)]
            export_parts(parts, path, False, lambda share, done=done: progress((done + share) / len(clips)))
            data = path.read_bytes()
            self._rows[number] = [
                number,
                self._origin.recorded,
                _in_file(source, spans[0][0]),
                _seconds(sum(end - start for start, end in spans)),
                len(data),
                "flac",
                hashlib.md5(data, usedforsecurity=False).hexdigest(),
                _seconds(source.file.duration),
                file,
                f"{Path(file).stem}:{track}",
                self._origin.segment_type,
                self._origin.info,
                label,
                " ".join(f"{_in_file(source, start)}-{_in_file(source, end)}" for start, end in spans),
            ]
            names.append(path.name)
        return names

    def finish(self) -> None:
        rows, checksum = self._rows.values(), COLUMNS.index("md5_checksum")
        (self._folder / "metadata.tsv").write_bytes(table([COLUMNS, *rows]))
        sums = "".join(f"{row[checksum]}  {row[0]}.flac\n" for row in rows)
        (self._folder / "checksums.md5").write_bytes(sums.encode())

    def _new_id(self, clip: str) -> int:
        """It tells an auditor nothing, and the same clip gets it again."""
        number = int.from_bytes(hashlib.sha256(clip.encode(errors="replace")).digest())
        while _FIRST_ID + number % _IDS in self._rows:
            number += 1
        return _FIRST_ID + number % _IDS


def _audible(source: Source, spans: Iterable[Span]) -> list[Span]:
    """A cut can leave a part too short to hold a sample."""
    return [(start, end) for start, end in spans if end - start > SECOND / source.file.rate]


def _in_file(source: Source, time: Time) -> str:
    return _seconds(from_frame(source.frame_at(time), source.file.rate))


def _seconds(time: Time) -> str:
    return f"{time / SECOND:.3f}"
