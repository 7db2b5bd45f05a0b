"""Paints the names and buttons at the left of the lanes."""

from PyQt6.QtCore import QRect
from PyQt6.QtGui import QPainter

from ...core.time import to_seconds
from ..captions import draw_name
from ..labels import channel_name, lane_name
from ..theme import colours, tint
from ..view_state import ViewState
from .axis import HEADER_WIDTH
from .layout import ChannelRow, SpeakerRow


def _background(painter: QPainter, row: ChannelRow | SpeakerRow, current: bool) -> None:
    theme = colours()
    box = QRect(0, row.top, HEADER_WIDTH - 1, row.height - 1)
    painter.fillRect(box, tint(theme.accent, 0.16, theme.window) if current else theme.window)
    if current:
        painter.fillRect(0, row.top, 3, row.height - 1, theme.accent)


def channel_settings(view: ViewState, row: ChannelRow) -> str:
    channel, zoom = row.channel, view.magnified.get(row.channel.id, 1.0)
    parts = [
        f"{channel.gain:+g} dB" if channel.gain else "",
        f"{round(to_seconds(channel.offset), 3):+g} s" if channel.offset else "",
        f"×{zoom:g}" if zoom != 1 else "",
    ]
    return "  ".join(filter(None, parts))


def paint_channel_header(painter: QPainter, view: ViewState, row: ChannelRow) -> None:
    theme, number = colours(), row.channel.id
    _background(painter, row, number == view.channel)
    settings, roomy = channel_settings(view, row), row.height >= 36
    painter.setPen(theme.text)
    name = channel_name(row.channel) + (" *" if settings and not roomy else "")
    draw_name(painter, QRect(9, row.top + 3, row.button("mute").left() - 12, 19), name)
    painter.setPen(theme.faint)
    if roomy and settings:
        draw_name(painter, QRect(9, row.top + min(22, row.height - 17), HEADER_WIDTH - 14, 18), settings)
    for button, text, on, colour in (
        ("mute", "M", number in view.muted, theme.warning),
        ("solo", "S", number in view.soloed, theme.accent),
        ("menu", "…", False, theme.accent),
    ):
        painter.fillRect(box := row.button(button), colour if on else theme.base)
        painter.setPen(theme.base if on else theme.faint)
        draw_name(painter, box, text, centred=True)


def paint_speaker_header(painter: QPainter, view: ViewState, row: SpeakerRow) -> None:
    theme, speaker = colours(), view.drawn.speakers.get(row.lane[0])
    _background(painter, row, row.lane[0] == view.speaker)
    badge = QRect(9, row.top + 3, 20, row.height - 7)
    painter.fillRect(badge, theme.speaker(view.drawn, row.lane[0]))
    painter.setPen(theme.base)
    draw_name(painter, badge, str(speaker.number) if speaker else "", centred=True)
    painter.setPen(theme.text)
    draw_name(painter, QRect(36, row.top, HEADER_WIDTH - 40, row.height - 1), lane_name(row.lane))
