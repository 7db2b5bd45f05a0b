"""Paints the lanes: sound, segments, selection and cursors."""

from collections import defaultdict
from functools import lru_cache
from typing import NamedTuple, TypeVar

from PyQt6.QtCore import QRect, Qt
from PyQt6.QtGui import QBrush, QColor, QFont, QPainter, QRegion

from ...core.drafts import is_draft
from ...core.model import Segment
from ...core.speaker_view import BACKGROUND
from ..captions import draw_speech
from ..theme import colours, tint, translucent
from ..view_state import ViewState
from .axis import HEADER_WIDTH, Axis
from .coverage import Coverage
from .headers import paint_channel_header, paint_speaker_header
from .layout import ChannelRow, Layout, SpeakerRow
from .sound_pictures import SoundPictures
from .stretches import paint_stretches
from .words import paint_words, shows_words

Row = TypeVar("Row", bound=ChannelRow | SpeakerRow)
Placed = tuple[Segment, int, int]
"""With its left and its width."""
MOST_SEGMENTS = 200
"""With more than this on the screen they are a few pixels wide, and are drawn as strips."""


class Brushes(NamedTuple):
    """Filling with a brush is three times as quick as with a colour."""

    solid: QBrush
    typed: QBrush
    untyped: QBrush
    background: QBrush
    wash: QBrush
    selected_wash: QBrush


@lru_cache(maxsize=64)
def _brushes(rgb: int, on: int) -> Brushes:
    colour = QColor(rgb)
    tints = (tint(colour, share, QColor(on)) for share in (0.25, 0.06, 0.6))
    return Brushes(*map(QBrush, (colour, *tints, translucent(colour, 30), translucent(colour, 60))))


def _touched(rows: list[Row], region: QRegion, left: int, width: int) -> list[tuple[Row, QRect]]:
    """The rows that need painting between these columns, each with the part that does."""
    parts = ((row, region.intersected(QRect(left, row.top, width, row.height))) for row in rows)
    return [(row, part.boundingRect()) for row, part in parts if not part.isEmpty()]


def _placed(segments: list[Segment], axis: Axis, area: QRect) -> list[Placed]:
    first, last = axis.time(area.left() - 3), axis.time(area.right() + 3)
    within = (segment for segment in segments if segment.end >= first and segment.start <= last)
    return [(s, left := axis.x(s.start), max(1, axis.x(s.end) - left)) for s in within]


def _paint_text(painter: QPainter, segment: Segment, axis: Axis, box: QRect, selected: bool) -> None:
    """A machine's draft is slanted and faint."""
    theme, draft = colours(), is_draft(segment)
    ink = theme.base if selected else theme.faint if draft else theme.text
    if draft:
        painter.save()
        slanted = QFont(painter.font())
        slanted.setItalic(True)
        painter.setFont(slanted)
    left, right = max(box.left(), HEADER_WIDTH) + 4, min(box.right() + 1, HEADER_WIDTH + axis.pixels) - 4
    if segment.words and shows_words(segment, axis):
        paint_words(painter, segment, axis, box, ink)
    elif right - left > 24:
        painter.setPen(ink)
        draw_speech(painter, QRect(left, box.top(), right - left, box.height()), segment.text)
    if draft:
        painter.restore()


class LanePainter:
    def __init__(self, view: ViewState, coverage: Coverage) -> None:
        self.view = view
        self.coverage = coverage
        self.pictures = SoundPictures(view)

    def paint(self, painter: QPainter, layout: Layout, axis: Axis, region: QRegion, ratio: float) -> None:
        view, line = self.view, QBrush(colours().line)
        for row in (*layout.channels, *layout.speakers):
            painter.fillRect(0, row.top + row.height - 1, HEADER_WIDTH + axis.pixels, 1, line)
        for row, _ in _touched(layout.channels, region, 0, HEADER_WIDTH):
            paint_channel_header(painter, view, row)
        for row, _ in _touched(layout.speakers, region, 0, HEADER_WIDTH):
            paint_speaker_header(painter, view, row)
        area = region.boundingRect()
        area.setLeft(max(area.left(), HEADER_WIDTH))
        if area.isEmpty():
            return
        painter.setClipRect(area)
        channels = _touched(layout.channels, region, HEADER_WIDTH, axis.pixels)
        self.pictures.order(
            [row for row, _ in channels if view.recording.available(row.channel.id)], axis, ratio
        )
        self._paint_lanes(
            painter, axis, channels, _touched(layout.speakers, region, HEADER_WIDTH, axis.pixels)
        )
        self._paint_cursors(painter, axis, area)

    def _paint_lanes(
        self,
        painter: QPainter,
        axis: Axis,
        channels: list[tuple[ChannelRow, QRect]],
        speakers: list[tuple[SpeakerRow, QRect]],
    ) -> None:
        view, theme = self.view, colours()
        between = view.segments_between if view.one_speaker else view.drawn.overlapping
        if view.crowding <= MOST_SEGMENTS:
            segments = between(axis.start, axis.end)
        else:
            for row, _ in speakers:
                strip = self.coverage.strip(row.lane, axis, tint(theme.speaker(view.drawn, row.lane[0]), 0.7))
                painter.drawImage(QRect(HEADER_WIDTH, row.top + 3, axis.pixels, row.height - 7), strip)
            segments = [view.current] if view.current else []
        by_row: dict[object, list[Segment]] = defaultdict(list)
        for segment in segments:
            by_row[segment.channel].append(segment)
            by_row[segment.speaker, segment.kind].append(segment)
        for row, area in channels:
            self._paint_sound(painter, row, axis)
            if stretches := view.projected.get(row.channel.id):
                paint_stretches(painter, stretches, row, axis, area)
            if view.compared is None:
                self._paint_on_channel(painter, row, _placed(by_row[row.channel.id], axis, area))
        for row, area in speakers:
            self._paint_in_lane(painter, row, axis, _placed(by_row[row.lane], axis, area))

    def _paint_sound(self, painter: QPainter, row: ChannelRow, axis: Axis) -> None:
        view, number = self.view, row.channel.id
        box = QRect(HEADER_WIDTH, row.top, axis.pixels, row.height - 1)
        if not view.recording.available(number):
            painter.setPen(colours().faint)
            painter.drawText(box, Qt.AlignmentFlag.AlignCenter, "No audio. Choose File ▸ Relink audio.")
            return
        self.pictures.paint(painter, number, axis, box)

    def _brushes_of(self, speaker: str) -> Brushes:
        return _brushes(colours().speaker(self.view.drawn, speaker).rgb(), colours().base.rgb())

    def _paint_on_channel(self, painter: QPainter, row: ChannelRow, segments: list[Placed]) -> None:
        top, height, fill = row.top, row.height - 1, painter.fillRect
        by_speaker = {name: self._brushes_of(name) for name in {placed[0].speaker for placed in segments}}
        # A speaker's colour would muddy a projection's green.
        washed = row.channel.id not in self.view.projected
        for segment, left, width in segments:
            brushes, selected = by_speaker[segment.speaker], segment.id in self.view.selected_ids
            if segment.kind in BACKGROUND and not selected:
                # A bar along the foot, so that the wearer's own speech is what stands out.
                fill(left, top + height - 3, width, 3, brushes.background)
                continue
            if selected or washed:
                fill(left, top, width, height, brushes.selected_wash if selected else brushes.wash)
            edge = min(width, 1 + selected)
            fill(left, top, edge, height, brushes.solid)
            fill(left + width - edge, top, edge, height, brushes.solid)

    def _paint_in_lane(self, painter: QPainter, row: SpeakerRow, axis: Axis, segments: list[Placed]) -> None:
        brushes, top, height = self._brushes_of(row.lane[0]), row.top + 2, row.height - 5
        for segment, left, width in segments:
            selected = segment.id in self.view.selected_ids
            painter.fillRect(left, top, width, height, brushes.solid)
            if width > 2 and not selected:
                inside = brushes.typed if segment.text and not segment.draft else brushes.untyped
                painter.fillRect(left + 1, top + 1, width - 2, height - 2, inside)
            if segment.text and width > 24:
                _paint_text(painter, segment, axis, QRect(left, top, width, height), selected)

    def _paint_cursors(self, painter: QPainter, axis: Axis, area: QRect) -> None:
        view, theme = self.view, colours()
        if view.selection:
            left, right = map(axis.x, view.selection)
            painter.fillRect(left, area.top(), right - left, area.height(), translucent(theme.accent, 50))
            for x in (left, right):
                painter.fillRect(x, area.top(), 1, area.height(), theme.accent)
        painter.fillRect(axis.x(view.cursor), area.top(), 1, area.height(), theme.text)
        if view.playhead is not None:
            painter.fillRect(axis.x(view.playhead), area.top(), 2, area.height(), theme.playhead)
