"""The names in many transcripts, and unifying them there."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from ..core import names
from ..core.edit import Edit
from ..core.errors import TurnscribeError
from ..core.profile import Profile
from ..core.progress import Cancelled, Progress, no_progress
from ..core.respelling import respelt
from ..core.transcript import Transcript
from . import profiles
from .folder_edits import Folder, Member, change
from .outgoing import redacted


class Outcome(NamedTuple):
    file: str
    changed: int
    """Words."""
    problem: str
    """Why the file was left, or empty."""

    def __str__(self) -> str:
        done = f"{self.changed:,} changed." if self.changed else "not changed."
        return f"{self.file}: {done} {self.problem}".rstrip()


class FolderNames:
    def __init__(self, folder: Folder, profile: str | None = None, usual: str = profiles.DEFAULT) -> None:
        """`profile` overrides each transcript's own; `usual` is for those that name none."""
        self._folder, self._override, self._usual = folder, profile, usual
        self._members: dict[str, tuple[Member, Profile]] = {}
        self.tallies: dict[str, names.Tally] = {}
        self.unread = folder.unread

    def read(self, progress: Progress = no_progress) -> None:
        for member, transcript in self._folder.read(progress):
            key = self._override or transcript.value_of(profiles.PROPERTY, self._usual), member.path.parent
            try:
                profile = profiles.load_profile(*key)
                secrets = redacted(transcript, member.path.parent, self._override).secrets
            except profiles.ProfileError as error:
                if self._override:
                    raise
                self.unread.append(f"{member.path}: {error}")
                continue
            self._members[str(member.path)] = member, profile
            tally = self.tallies[str(member.path)] = names.tally(profile, transcript.segments)
            # A timed span, or another profile's tag, redacts words that look like any others here.
            for spelling in list(filter(secrets.within, tally.counts)):
                del tally.counts[spelling]
                tally.marked.discard(spelling)
                tally.capitalised.discard(spelling)

    def unify(self, old: Collection[str], new: str, progress: Progress = no_progress) -> list[Outcome]:
        """Goes on past a file that cannot be changed. After a cancel, it still tells what was done."""
        files = [file for file, tally in self.tallies.items() if _needs_change(tally, old, new)]
        outcomes = []
        for number, file in enumerate(files):
            try:
                progress(number / len(files))
                outcomes.append(self._unify_in(file, old, new))
            except Cancelled:
                outcomes.append(Outcome(file, 0, "Cancelled."))
        return [outcome for outcome in outcomes if outcome.changed or outcome.problem]

    def _unify_in(self, file: str, old: Collection[str], new: str) -> Outcome:
        member, profile = self._members[file]
        counts: list[int] = []

        def edit_for(transcript: Transcript) -> Edit:
            changes = names.unifying(profile, transcript.segments, old, new)
            counts.append(len(changes))
            return respelt(changes)

        saved = 0
        try:
            for _ in change(member, "unify names", edit_for):
                saved = sum(counts)
        except (TurnscribeError, OSError) as error:
            return Outcome(file, saved, str(error))
        return Outcome(file, saved, "")


def _needs_change(tally: names.Tally, old: Iterable[str], new: str) -> bool:
    return any(spelling in tally.counts and new not in (spelling, names.bare(spelling)) for spelling in old)
