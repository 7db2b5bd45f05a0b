"""What a worker keeps from one job to the next, where a single command would start afresh each time."""

from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, ClassVar, Self

from ...core.progress import Progress, no_progress
from ...core.proposal import Result
from ...plugins.messages import Description
from ...storage import finding
from .. import engines

_heartbeat: Progress = no_progress


class KeptEngine(engines.EngineProcess):
    """One process for each engine, with its models loaded, until it crashes or hangs."""

    _kept: ClassVar[dict[str, Any]] = {}

    def __new__(cls, name: str, background: bool = False) -> Self:
        kept = cls._kept.get(name)
        return kept if kept and kept._process.poll() is None else super().__new__(cls)

    def __init__(self, name: str, background: bool = False) -> None:
        if self._kept.get(name) is not self:
            super().__init__(name, background)
            self._kept[name] = self

    def __exit__(self, *_: object) -> None:
        if self._unanswered or self._gone or self._description is None:
            super().__exit__()

    def describe(self, progress: Progress = no_progress) -> Description:
        return super().describe(_heartbeat)

    def run(self, items: Any, profile: Any, parameters: Any, progress: Progress, say: Any = None) -> Result:
        """The engine has a limit on silence of its own, so the worker is alive for as long as it waits."""
        return super().run(items, profile, parameters, _heartbeat)


class KeptFinder(finding.Finder):
    """Listing a corpus's folder for each of its files would take quadratic time."""

    _all_listed: ClassVar[dict[Path, finding.Names]] = {}

    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self._listed = self._all_listed
        near = (each for parent in (folder, *folder.parents[:2]) for each in _audio_folders(parent))
        self._near = [place for each in near for place in (each / folder.name, each)]


@cache
def _audio_folders(parent: Path) -> list[Path]:
    with suppress(OSError):
        return sorted(each for each in parent.iterdir() if each.name.casefold() in finding._AUDIO_FOLDERS)
    return []


def keep(alive: Progress) -> None:
    """For a worker's process only, before it imports a subcommand."""
    global _heartbeat
    _heartbeat = alive
    engines.EngineProcess, finding.Finder = KeptEngine, KeptFinder
