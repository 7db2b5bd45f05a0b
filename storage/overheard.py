"""Redaction for audio. A microphone that is opened alone still hears what is redacted on the others."""

from collections.abc import Iterable
from pathlib import Path

from ..core.intervals import union
from ..core.redaction import Redaction
from ..core.transcript import Transcript
from .exchange import read_transcript
from .finding import exists
from .outgoing import redacted
from .recordings import only, recordings_of
from .splitting import is_one_session


def redacted_audio(
    transcript: Transcript, folder: Path, profile: str | None, shared: Iterable[Path]
) -> Redaction:
    """`shared` are the files from which `transcript` took some recordings and left others."""
    redaction, ours = redacted(transcript, folder, profile), set(recordings_of(transcript))
    silenced = list(redaction.silenced)
    for path in filter(exists, shared):
        whole = read_transcript(path)[1]
        if (others := set(recordings_of(whole)) - ours) and is_one_session(whole):
            silenced += redacted(only(whole, others), path.parent, profile).silenced
    return redaction._replace(silenced=union(silenced))
