"""Everything about a release that can be known before writing: its errors, its names and its redactions."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing
from itertools import count
from pathlib import Path
from typing import NamedTuple

from ..audio.files import is_audio
from ..core.checks import check
from ..core.intervals import Span
from ..core.model import Channel, Kind, Segment, Speaker, replace
from ..core.progress import Progress, no_progress
from ..core.redaction import Redaction, is_timed_span
from ..core.time import Time, clock
from ..core.transcript import Transcript
from ..formats import registry
from ..formats.base import Feature
from ..formats.losses import caveat
from ..formats.shared.channels import file_name
from .channel_names import session_name
from .finding import Finder
from .folder_edits import Folder
from .inputs import Inputs
from .linking import Linker, is_linked, missing_audio
from .origin import checked_path
from .outgoing import reported, silence_sentences
from .overheard import redacted_audio
from .profiles import profile_of
from .recordings import recordings_of
from .release_names import Naming, ReleaseError
from .session import open_recording
from .splitting import sessions


class Entry(NamedTuple):
    """One channel, which becomes a FLAC and a TSV."""

    name: str
    fields: dict[str, str]
    """What the recording table says of it."""
    channel: Channel
    duration: Time
    segments: list[Segment]
    speakers: dict[str, Speaker]
    silenced: list[Span]


class HasErrors(ReleaseError):
    def __init__(self, errors: list[str]) -> None:
        super().__init__(*caveat("Nothing was released: the check found {}.", len(errors), "error"))
        self.errors = errors


class Plan:
    def __init__(self, naming: Naming, profile: str | None = None) -> None:
        self.entries: list[Entry] = []
        self.errors: list[str] = []
        self.sentences: list[str] = []
        self.inputs = Inputs(filter(None, [naming.table]))
        self._naming, self._profile = naming, profile
        self._owners: dict[str, str] = {}
        self._count = 0

    def add_files(self, paths: Sequence[Path], progress: Progress = no_progress) -> None:
        """A document stands for the files that it was made from, and brings its unsaved work."""
        audio = [checked_path(path) for path in paths if path.is_file() and is_audio(path)]
        paths = [path for path in paths if not (path.is_file() and is_audio(path))]
        if audio and (len(paths) != 1 or paths[0].is_dir()):
            raise ReleaseError("Audio files can be named only along with a single transcript.")
        folder, named = Folder(paths), {path.resolve() for path in paths}
        for member, transcript in folder.read(progress):
            if member.path.resolve() in named or Feature.TEXT in registry.named(member.format).features:
                self.add(member.path, transcript, progress, audio, member.shared)
        table = self._naming.table
        for problem in folder.unread:
            file = problem.partition(": ")[0].partition(", line ")[0]
            if file.lower().endswith(".txt"):
                self.sentences.append(f"Passed over {problem}")
            elif not (table and table.resolve() == Path(file).resolve()):
                raise ReleaseError(problem)

    def add(
        self,
        path: Path,
        transcript: Transcript,
        progress: Progress = no_progress,
        audio: Sequence[Path] = (),
        shared: Sequence[Path] = (),
    ) -> None:
        """`audio` was named along with it. `shared` are files that list it with other recordings."""
        self._count += 1
        self.inputs.add([path, *shared])
        numbers = count(1)
        for session in _linked_sessions(transcript, path, audio):
            redaction = redacted_audio(session, path.parent, self._profile, shared)
            durations = _durations(session, path)
            profile = profile_of(session, path.parent, self._profile)
            for found in check(session, profile, max(durations.values(), default=0), None, progress):
                if found.severity == "error":
                    speaker, message = reported(found, redaction)
                    place = f"{clock(found.segment.start)} {speaker}".strip()
                    self.errors.append(f"{path}: {place}: {message}")
            said = redaction.sentences + silence_sentences(redaction.silenced)
            self.sentences += [f"{path.name}: {sentence}" for sentence in said]
            title = f"transcript{self._count}" if redaction.secrets.within(path.stem) else path.stem
            # A document is named after its first file, which would misname the other sides.
            sides = recordings_of(session)
            titles = session_name([title, *sides]) if title in sides else title, title
            for id, duration in durations.items():
                self._add_channel(titles, next(numbers), session.channels[id], duration, redaction)

    def _add_channel(
        self, titles: tuple[str, str], number: int, channel: Channel, duration: Time, redaction: Redaction
    ) -> None:
        """`titles` are the transcript's name in the release, and that of its file."""
        transcript, (title, stem) = redaction.transcript, titles
        segments = [segment for segment in transcript.segments if segment.channel == channel.id]
        spoken: Counter[str] = Counter()
        for segment in segments:
            if segment.kind == Kind.SPEECH and segment.speaker and not is_timed_span(segment):
                spoken[segment.speaker] += segment.end - segment.start
        public = transcript.channels[channel.id]
        facts = {
            "transcript": title,
            "recording": file_name(public.recording),
            "channel": str(number),
            "microphone": file_name(public.name),
            "speaker": max(spoken, key=spoken.__getitem__, default=""),
        }
        values, owner = self._naming.values(facts, stem), f"channel {number} of {title}"
        for key, value in values.items():
            if value not in facts.values() and redaction.secrets.within(value):
                raise ReleaseError(f"The value of <{key}> for {owner} repeats a redacted word.")
        name = self._naming.name(values)
        if name.casefold() in self._owners:
            raise ReleaseError(
                f"{self._owners[name.casefold()]} and {owner} would both be called {name}. "
                "Add a placeholder that tells them apart."
            )
        self._owners[name.casefold()] = owner
        fields = facts | {key: value for key, value in values.items() if key.lower() not in facts}
        # Gain is only for listening.
        source = replace(channel, gain=0.0)
        self.inputs.add([source.path])
        self.entries.append(
            Entry(name, fields, source, duration, segments, transcript.speakers, redaction.silenced)
        )


def _linked_sessions(transcript: Transcript, path: Path, audio: Sequence[Path]) -> Iterator[Transcript]:
    """Recordings whose audio is named together are one session, whatever their times suggest."""
    finder = Finder(path.parent)
    for name, part in ({"": transcript} if audio else sessions(transcript)).items():
        session = Transcript.of(part.items())
        linker = Linker(session, no_progress, [c.id for c in session.channels.values() if not c.name])
        linker.give(list(audio))
        linker.search(finder, fallback="" if name else path.stem)
        if linker.problems:
            raise ReleaseError(linker.problems[0])
        session.apply(linker.edit())
        yield session


def _durations(session: Transcript, path: Path) -> dict[int, Time]:
    if not all(map(is_linked, session.channels.values())):
        raise ReleaseError(f"{path}: {missing_audio(session)[0].partition('. Add or')[0]}.")
    with closing(open_recording(session)) as recording:
        if recording.problems:
            raise ReleaseError(next(iter(recording.problems.values())))
        sources = filter(None, (recording.source(channel.id) for channel in session.ordered_channels()))
        return {source.channel.id: source.time_of(source.file.frames) for source in sources}
