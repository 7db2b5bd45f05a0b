"""What goes into a team's database and comes out of it. Durations are seconds, and dates are in UTC."""

from datetime import datetime
from enum import StrEnum
from pathlib import Path

from msgspec import Struct

TELEPHONE, BROADCAST = "telephone", "broadcast"


class Person(Struct, frozen=True):
    name: str
    """On PostgreSQL, their login."""
    languages: tuple[str, ...] = ()
    supervisor: bool = False


class Recording(Struct, frozen=True):
    """A recording to transcribe, or a clip to audit. Language, genre and people are kept in lower case."""

    name: str
    audio: tuple[Path, ...]
    language: str
    data_set: str = ""
    genre: str = ""
    seconds: float = 0.0
    call: str = ""
    """The call or broadcast that it comes from."""
    speaker: str = ""
    people: tuple[str, ...] = ()
    """Members of the team who took part. They audit nothing from this call."""


class Stage(Struct, frozen=True):
    name: str
    """In Review mode, the name of one of the profile's passes."""
    mode: str
    profile: str
    copies: int = 1
    """2 for a blind pair."""
    by_other: bool = False
    """Not for anyone who did the stage before."""
    lead: bool = False
    """For supervisors only."""


class Version(Struct, frozen=True):
    id: int
    person: str
    stage: str
    content: bytes


class Clip(Struct, frozen=True):
    """All that an auditor is told about an item of their kit."""

    id: int
    audio: tuple[Path, ...]
    reference: tuple[Path, ...] = ()
    answers: dict[str, str] | None = None
    """None until it is judged."""
    comment: str = ""


class Assignment(Struct, frozen=True):
    """A stage of one recording, or else a kit, which has a questionnaire and clips."""

    id: int
    stage: str
    mode: str
    language: str
    profile: str = ""
    recording: str = ""
    audio: tuple[Path, ...] = ()
    inputs: tuple[Version, ...] = ()
    """What the stage before handed in: nothing, one version, or two to adjudicate."""
    questionnaire: str = ""
    clips: tuple[Clip, ...] = ()
    blind: bool = False
    """Whether it is one half of a blind pair."""


class Role(StrEnum):
    TARGET = "target"
    CONFUSABLE = "confusable"
    DUAL = "dual"
    DISTRACTOR = "distractor"


class KitItem(Struct, frozen=True):
    recording: str
    role: Role = Role.TARGET
    reference: str = ""
    """A recording to compare it with."""


class Candidate(Struct, frozen=True):
    recording: Recording
    auditors: tuple[str, ...]
    """Those who already have it in a kit, as a target or a dual."""


class TaskRow(Struct, frozen=True):
    """One piece of work: a copy of a stage of a recording, or a kit, whose stage is `audit`."""

    id: int
    state: str
    """waiting (for the stage before), open, working, done, problem or withdrawn."""
    pipeline: str
    stage: str
    recording: str
    language: str
    data_set: str
    genre: str
    seconds: float
    """Of audio."""
    person: str
    """Who has it, did it or reported it; for a kit, its auditor."""
    active_seconds: float
    note: str
    since: datetime | None
    """When that person took it, or ended it."""
    version: int | None
    """The id of the version that goes on to the next stage."""


class VersionRow(Struct, frozen=True):
    id: int
    task: int
    recording: str
    stage: str
    person: str
    active_seconds: float
    handed_in: datetime
    counts: bool
    """False if it came after a release, or after the next stage had begun."""


class JudgmentRow(Struct, frozen=True):
    kit: int
    questionnaire: str
    auditor: str
    auditor_language: str
    recording: Recording
    role: Role
    reference: str
    answers: dict[str, str]
    comment: str
    active_seconds: float
