"""When Enter accepts a draft: once it has been heard or corrected, so that browsing accepts nothing."""

import time
from typing import TYPE_CHECKING

from PyQt6.QtCore import QObject

from ..core import drafts
from ..core.model import Segment
from ..core.split_point import likeliest_caret
from ..core.time import MILLISECOND, SECOND, Time

if TYPE_CHECKING:
    from .editor import Editor

TAIL: Time = 500 * MILLISECOND
"""The end of a segment, or its last quarter, need not be waited for."""
LONGEST_SKIP: Time = SECOND
READING_SECONDS = 1.0
"""An Enter this soon after a draft appeared under the caret was not meant for it."""


class Accepting(QObject):
    def __init__(self, editor: "Editor") -> None:
        super().__init__(editor)
        self._editor, self._view = editor, editor.view
        self.typed = False
        """Whether the user has typed in the current segment since coming to it."""
        self._visited: int | None = None
        self._reached: Time = 0
        self._read_by = 0.0
        editor.view.chosen.connect(self._follow_choice)
        editor.view.playhead_moved.connect(self._follow_playhead)
        editor.view.edited.connect(editor.window.status.show_hint)

    def appeared(self) -> None:
        """A draft has arrived in the current segment."""
        self._read_by = time.monotonic() + READING_SECONDS

    @property
    def ready(self) -> bool:
        segment = self._view.current
        if segment is None or not drafts.is_draft(segment) or self._view.read_only:
            return False
        return self._is_heard(segment) or (self.typed and not drafts.is_raw(segment))

    def hints(self) -> dict[str, str]:
        """The keys for the current segment's draft, if it has one."""
        segment = self._view.current
        if segment is None or not drafts.is_draft(segment):
            return {}
        enter = {"enter": "accept"} if self.ready else {"enter": "accept, once heard", "accept_draft": "now"}
        doubtful = {"next_doubt": "doubtful word"} if drafts.doubts(segment) else {}
        return {**enter, **doubtful, "next_word": "next word", "throw_draft_away": "throw away"}

    def before(self, command: str) -> None:
        """What a draft adds to the usual commands."""
        editor, segment = self._editor, self._view.current
        if segment is None or not drafts.is_draft(segment):
            return
        if (
            command == "enter"
            and editor.typing
            and not self._view.selection
            and editor.transport.mark is None
        ):
            self._commit(segment)
        elif command == "split" and editor.space.text.ghost:
            # Nobody has placed the caret, so the text is cut where the sound is.
            now = editor.transport.now
            if segment.start < now < segment.end:
                share = (now - segment.start) / (segment.end - segment.start)
                caret = likeliest_caret(editor.conventions.profile, segment, now, share)
                editor.space.text.select(caret, caret)

    def _commit(self, segment: Segment) -> None:
        window = self._editor.window
        if self.ready and time.monotonic() >= self._read_by:
            self._editor.work("accept draft", drafts.accepting([segment]))
        elif not self._view.read_only:
            why = "it had only just arrived" if self.ready else "it was not heard to its end"
            window.status.say(f"Left as a draft: {why}. {window.menus.key('accept_draft')} always accepts.")

    def _is_heard(self, segment: Segment) -> bool:
        return self._reached >= segment.end - min(TAIL, (segment.end - segment.start) // 4) > segment.start

    def _follow_choice(self) -> None:
        if self._view.current_id != self._visited:
            self._visited, self.typed, self._read_by = self._view.current_id, False, 0.0
            self._reached = self._view.current.start if self._view.current else 0

    def _follow_playhead(self) -> None:
        if (segment := self._view.current) is None:
            return
        now = self._editor.player.position if self._view.playhead is None else self._view.playhead
        reached, heard = max(self._reached, segment.start), self._is_heard(segment)
        # Playing something else, further on, is not hearing this.
        if reached < now <= min(reached + LONGEST_SKIP, segment.end + LONGEST_SKIP // 10):
            self._reached = now
        if heard != self._is_heard(segment):
            self._editor.window.status.show_hint()
