"""Audio and its transcript for reading only: no lock, no journal, and no earlier document resumed."""

from collections.abc import Iterable
from pathlib import Path

from ..audio.files import AudioError, is_audio
from ..audio.recording import Recording
from ..core.progress import Progress, no_progress
from ..core.transcript import Transcript
from .exchange import main_file, read_transcript
from .folders import cache_folder
from .inputs import inputs
from .linking import Linker, home_microphones, is_linked
from .origin import OpenError, checked_path
from .recordings import choose, only


def open_recording(transcript: Transcript, progress: Progress = no_progress) -> Recording:
    recording = Recording(cache_folder())
    linked = dict.fromkeys(
        Path(channel.path) for channel in transcript.ordered_channels() if is_linked(channel)
    )
    inputs().add(linked)
    recording.load(linked, progress)
    recording.set_channels(transcript.channels.values())
    return recording


def load_session(paths: Iterable[Path], progress: Progress = no_progress) -> tuple[Transcript, Recording]:
    """Any audio files and at most one transcript, which finds its own audio. Damaged audio is refused."""
    paths = [checked_path(main_file(path)) for path in paths]
    audio = [path for path in paths if is_audio(path)]
    written = [path for path in paths if path not in audio]
    transcripts = [read_transcript(path)[1] for path in written[:2]]
    if len(written) > 1:
        raise OpenError(f"{written[1]}: only one transcript can be given, and {written[0].name} is one")
    transcript = only(transcripts[0], choose(transcripts[0], audio, None)) if written else Transcript()
    linker = Linker(transcript, progress, transcript.channels)
    linker.give(audio)
    for path in written:
        linker.search(path.parent, fallback=path.stem)
    transcript.apply(linker.edit())
    transcript.apply(home_microphones(transcript))
    recording = open_recording(transcript, progress)
    if problems := [*linker.problems, *recording.problems.values()]:
        recording.close()
        raise AudioError(problems[0])
    return transcript, recording
