"""One person's assignments on disk: working copies, and an outbox that outlasts the server and the program.

They are in the user's private folder, never beside the audio, where the halves of a blind pair would meet.
"""

import hashlib
import re
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from ..core.errors import TurnscribeError
from ..core.questionnaire import Clip, Judgment
from .atomic import write_atomically
from .folders import state_folder
from .shelf import next_file, numbered_files

BLIND_PASS = "blind pass"
"""The usual blind stage. Its name must tell, where a ticket or a server is too old to."""
_TICKET = "ticket.json"


class Ticket(Struct, frozen=True):
    """All that is needed to go on with an assignment while the database is away."""

    id: int
    stage: str
    mode: str
    language: str
    recording: str = ""
    audio: tuple[str, ...] = ()
    questionnaire: str = ""
    clips: tuple[Clip, ...] = ()
    blind: bool | None = None

    @property
    def title(self) -> str:
        if self.questionnaire:
            return f"a kit of {len(self.clips):,} clips"
        return f"the {self.stage} of {self.recording}".replace("the segment of", "the segmenting of")


class HandIn(Struct, tag=True):
    assignment: int
    content: bytes = b""
    seconds: float = 0.0


class GiveBack(Struct, tag=True):
    assignment: int
    problem: bool
    note: str


class Judged(Struct, tag=True):
    judgment: Judgment


Letter = HandIn | GiveBack | Judged


def file_stem(recording: str) -> str:
    return re.sub(r"[^\w.-]", "-", recording).strip(".")[:60] or "recording"


def _digest(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:12]


def _write(path: Path, value: object) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(path, msgspec.json.encode(value))


def _read(path: Path, kind: Any) -> Any:
    try:
        return msgspec.json.decode(path.read_bytes(), type=kind)
    except msgspec.DecodeError as error:
        raise TurnscribeError(f"{path} is damaged: {error}") from None


def _desks() -> Path:
    return state_folder() / "assignments"


def is_blind(document: Path) -> bool:
    """Whether it is a working copy for one half of a blind pair, in any team."""
    file = document.resolve().with_name(_TICKET)
    if not (file.is_relative_to(_desks().resolve()) and file.exists()):
        return False
    try:
        ticket = _read(file, Ticket)
    except (TurnscribeError, OSError):
        return True  # The work must still open, and may be blind.
    return ticket.stage == BLIND_PASS if ticket.blind is None else ticket.blind


class Desk:
    def __init__(self, team: str, person: str) -> None:
        self.person = person
        self.folder = _desks() / _digest(team, person)
        self._in_hand, self._outbox = self.folder / "in-hand.json", self.folder / "outbox"

    @property
    def in_hand(self) -> Ticket | None:
        return _read(self._in_hand, Ticket) if self._in_hand.exists() else None

    def hold(self, ticket: Ticket | None) -> None:
        if ticket:
            _write(self._place(ticket) / _TICKET, ticket)
            _write(self._in_hand, ticket)
        else:
            self._in_hand.unlink(missing_ok=True)

    def working_copy(self, ticket: Ticket) -> Path:
        return self._place(ticket) / f"{file_stem(ticket.recording)}.scribe"

    def ticket_for(self, document: Path) -> Ticket | None:
        """None unless it is one of this person's working copies."""
        file = document.with_name(_TICKET)
        mine = document.parent.parent == self.folder and file.exists()
        return ticket if mine and self.working_copy(ticket := _read(file, Ticket)) == document else None

    def judgments(self, ticket: Ticket) -> dict[str, Judgment]:
        found = (_read(file, Judgment) for file in self._place(ticket).glob("clip-*.json"))
        return {judgment.clip: judgment for judgment in found}

    def keep(self, ticket: Ticket, judgment: Judgment) -> None:
        _write(self._place(ticket) / f"clip-{judgment.clip}.json", judgment)

    def post(self, letter: Letter) -> None:
        _write(next_file(self._outbox, ".json"), letter)
        if not isinstance(letter, Judged) and (held := self.in_hand) and held.id == letter.assignment:
            self.hold(None)

    def waiting(self) -> list[Path]:
        """The letters that have not gone through, oldest first."""
        return numbered_files(self._outbox, ".json")

    def letter(self, path: Path) -> Letter:
        return _read(path, Letter)

    def _place(self, ticket: Ticket) -> Path:
        # A team that is set up afresh at the same address counts its assignments from 1 again.
        what = ticket.recording, ticket.stage, [(clip.id, Path(clip.paths[0]).name) for clip in ticket.clips]
        return self.folder / f"{ticket.id}-{_digest(*what)}"
