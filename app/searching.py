"""Finds and counts what the find bar asks for. In a long transcript that goes on in the background."""

from typing import TYPE_CHECKING

from PyQt6.QtCore import QObject

from ..core.search import Hit

if TYPE_CHECKING:
    from .editor import Editor

NEAR = 3000
"""This many segments can be searched within one key press."""


class Searching(QObject):
    def __init__(self, editor: "Editor") -> None:
        super().__init__(editor)
        self._editor, self._bar = editor, editor.space.find_bar
        self._counted: object = None
        self._counting, self._finding = object(), object()
        self._bar.changed.connect(self.count)

    def count(self) -> None:
        editor, bar, search = self._editor, self._bar, self._bar.search
        asked = search.pattern, editor.transcript.changes, editor.view.shown
        if asked == self._counted:
            return
        self._counted, rows = asked, editor.view.rows.copy()
        editor.window.jobs.abandon(self._counting, wait=0)
        if not bar.wanted.text():
            bar.count.clear()
        elif len(rows) <= NEAR:
            self._show_count(search.count(rows))
        else:
            editor.window.jobs.start(
                "Counting",
                lambda progress: search.count(rows, progress),
                self._show_count,
                owner=self._counting,
            )

    def _show_count(self, count: int) -> None:
        self._bar.count.setText(f"{count:,} found")

    def find(self, step: int) -> None:
        editor, search, wanted = self._editor, self._bar.search, self._bar.wanted.text()
        view, text, jobs = editor.view, editor.space.text, editor.window.jobs
        start, end = sorted(text.selection())
        # In a segment that was only just entered, the caret is at the end and nothing has been searched yet.
        caret = start if step < 0 else 0 if start == len(text.text) else end
        rows, row = view.rows.copy(), view.current_row or 0

        def place() -> object:
            return editor.transcript.changes, view.current_id, text.selection()

        def go(hit: Hit | None) -> None:
            # Someone who went on working meanwhile stays where they are.
            if place() != before:
                return
            self.count()
            if not hit:
                editor.window.status.say(f"“{wanted}” was not found.", problem=True)
                return
            editor.go_to(hit.segment, play=False)
            text.select(hit.start, hit.end)

        before = place()
        jobs.abandon(self._finding, wait=0)
        if (hit := search.next(rows, row, caret, step, NEAR)) or len(rows) <= NEAR:
            go(hit)
        else:
            jobs.start("Searching", lambda _: search.next(rows, row, caret, step), go, owner=self._finding)

    def close(self) -> None:
        for owner in (self._counting, self._finding):
            self._editor.window.jobs.abandon(owner, wait=0)
