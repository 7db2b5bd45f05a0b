"""The Audit menu: judging a folder of clips, and its results."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PyQt6.QtWidgets import QFileDialog

from ...core.audit_results import Row, cells
from ...core.errors import TurnscribeError
from ...core.questionnaire import Clip, Judgment
from ...storage.atomic import write_together
from ...storage.audits import FolderAudit, audits_in, result_files
from ...storage.questionnaires import load_questionnaire, questionnaire_files
from ...widgets.dialogs.form import ask
from ...widgets.dialogs.picker import Picker
from ...widgets.dialogs.tables import Tables
from ..auditing import start_audit
from ..commands import Menu

if TYPE_CHECKING:
    from ..window import MainWindow

menu = Menu("Audit")
Results = dict[str, list[Row]]


@menu.command("Audit a folder of clips…", on_window=True)
def audit_folder(window: "MainWindow") -> None:
    if audit := _choose(window, begun_only=False):
        open_audit(window, audit)


def open_audit(window: "MainWindow", audit: FolderAudit) -> None:
    auditor = window.settings.annotator

    def finished() -> None:
        offers = {
            "Results": partial(window.run, "audit_results"),
            "Export…": partial(window.run, "export_audit"),
        }
        window.banners.say("The audit is complete, and saved beside the clips.", False, offers, "audit")

    def keep(judgment: Judgment) -> None:
        audit.keep(judgment)
        window.banners.clear("audit")

    def start(begun: tuple[list[Clip], list[Judgment]]) -> None:
        auditing = start_audit(window, audit.questionnaire, *begun, lambda _: None, finished, keep, auditor)
        auditing.source = audit

    # Closed first, so that the judgments about to be read are its last.
    window.set_auditing(None)
    window.jobs.start("Finding the clips", partial(audit.begin, auditor), start, owner=window)


@menu.command("Audit results…", on_window=True)
def audit_results(window: "MainWindow") -> None:
    def show(audit: FolderAudit, tables: Results) -> None:
        summaries = [cells(rows) for name, rows in tables.items() if name != "judgments"]
        Tables(window, audit.questionnaire.title, summaries or [cells(tables["judgments"])]).ask()

    _with_results(window, show)


@menu.command("Export audit results…", on_window=True)
def export_audit(window: "MainWindow") -> None:
    def write(audit: FolderAudit, tables: Results) -> None:
        if not (
            name := QFileDialog.getExistingDirectory(window, "Folder for the results", str(audit.folder))
        ):
            return
        files = result_files(tables, Path(name))
        taken = ", ".join(path.name for path in files if path.exists())
        if not taken or ask(window, f"Replace {taken} in {name}?", "Replace"):
            write_together(files)
            window.banners.say(f"Wrote {', '.join(path.name for path in files)} in {name}.", topic="audit")

    _with_results(window, write)


def _with_results(window: "MainWindow", use: Callable[[FolderAudit, Results], object]) -> None:
    """Of the folder being audited, or else of one that the user chooses."""
    if audit := (window.auditing and window.auditing.source) or _choose(window, begun_only=True):
        window.jobs.start("Counting", lambda _: audit.results(), partial(use, audit), owner=window)


def _choose(window: "MainWindow", begun_only: bool) -> FolderAudit | None:
    if not (chosen := QFileDialog.getExistingDirectory(window, "Choose the folder of clips")):
        return None
    folder = Path(chosen)
    begun = audits_in(folder)
    names = begun if begun_only else list(dict.fromkeys([*begun, *questionnaire_files(folder)]))
    if not names:
        raise TurnscribeError(f"Nobody has audited {folder}.")
    rows = [[_title(name, folder), name, "begun" * (name in begun)] for name in names]
    headings = ["Questionnaire", "Name", "In this folder"]
    row = 0 if len(rows) == 1 else Picker(window, "Which questionnaire?", headings, rows).pick()
    return None if row is None else FolderAudit(folder, load_questionnaire(names[row], folder))


def _title(name: str, folder: Path) -> str:
    """A faulty file is explained when it is chosen, and stops no other."""
    try:
        return load_questionnaire(name, folder).title
    except TurnscribeError:
        return f"{name} (cannot be read)"
