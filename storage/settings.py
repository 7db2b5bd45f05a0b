"""One person's preferences and recent files."""

import getpass
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

import msgspec

from .atomic import SaveError, remove_drafts, write_atomically
from .folders import config_folder

MOST_RECENT = 12


def login_name() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # A container's user may have no name.
        return "unknown"


class Settings(msgspec.Struct):
    recent: list[list[str]] = []
    """Newest first; each entry is the files of one opening."""
    keys: dict[str, list[str]] = {}
    device: str = ""
    step_back: float = 0.5
    """Seconds, as is `nudge`."""
    nudge: float = 0.01
    autoplay: bool = True
    text_size: int = 12
    theme: str = "system"
    spectrogram: bool = False
    layout: str = ""
    """The window's size and place, in Qt's encoding."""
    panes: dict[str, int] = {}
    """The sizes that panes were dragged to."""
    video: bool = False
    profile: str = "ctr"
    """For transcripts that name none."""
    tag_values: dict[str, str] = {}
    snap_padding: float = 0.05
    engines: dict[str, dict[str, Any]] = {}
    """The parameters that each engine was last given."""
    export_format: str = "eaf"
    annotator: str = msgspec.field(default_factory=login_name)
    team: str = ""
    """The address of the team's database, never with a password."""
    team_name: str = ""
    draft_ahead: bool = False

    @classmethod
    def load(cls) -> Self:
        try:
            return msgspec.json.decode(_file().read_text("utf-8-sig"), type=cls)
        except (msgspec.DecodeError, UnicodeError, RecursionError):
            with suppress(OSError):
                _file().replace(_file().with_suffix(".damaged.json"))
        except OSError:
            pass
        return cls()

    def save(self) -> None:
        """Preferences are not worth interrupting anyone for, so a failure keeps the old file quietly."""
        remove_drafts(_file())  # If one is another editor's, this later save would replace it anyway.
        with suppress(SaveError, UnicodeError):
            write_atomically(_file(), msgspec.json.format(msgspec.json.encode(self)) + b"\n")

    def remember(self, paths: Iterable[Path | str]) -> None:
        if files := [str(Path(path).absolute()) for path in paths]:
            others = [entry for entry in self.recent if set(entry) != set(files)]
            self.recent = [files, *others][:MOST_RECENT]


def _file() -> Path:
    return config_folder() / "settings.json"
