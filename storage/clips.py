"""An audio file for each segment, with redacted words neither in its sound nor in its name."""

from collections.abc import Iterable
from copy import copy
from pathlib import Path

from ..audio.export import export_segments
from ..audio.recording import Recording
from ..core.model import Segment, replace
from ..core.progress import Progress
from ..core.redaction import Redaction


def export_clips(
    recording: Recording,
    segments: Iterable[Segment],
    redaction: Redaction,
    folder: Path,
    suffix: str,
    progress: Progress,
    overwrite: bool = False,
) -> list[Path]:
    tells, names = redaction.secrets.within, redaction.speakers
    renamed = copy(recording)
    renamed.channels = {
        id: replace(c, recording=f"channel{id + 1}") if tells(c.recording or Path(c.path).stem) else c
        for id, c in recording.channels.items()
    }
    clips = [replace(segment, speaker=names.get(segment.speaker, segment.speaker)) for segment in segments]
    return export_segments(renamed, clips, folder, suffix, progress, redaction.silenced, overwrite)
