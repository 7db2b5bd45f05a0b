"""Paints the lanes: sound, segments, selection and cursors."""

from typing import TypeVar

from PyQt6.QtCore import QRect, Qt
from PyQt6.QtGui import QFont, QPainter, QRegion

from ...core.drafts import is_draft
from ...core.model import Kind, Segment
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
MOST_SEGMENTS = 200
"""With more than this on the screen they are a few pixels wide, and are drawn as strips."""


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
        def touched(rows: list[Row], left: int, width: int) -> list[Row]:
            return [row for row in rows if region.intersects(QRect(left, row.top, width, row.height))]

        view, theme = self.view, colours()
        for row in touched([*layout.channels, *layout.speakers], 0, HEADER_WIDTH + axis.pixels):
            painter.fillRect(0, row.top + row.height - 1, HEADER_WIDTH + axis.pixels, 1, theme.line)
        for row in touched(layout.channels, 0, HEADER_WIDTH):
            paint_channel_header(painter, view, row)
        for row in touched(layout.speakers, 0, HEADER_WIDTH):
            paint_speaker_header(painter, view, row)
        area = region.intersected(QRect(HEADER_WIDTH, 0, axis.pixels, region.boundingRect().bottom() + 1))
        if not area.isEmpty():
            channels = touched(layout.channels, HEADER_WIDTH, axis.pixels)
            self.pictures.order(
                [row for row in channels if view.recording.available(row.channel.id)], axis, ratio
            )
            painter.setClipRect(area.boundingRect())
            self._paint_lanes(
                painter,
                channels,
                touched(layout.speakers, HEADER_WIDTH, axis.pixels),
                axis,
                area.boundingRect(),
            )

    def _paint_lanes(
        self,
        painter: QPainter,
        channels: list[ChannelRow],
        speakers: list[SpeakerRow],
        axis: Axis,
        area: QRect,
    ) -> None:
        view, theme = self.view, colours()
        for row in channels:
            self._paint_sound(painter, row, axis)
            if stretches := view.projected.get(row.channel.id):
                paint_stretches(painter, stretches, row, axis, area)
        between = view.segments_between if view.one_speaker else view.drawn.overlapping
        segments = between(axis.start, axis.end)
        if len(segments) > MOST_SEGMENTS:
            for row in speakers:
                strip = self.coverage.strip(row.lane, axis, tint(theme.speaker(view.drawn, row.lane[0]), 0.7))
                painter.drawImage(QRect(HEADER_WIDTH, row.top + 3, axis.pixels, row.height - 7), strip)
            segments = [view.current] if view.current else []
        first, last = axis.time(area.left() - 3), axis.time(area.right() + 3)
        on_channel = {row.channel.id: row for row in channels if view.compared is None}
        in_lane = {row.lane: row for row in speakers}
        for segment in segments:
            channel, lane = on_channel.get(segment.channel), in_lane.get(segment.lane)
            if (channel or lane) and segment.end >= first and segment.start <= last:
                self._paint_segment(painter, segment, axis, channel, lane)
        self._paint_cursors(painter, axis, area)

    def _paint_sound(self, painter: QPainter, row: ChannelRow, axis: Axis) -> None:
        view, number = self.view, row.channel.id
        box = QRect(HEADER_WIDTH, row.top, axis.pixels, row.height - 1)
        if not view.recording.available(number):
            painter.setPen(colours().faint)
            painter.drawText(box, Qt.AlignmentFlag.AlignCenter, "No audio. Choose File ▸ Relink audio.")
            return
        self.pictures.paint(painter, number, axis, box)

    def _paint_segment(
        self,
        painter: QPainter,
        segment: Segment,
        axis: Axis,
        channel: ChannelRow | None,
        lane: SpeakerRow | None,
    ) -> None:
        theme = colours()
        colour = theme.speaker(self.view.drawn, segment.speaker)
        left = axis.x(segment.start)
        width = max(1, axis.x(segment.end) - left)
        selected = segment.id in self.view.selected_ids
        edge = min(width, 2 if selected else 1)
        if channel and segment.kind in (Kind.BACKGROUND_SPEECH, Kind.BACKGROUND_NOISE) and not selected:
            # A bar along the foot, so that the wearer's own speech is what stands out.
            painter.fillRect(left, channel.top + channel.height - 4, width, 3, tint(colour, 0.6))
        elif channel:
            top, height = channel.top, channel.height - 1
            # A speaker's colour would muddy a projection's green.
            if selected or segment.channel not in self.view.projected:
                painter.fillRect(left, top, width, height, translucent(colour, 60 if selected else 30))
            painter.fillRect(left, top, edge, height, colour)
            painter.fillRect(left + width - edge, top, edge, height, colour)
        if lane:
            box = QRect(left, lane.top + 2, width, lane.height - 5)
            painter.fillRect(box, colour)
            if width > 2 and not selected:
                typed = segment.text and not segment.draft
                painter.fillRect(box.adjusted(1, 1, -1, -1), tint(colour, 0.25 if typed else 0.06))
            if segment.text and width > 24:
                _paint_text(painter, segment, axis, box, selected)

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
