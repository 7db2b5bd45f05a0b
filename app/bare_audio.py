"""Runs an engine on audio files that have no transcript."""

from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

from ..audio.files import AudioError, open_audio
from ..core.model import Channel
from ..core.progress import Progress
from ..core.proposal import Result
from ..core.transcript import Transcript
from ..storage import profiles
from ..storage.folders import cache_folder
from .engines import EngineProcess


def channels_of(paths: Sequence[Path], progress: Progress) -> list[Channel]:
    """Every track of the audio files, in the order given. Damaged audio is refused."""
    channels: list[Channel] = []
    for path in paths:
        with closing(open_audio(path.absolute(), cache_folder(), progress)) as file:
            if file.fault or not file.frames:
                raise AudioError(file.fault or f"{path.name} holds no sound.")
            for track in range(file.tracks):
                name = f"{path.name}, channel {track + 1}" if file.tracks > 1 else path.name
                channels.append(Channel(len(channels), path.stem, track, str(file.path), track, name))
    return channels


def run_on(engine: str, channels: Sequence[Channel], settings: dict[str, Any], progress: Progress) -> Result:
    bare = Transcript(channels=channels)
    with EngineProcess(engine) as process:
        return process.run(bare.items(), profiles.profile_of(bare, Path.cwd()), settings, progress)
