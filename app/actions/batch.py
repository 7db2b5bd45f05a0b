"""The File menu's batches."""

import shlex
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from PyQt6.QtCore import QObject, Qt, QTimer

from ...core.errors import EditError, TurnscribeError
from ...core.progress import Cancelled, Progress
from ...formats import registry
from ...widgets.dialogs.batch import BatchChoice, BatchForm, BatchResults, Offer
from ...widgets.dialogs.picker import Picker
from ..batch import wording
from ..batch.books import explained
from ..batch.opening import ways_to_open
from ..batch.recipes import Recipe, recipes
from ..batch.running import Batch
from ..batch.totals import totals
from ..batch.values import NOTHING, Request
from ..cli.main import COMMANDS
from ..commands import Menu
from ..opening import open_paths

if TYPE_CHECKING:
    from ..window import MainWindow

menu = Menu("File", first_group=25)
_MOST_LINES = 200


@menu.command("Run a batch…", on_window=True)
def run_batch(window: "MainWindow") -> None:
    last = window.findChild(Watch)
    if last and last.job in window.jobs.running:
        last.show()
        raise EditError("A batch is running. Wait for it, or stop it.")
    start = window.editor.document.path.parent if window.editor else Path.cwd()
    offers = {command: _offer(recipe) for command, recipe in recipes().items() if _is_offered(command)}
    form = BatchForm(window, offers, last.choice if last else BatchChoice(), start)
    if choice := form.chosen():
        if last:
            last.discard()
        Watch(window, choice, start, form.force.isChecked()).show()


@menu.command("Batch results", on_window=True)
def batch_results(window: "MainWindow") -> None:
    if not (last := window.findChild(Watch)):
        raise EditError("No batch has been run yet.")
    last.show()


def _is_offered(command: str) -> bool:
    """Engines that have a subcommand of their own are offered as that."""
    name = command.removeprefix("run ")
    return name == command or name not in COMMANDS


def _offer(recipe: Recipe) -> Offer:
    formats = {}
    if recipe.writes == "transcript":
        titles = {each.name: each.title for each in registry.all_formats() if each.writable}
        formats = {recipe.usual: titles[recipe.usual]} | titles if recipe.usual else titles
    hints = {
        "audio": "A folder of audio, or a manifest (TSV or CSV)",
        "pairs": "A folder of references, or a manifest (TSV or CSV)",
        "rows": f"A manifest with the columns {', '.join([*recipe.single, recipe.several])}",
    }
    hint = hints.get(recipe.takes, "A folder of transcripts, or a manifest (TSV or CSV)")
    return Offer(
        recipe.title, hint, formats, recipe.takes == "pairs", not recipe.single, recipe.writes != "report"
    )


def _request(choice: BatchChoice, start: Path, force: bool) -> Request:
    try:
        # Backslashes are Windows's separators here, not escapes.
        options = tuple(shlex.split(choice.options.replace("\\", "/")))
    except ValueError:
        raise TurnscribeError("A quotation mark in the options is not closed.") from None
    if options and not options[0].startswith("-"):
        raise TurnscribeError(f"Options start with --, and {options[0]} does not.")
    return Request(
        choice.command,
        list(filter(None, [choice.input, choice.hypotheses])),
        choice.output,
        options,
        choice.to,
        choice.sessions,
        choice.match,
        force,
        scheduler=choice.scheduler,
        folder=start,
        background=True,
    )


class Watch(QObject):
    """The window's latest batch, and its list."""

    def __init__(self, window: "MainWindow", choice: BatchChoice, start: Path, force: bool) -> None:
        super().__init__(window)
        self._window, self.choice, self._start, self._force = window, choice, start, force
        self._batch: Batch | None = None
        self._listed = self._failed = 0
        title = recipes()[choice.command].title
        self.dialog = BatchResults(window, title, lru_cache(256)(self._cells), self._details)
        self.dialog.opened.connect(lambda number: window.attempt(lambda: self._open(number)))
        self.dialog.stopped.connect(self._stop)
        self._ticks = QTimer(self)
        self._ticks.timeout.connect(self._catch_up)
        self._ticks.start(150)
        self.job = window.jobs.start(f"Batch: {title}", self._work, self._end, self._fail, owner=window)

    def show(self) -> None:
        self.dialog.show()
        self.dialog.raise_()
        self.dialog.activateWindow()

    def discard(self) -> None:
        self.dialog.deleteLater()
        self.setParent(None)

    def _stop(self) -> None:
        self.job.cancelled = True

    def _work(self, progress: Progress) -> str:
        self._batch = batch = Batch(_request(self.choice, self._start, self._force))
        stopped = ""
        try:
            batch.run(lambda: progress(len(batch.outcomes) / max(1, len(batch.jobs))))
        except Cancelled:
            stopped = "Stopped; running it again goes on from here."
        pooled = totals(batch.request.command, batch.outcomes)
        figures = f"Totals: {wording.figures_in(pooled)}." if wording.figures_in(pooled) else ""
        return " ".join(filter(None, [wording.tally(batch), stopped, figures, *wording.notes(batch, pooled)]))

    def _catch_up(self) -> None:
        if batch := self._batch:
            fresh = batch.outcomes[self._listed :]
            self._listed += len(fresh)
            self._failed += sum(outcome.status == "failed" for outcome in fresh)
            self.dialog.add([outcome.status != "done" for outcome in fresh], len(batch.jobs))
        failed = f" {self._failed:,} failed so far." * bool(self._failed)
        self.dialog.summary.setText(f"Running. You can close this list and go on working.{failed}")

    def _end(self, summary: str, problem: bool = False) -> None:
        self._ticks.stop()
        self._catch_up()
        self.dialog.end(summary)
        if not self.dialog.isVisible():
            offers = {"Show the results": lambda: self._window.run("batch_results")}
            self._window.banners.say(f"Batch: {summary}", problem or bool(self._failed), offers, "batch")

    def _fail(self, error: Exception) -> None:
        self._end(f"Stopped: {explained(error)}", problem=True)
        if not isinstance(error, TurnscribeError | OSError):
            raise error

    def _cells(self, number: int) -> list[str]:
        assert self._batch
        outcome = self._batch.outcomes[number]
        lines = wording.lines(outcome, self._batch.plan.recipe)
        result = f"{lines[0]} (and {len(lines) - 1:,} more)" if lines[1:] else "".join(lines)
        return [
            outcome.job.name,
            outcome.status.capitalize() + ", earlier" * outcome.skipped,
            result or outcome.message,
        ]

    def _details(self, number: int) -> str:
        assert self._batch
        outcome = self._batch.outcomes[number]
        lines = wording.lines(outcome, self._batch.plan.recipe)
        files = [f"From {path}" for path in outcome.job.inputs if path != NOTHING]
        files += [f"Written to {outcome.output}"] * bool(outcome.output)
        return "\n".join(
            filter(None, [*lines[:_MOST_LINES], "…" * bool(lines[_MOST_LINES:]), outcome.message, *files])
        )

    def _open(self, number: int) -> None:
        assert self._batch
        ways = ways_to_open(self._batch.outcomes[number], self._batch.plan)
        if not ways:
            raise TurnscribeError("There is no file to open for this row.")
        rows = [[paths[-1].name, str(paths[-1].parent)] for paths in ways]
        chosen = Picker(self.dialog, "Which file?", ["File", "Folder"], rows).pick() if ways[1:] else 0
        if chosen is not None:
            self.dialog.hide()
            self._window.activateWindow()
            open_paths(self._window, ways[chosen])
            once = Qt.ConnectionType.SingleShotConnection
            self._window.jobs.delivered.connect(self._offer_return, once)  # pyright: ignore[reportCallIssue]

    def _offer_return(self) -> None:
        offers = {"Back to the results": lambda: self._window.run("batch_results")}
        self._window.banners.say("The batch's list is put away.", offers=offers, topic="batch")
