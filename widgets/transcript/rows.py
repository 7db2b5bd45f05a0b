"""Measures and paints one row of the transcript: its section heading, time, speaker, text and notes."""

import re
from bisect import bisect_right
from functools import lru_cache
from typing import NamedTuple

from PyQt6.QtCore import QPointF, QRect, Qt
from PyQt6.QtGui import QColor, QFont, QFontMetrics, QPainter, QPen

from ...core.drafts import doubts, is_draft, is_raw
from ...core.model import Kind, Lane, Segment
from ...core.text import clean
from ...core.time import clock
from ..labels import channel_name, lane_name
from ..theme import colours, tint
from ..view_state import ViewState
from .lit_words import Characters, lit_ranges
from .markup_style import Mark, Style
from .text_layout import Paragraph, paragraph

PADDING = 5
WIDEST_TEXT = 1200
"""Longer lines are hard to read, and would put right-to-left text far from its speaker."""
DRAFT_SIGN = "≈"
_GUTTER = 34
_WORKING_PASSES = ("segment", "transcribe")


class Row(NamedTuple):
    segment: Segment
    heading: str
    notes: str
    box: QRect
    text_box: QRect


@lru_cache(maxsize=4)
def _margins(font: QFont, latest: str, lanes: frozenset[Lane]) -> tuple[int, int]:
    metrics = QFontMetrics(font)
    name = 14 + metrics.horizontalAdvance(latest + "00")
    longest = max((metrics.horizontalAdvance(lane_name(lane)) for lane in lanes), default=0)
    return name, name + min(longest, 24 * metrics.averageCharWidth()) + metrics.horizontalAdvance(
        DRAFT_SIGN
    ) + 14


def marks_of(view: ViewState, segment: Segment, text: str, ghost: bool) -> tuple[Mark, ...]:
    ranges = [
        (label.first, label.last)
        for label in segment.labels
        if label.first is not None and label.last is not None
    ]
    words = [match.span() for match in re.finditer(r"\S+", text)] if ranges else []
    labelled = (Mark(words[a][0], words[b][1], Style.LABELLED) for a, b in ranges if 0 <= a <= b < len(words))
    return (*_draft_marks(segment, text, ghost), *view.marks(text), *labelled)


def _draft_marks(segment: Segment, text: str, ghost: bool) -> list[Mark]:
    if not is_draft(segment):
        return []
    # In the middle of a key press, the text box is ahead of the segment.
    doubtful = doubts(segment) if text == clean(segment.text) else []
    whole = Mark(0, len(text), Style.GHOST if ghost else Style.DRAFT)
    return [whole, *(Mark(*doubt.characters, Style.DOUBTFUL) for doubt in doubtful)]


def notes_of(segment: Segment) -> str:
    words = segment.text.split() if segment.labels else []
    notes = [segment.su_type, segment.comment and f"✎ {segment.comment}"]
    for label in segment.labels[:20]:
        on = "" if label.first is None else f" “{' '.join(words[label.first : (label.last or 0) + 1])}”"
        notes.append(f"{label.layer}: {label.value}{on}")
    return clean("   ·   ".join(filter(None, notes)))


class Rows:
    """Made afresh whenever the rows are arranged."""

    def __init__(self, view: ViewState, font: QFont, width: int, height: int) -> None:
        self.view, self.font, self._width, self._tallest = view, font, width, max(40, height)
        self.metrics = QFontMetrics(font)
        self._small = QFont(font)
        self._small.setPointSizeF(font.pointSizeF() * 0.82)
        self._note_height = QFontMetrics(self._small).height() + 2
        self.name_left, self.left = _margins(font, clock(view.duration, 1), frozenset(view.transcript.lanes))
        self.text_width = max(60, min(WIDEST_TEXT, width - self.left - _GUTTER))
        self._sections = sorted(view.transcript.sections)

    def paragraph(self, segment: Segment) -> Paragraph:
        text = clean(segment.text)
        marks = marks_of(self.view, segment, text, is_raw(segment))
        return paragraph(text, self.font, self.text_width, marks, colours().base.rgb())

    def colour(self, segment: Segment) -> QColor:
        return colours().speaker(self.view.transcript, segment.speaker)

    def _heading(self, index: int) -> str:
        rows, starts = self.view.rows, self._sections
        count = bisect_right(starts, rows[index].start)
        if not count or (index and rows[index - 1].start >= starts[count - 1]):
            return ""
        section = self.view.transcript.sections[starts[count - 1]]
        return "  ·  ".join(filter(None, (f"§ {section.kind or 'section'}", clean(section.topic))))

    def place(self, index: int, top: int, editor_height: int | None) -> Row:
        """`editor_height` is given for the row that is being typed into."""
        segment, heading = self.view.rows[index], self._heading(index)
        # A row with no text has room for its notes on its own line.
        aside = segment.kind != Kind.SPEECH and not segment.text and editor_height is None
        notes = "" if aside else notes_of(segment)
        above, below = (self._note_height + 6) * bool(heading), self._note_height * bool(notes)
        height = max(
            self.paragraph(segment).height if editor_height is None else editor_height, self.metrics.height()
        )
        height = min(height, self._tallest - 2 * PADDING - above - below)
        box = QRect(0, top, self._width, above + height + 2 * PADDING + below)
        return Row(
            segment, heading, notes, box, QRect(self.left, top + above + PADDING, self.text_width, height)
        )

    def paint(self, painter: QPainter, row: Row, editing: bool, heard: bool, lit: Characters | None) -> None:
        theme, metrics, segment, text_box = colours(), self.metrics, row.segment, row.text_box
        colour = self.colour(segment)
        body = QRect(row.box)
        body.setTop(text_box.top() - PADDING)
        baseline = text_box.top() + metrics.ascent()
        painter.setClipRect(row.box)
        if segment.id in self.view.selected_ids:
            painter.fillRect(body, tint(theme.accent, 0.13))
        painter.fillRect(
            0,
            body.top() + 1,
            4,
            body.height() - 2,
            colour if segment.kind == Kind.SPEECH else tint(colour, 0.35),
        )
        self._paint_small_print(painter, row)
        painter.setFont(self.font)
        painter.setPen(theme.playhead if heard else theme.faint)
        time = ("▸" if heard else "") + clock(segment.start, 1)
        painter.drawText(self.name_left - 12 - metrics.horizontalAdvance(time), baseline, time)
        painter.setPen(colour)
        room = self.left - self.name_left - 12
        painter.drawText(
            self.name_left,
            baseline,
            metrics.elidedText(lane_name(segment.lane), Qt.TextElideMode.ElideRight, room),
        )
        if drafted := is_draft(segment):
            painter.setPen(theme.faint)
            painter.drawText(self.left - 8 - metrics.horizontalAdvance(DRAFT_SIGN), baseline, DRAFT_SIGN)
        if editing:
            painter.setPen(QPen(theme.accent, 1, Qt.PenStyle.DashLine if drafted else Qt.PenStyle.SolidLine))
            painter.setBrush(theme.base)
            painter.drawRect(text_box.adjusted(-5, 1 - PADDING, 4, PADDING - 3))
        elif segment.text:
            painter.setPen(theme.text)
            text = self.paragraph(segment)
            text.layout.draw(painter, QPointF(text_box.topLeft()), lit_ranges(text.shown, lit))
        else:
            on = f"on {channel_name(self.view.transcript.channels[segment.channel])}   {notes_of(segment)}"
            painter.setPen(theme.faint)
            painter.drawText(self.left, baseline, "…" if segment.kind == Kind.SPEECH else on)

    def _paint_small_print(self, painter: QPainter, row: Row) -> None:
        theme, text_box = colours(), row.text_box
        reviews = sum(made.name not in _WORKING_PASSES for made in row.segment.passes)
        if not (row.heading or row.notes or reviews):
            return
        painter.setFont(self._small)
        painter.setPen(theme.faint)
        if row.heading:
            painter.fillRect(0, row.box.top() + 2, self._width, self._note_height + 2, theme.window)
            painter.drawText(14, row.box.top() + self._note_height - 2, row.heading)
        notes = painter.fontMetrics().elidedText(row.notes, Qt.TextElideMode.ElideRight, text_box.width())
        painter.drawText(self.left, row.box.bottom() - PADDING, notes)
        painter.setPen(theme.speakers[2])
        painter.drawText(text_box.right() + 9, text_box.top() + self.metrics.ascent(), "✓" * reviews)
