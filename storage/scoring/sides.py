"""Reads a reference or a hypothesis: a file, a folder of files, or the transcript that is open."""

from pathlib import Path
from typing import NamedTuple

from ...core.errors import TurnscribeError
from ...core.profile import Profile
from ...core.progress import Progress
from ...core.redacted_text import Secrets
from ...core.scoring.report import Row
from ...core.transcript import Transcript
from ...formats import registry
from ...formats.errors import FormatError
from ...formats.shared.channels import AUDIO_SUFFIXES
from ..exchange import main_file, source_at
from ..outgoing import ProfilesAtHand
from ..profiles import PROPERTY

_NOT_TRANSCRIPTS = (".uem", ".glm", ".ecf.xml", ".kwlist.xml", ".html", ".toml", ".md")
# Any kind of file may have these, so one that cannot be read is probably no transcript.
_VAGUE = (".txt", ".json", ".xml", ".tsv", ".csv")


class Side(NamedTuple):
    path: Path
    open: Transcript | None = None
    """Stands in for the file."""


class Reading:
    """Everything that it reads is redacted."""

    def __init__(self, profile: str | None) -> None:
        self._name = profile
        self._profiles: dict[tuple[Path, str], ProfilesAtHand] = {}
        self.secrets: list[Secrets] = []
        self.skipped: list[Row] = []

    def files(self, side: Side, role: str, progress: Progress) -> dict[str, Transcript]:
        if not is_folder(side):
            transcript = side.open or _transcript(side.path)
            return {side.path.name: self._redacted(transcript, side.path.parent)}
        paths, found = _listed(side.path), {}
        for at, path in enumerate(paths):
            progress(at / len(paths))
            name = path.relative_to(side.path).as_posix()
            try:
                found[name] = self._redacted(_transcript(path), side.path)
            except FormatError:
                if registry.for_suffix(path) and not path.name.lower().endswith(_VAGUE):
                    raise
                self.skipped.append({"recording": "(could not be read)", "only_in": role, "file": name})
        if not found:
            raise TurnscribeError(f"{side.path}: there is no transcript in this folder")
        return found

    def profile(self, transcript: Transcript, side: Side) -> Profile:
        """The one with which the transcript would be exported for scoring."""
        return self._profiles_of(transcript, side.path if is_folder(side) else side.path.parent).profile

    def _profiles_of(self, transcript: Transcript, folder: Path) -> ProfilesAtHand:
        key = folder, transcript.value_of(PROPERTY)
        if key not in self._profiles:
            self._profiles[key] = ProfilesAtHand(transcript, folder, self._name)
        return self._profiles[key]

    def _redacted(self, transcript: Transcript, folder: Path) -> Transcript:
        redaction = self._profiles_of(transcript, folder).redact(transcript)
        if redaction.transcript is not transcript:
            self.secrets.append(redaction.secrets)
        return redaction.transcript


def is_folder(side: Side) -> bool:
    """A folder of Kaldi data is one transcript."""
    if side.open or not side.path.is_dir():
        return False
    try:
        return not main_file(side.path)
    except FormatError:
        return True


def _transcript(path: Path) -> Transcript:
    source = source_at(path)
    format = registry.recognise(source)
    if format.name == "uem":
        raise FormatError("this is a UEM, which lists the time to score, not speech", file=str(path))
    return format.read_source(source)


def _listed(folder: Path) -> list[Path]:
    found = {
        path
        for path in folder.rglob("*")
        if not path.name.lower().endswith((*AUDIO_SUFFIXES, *_NOT_TRANSCRIPTS))
        and not any(part.startswith(".") for part in path.relative_to(folder).parts)
        and path.is_file()
    }
    # Saving keeps a document and its TDF the same.
    return sorted(
        path for path in found if not (path.suffix == ".tdf" and path.with_suffix(".scribe") in found)
    )
