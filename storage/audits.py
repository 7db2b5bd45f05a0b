"""The audit of a folder of clips. Each auditor appends to a file of their own, so none waits for another."""

import hashlib
import os
import re
import shutil
from contextlib import suppress
from pathlib import Path

import msgspec

from ..core.audit_order import arrange, still_apply
from ..core.audit_results import Row, cells, results
from ..core.errors import TurnscribeError
from ..core.progress import Progress, no_progress
from ..core.questionnaire import Clip, Judgment, Questionnaire, holds
from ..formats.errors import FormatError
from .atomic import SaveError, cause
from .audit_clips import clips_in
from .questionnaires import load_questionnaire
from .spreadsheet import table

AUDITS = "audits"
_SETTLED = b" \n"
"""Ends a line that a crash cut short, so that it is not taken for damage."""


def audits_in(folder: Path) -> list[str]:
    """The names of the questionnaires that anyone has begun."""
    return sorted({file.parent.name for file in folder.glob(f"{AUDITS}/*/*.jsonl")})


class FolderAudit:
    def __init__(self, folder: Path, questionnaire: Questionnaire) -> None:
        self.folder, self.questionnaire = folder, questionnaire
        self._home = folder / AUDITS / questionnaire.name

    def begin(self, auditor: str, progress: Progress = no_progress) -> tuple[list[Clip], list[Judgment]]:
        """The auditor's clips in order, and what they have said of them so far."""
        files, judgments = clips_in(self.folder, self.questionnaire, progress), self.judgments()
        if self.questionnaire.follows:
            files = self._passed(files)
        clips = arrange(self.questionnaire, files, auditor, judgments)
        return clips, still_apply((each for each in judgments if each.auditor == auditor), clips)

    def keep(self, judgment: Judgment) -> None:
        """Returns once the judgment is on the disk."""
        # The digest tells apart names that differ only in case or punctuation.
        digest = hashlib.sha256(judgment.auditor.encode(errors="replace")).hexdigest()[:6]
        name = re.sub(r"\W+", "-", judgment.auditor)[:40]
        path = self._home / f"{name}-{digest}.jsonl"
        try:
            for folder in (self._home.parent, self._home):
                self._share(folder)
            with path.open("a+b") as file:
                file.seek(max(0, file.seek(0, os.SEEK_END) - 1))
                torn = file.read(1) not in (b"", b"\n")
                file.write(_SETTLED * torn + msgspec.json.encode(judgment) + b"\n")
                file.flush()
                os.fsync(file.fileno())
        except OSError as error:
            raise SaveError(f"Cannot save the answer in {self._home}: {cause(error)}.") from error

    def judgments(self) -> list[Judgment]:
        """The last state of each, complete or not, with the most recently changed last."""
        latest: dict[tuple[str, str], Judgment] = {}
        for path in sorted(self._home.glob("[!.]*.jsonl")):
            for judgment in _read(path):
                key = judgment.auditor, judgment.clip
                # A copy of an auditor's file, as a sync tool leaves, must not bring back older answers.
                if key not in latest or latest[key].time <= judgment.time:
                    latest.pop(key, None)
                    latest[key] = judgment
        return list(latest.values())

    def complete(self) -> list[Judgment]:
        return list(filter(self.questionnaire.is_complete, self.judgments()))

    def results(self) -> dict[str, list[Row]]:
        if tables := results(self.questionnaire, self.complete()):
            return tables
        raise TurnscribeError(f"{self.folder}: no clip has been judged with {self.questionnaire.name} yet")

    def _share(self, folder: Path) -> None:
        """Whoever may write among the clips may audit them, whatever the first auditor's umask."""
        if not folder.is_dir():
            folder.mkdir(exist_ok=True)
            with suppress(OSError):
                shutil.copymode(self.folder, folder)

    def _passed(self, files: list[Clip]) -> list[Clip]:
        first = load_questionnaire(self.questionnaire.follows, self.folder)
        judged = FolderAudit(self.folder, first).complete()
        failed = {each.clip for each in judged if not holds(first.passes, each.answers)}
        passed = {each.clip for each in judged} - failed
        if found := [clip for clip in files if clip.id in passed]:
            return found
        raise TurnscribeError(f"No clip in {self.folder} has passed “{first.title}”, which comes first.")


def result_files(tables: dict[str, list[Row]], folder: Path) -> dict[Path, bytes]:
    return {folder / f"{name}.tsv": table(cells(rows)) for name, rows in tables.items()}


def _read(path: Path) -> list[Judgment]:
    found: list[Judgment] = []
    with path.open("rb") as file:
        for number, line in enumerate(file, 1):
            try:
                found.append(msgspec.json.decode(line.decode("utf-8-sig"), type=Judgment))
            except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
                if line.strip() and line.endswith(b"\n") and not line.endswith(_SETTLED):
                    raise FormatError(f"this is not a judgment ({error})", number, str(path)) from None
    return found
