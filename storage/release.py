"""Writes a release's audio, transcripts, tables and checksums. It appears whole or not at all."""

import hashlib
import os
from collections.abc import Iterable, Sequence
from contextlib import closing
from pathlib import Path

from ..audio.export import export_audio
from ..audio.scratch import scratch_folder
from ..core.intervals import crop, total
from ..core.model import Kind, Segment, replace
from ..core.progress import Progress, no_progress
from ..core.redaction import is_timed_span
from ..core.time import Time, to_seconds
from ..core.transcript import Transcript
from ..formats import safet
from ..formats.losses import caveat
from .atomic import cause
from .release_names import ReleaseError
from .release_plan import Entry, HasErrors, Plan
from .session import open_recording
from .spreadsheet import table

CHECKSUMS = "SHA256SUMS"
# SAFE-T's rows tell only the wearer's sounds from those of the background.
_KINDS = {
    Kind.SPEECH: Kind.SPEECH,
    Kind.SPEAKER_NOISE: Kind.SPEECH,
    Kind.BACKGROUND_SPEECH: Kind.BACKGROUND_SPEECH,
    Kind.BACKGROUND_NOISE: Kind.BACKGROUND_SPEECH,
}


def check_target(folder: Path, replacing: bool = False) -> None:
    """Only an earlier release is ever replaced, and only when nothing has been added to it."""
    if not folder.parent.is_dir():
        raise ReleaseError(f"{folder.parent}: no such folder")
    if not os.path.lexists(folder) or (folder.is_dir() and not any(folder.iterdir())):
        return
    sums = folder / CHECKSUMS
    listed = (
        {line[66:] for line in sums.read_text("utf-8", "replace").splitlines()} if sums.is_file() else None
    )
    if listed is None or not set(_files(folder)) <= {*listed, CHECKSUMS}:
        raise ReleaseError(f"{folder} already exists, and holds more than a release. Name a new folder.")
    if not replacing:
        raise ReleaseError(f"{folder} already holds a release; add --force to replace it")


def write_release(
    plan: Plan, folder: Path, replacing: bool = False, progress: Progress = no_progress
) -> list[str]:
    """Returns sentences on what was left out."""
    if plan.errors:
        raise HasErrors(plan.errors)
    if not plan.entries:
        raise ReleaseError("There is no transcript with audio to release.")
    check_target(folder, replacing)
    target = folder.resolve()
    for name in _files(target):
        plan.inputs.check(folder / name)
    try:
        with scratch_folder(target.parent) as scratch:
            draft, old = Path(scratch, "new"), Path(scratch, "old")
            _fill(draft, plan.entries, progress)
            check_target(folder, replacing)
            if target.exists():
                target.rename(old)
            try:
                draft.rename(target)
            finally:
                if old.exists() and not target.exists():
                    old.rename(target)
    except OSError as error:
        raise ReleaseError(f"Cannot write {folder}: {cause(error)}.") from error
    others = sum(segment.kind not in _KINDS for entry in plan.entries for segment in entry.segments)
    return plan.sentences + caveat("Left out for being neither speech nor noise: {}.", others, "segment")


def _fill(folder: Path, entries: list[Entry], progress: Progress) -> None:
    (folder / "audio").mkdir(parents=True)
    (folder / "transcripts").mkdir()
    rows, whole, done = [], sum(max(entry.duration, 1) for entry in entries), 0
    for entry in entries:
        audio, text = f"audio/{entry.name}.flac", f"transcripts/{entry.name}.tsv"
        span, id = (0, entry.duration), entry.channel.id

        def report(share: float, done: Time = done, length: Time = entry.duration) -> None:
            progress(0.95 * (done + share * length) / whole)

        with closing(open_recording(Transcript(channels=[entry.channel]))) as recording:
            export_audio(recording, [id], span, folder / audio, False, report, entry.silenced)
            rate = recording.rate(id)
        segments = [_as_row(segment) for segment in entry.segments if segment.kind in _KINDS]
        assert safet.FORMAT.write
        (folder / text).write_bytes(safet.FORMAT.write(Transcript(segments)))
        done += entry.duration
        lengths = {"seconds": entry.duration, "silenced_seconds": total(crop(entry.silenced, span))}
        counts = {"sample_rate": rate, **{key: _seconds(time) for key, time in lengths.items()}}
        rows.append({"name": entry.name, **entry.fields, **counts, "segments": len(segments)})
    (folder / "recordings.tsv").write_bytes(table([list(rows[0]), *(row.values() for row in rows)]))
    (folder / "speakers.tsv").write_bytes(table(_speaker_rows(entries)))
    sums, files = [], _files(folder)
    for number, name in enumerate(files):
        progress(0.95 + 0.05 * number / len(files))
        with (folder / name).open("rb") as file:
            sums.append(f"{hashlib.file_digest(file, 'sha256').hexdigest()}  {name}\n")
    (folder / CHECKSUMS).write_bytes("".join(sums).encode())
    progress(1.0)


def _as_row(segment: Segment) -> Segment:
    noise = segment.kind == Kind.BACKGROUND_NOISE
    return replace(segment, kind=_KINDS[segment.kind], speaker="noise" if noise else segment.speaker)


def _files(folder: Path) -> list[str]:
    return sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*") if not path.is_dir())


def _speaker_rows(entries: list[Entry]) -> Iterable[Sequence[object]]:
    yield "speaker", "name", "sex", "native", "segments", "speech_seconds"
    for entry in entries:
        turns: dict[str, list[Segment]] = {}
        for segment in entry.segments:
            if segment.kind == Kind.SPEECH and segment.speaker and not is_timed_span(segment):
                turns.setdefault(segment.speaker, []).append(segment)
        for name, own in turns.items():
            speaker = entry.speakers[name]
            native = {True: "yes", False: "no", None: ""}[speaker.native]
            yield name, entry.name, speaker.sex, native, len(own), _seconds(total(s.span for s in own))


def _seconds(time: Time) -> str:
    return f"{to_seconds(time):.3f}"
